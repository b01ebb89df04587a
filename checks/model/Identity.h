//===- Identity.h - The macros by which a compiler names itself -*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_IDENTITY_H
#define TL_ATOMIC_MODEL_IDENTITY_H

#include "llvm/ADT/StringRef.h"

namespace tl_atomic {

inline constexpr llvm::StringLiteral IdentityMacros[] = {
    "__NVCC__",
    "__NVCC_DIAG_PRAGMA_SUPPORT__",
    "__GNUC__",
    "__GNUC_MINOR__",
    "__GNUC_PATCHLEVEL__",
    "__GNUG__",
    "__GXX_ABI_VERSION",
    "__VERSION__",
    "__clang__",
    "__clang_major__",
    "__clang_minor__",
    "__clang_patchlevel__",
    "__clang_version__",
    "__llvm__",
    "__CUDA__",
    "__CLANG_RDC__",
    "__NVPTX__",
    "__PTX__",
};

/// The command passes nvcc's value of each under this prefix, so that it
/// reaches the plugin through an exported database too.
inline constexpr llvm::StringLiteral NvccMacroPrefix = "TL_ATOMIC_NVCC";

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_IDENTITY_H

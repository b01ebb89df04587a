//===- Intrinsics.h - What the toolkit's functions compute ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_INTRINSICS_H
#define TL_ATOMIC_ANALYSIS_FLOW_INTRINSICS_H

#include "analysis/flow/Arithmetic.h"

namespace tl_atomic {

/// The result of the library function \p Name, if it is a bit cast, a
/// conversion, or says something about a sign or an address space.
std::optional<Value> callIntrinsic(llvm::StringRef Name,
                                   llvm::ArrayRef<Typed> Args, Element Result,
                                   const clang::Expr *Where);

/// Whether a function named \p Name, whose body says nothing, is taken to keep
/// \p Args non-negative. Reductions pass through memory and other threads,
/// where values cannot be followed, and a doubt is no ground for a warning.
bool keepsNonNegative(llvm::StringRef Name, bool IsUserCode,
                      llvm::ArrayRef<Typed> Args);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_INTRINSICS_H

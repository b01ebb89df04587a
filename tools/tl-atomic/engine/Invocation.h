//===- Invocation.h - Runs Clang's driver -----------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_INVOCATION_H
#define TL_ATOMIC_TOOL_ENGINE_INVOCATION_H

#include "support/Basics.h"
#include <memory>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace tl_atomic::command {

/// The input of every invocation until it is replaced. It exists only in
/// memory.
constexpr StringRef PrefixPath = "/tl-atomic/prefix.h";

/// nvcc_compat.h comes first among the forced includes.
constexpr size_t OwnForcedIncludes = 1;

/// A fresh copy of the invocation for \p Flags.
Expected<std::shared_ptr<clang::CompilerInvocation>>
createInvocation(const Strings &Flags);

/// All that the driver made of \p Flags and of the environment, as one text.
std::string invocationIdentity(const Strings &Flags);

struct HeaderSearch {
  struct Folder {
    std::string Path;
    bool OnlyQuoted;
    bool IsSystem;
  };
  std::vector<Folder> Folders; ///< In the order of the search.
  Strings ForcedIncludes;      ///< The user's.
};

/// Empty if the flags are invalid.
HeaderSearch headerSearch(const Strings &Flags);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_INVOCATION_H

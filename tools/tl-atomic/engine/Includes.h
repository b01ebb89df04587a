//===- Includes.h - Follows includes, with no preprocessor ------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_INCLUDES_H
#define TL_ATOMIC_TOOL_ENGINE_INCLUDES_H

#include "engine/Invocation.h"
#include "engine/Outline.h"
#include "support/Sources.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace tl_atomic::command {

struct FoundHeader {
  std::string Path; ///< As Clang would spell it; empty if there is none.
  bool IsSystem = false;
  /// Whether it was found in a folder of the search, not beside its includer.
  bool IsSearched = false;
};

/// All that a unit can read, under any macros.
struct Reach {
  llvm::StringSet<> Files; ///< Real paths.
  /// Each header as it was asked for, found or not.
  llvm::StringSet<> Names;
  bool HasComputedInclude = false;
};

class IncludeGraph {
public:
  explicit IncludeGraph(Sources &Texts) : Texts(Texts) {}

  const Outline &outlineOf(const std::string &RealFile);
  /// The real path of a regular file; empty if there is none.
  const std::string &lookUp(StringRef Path);
  /// \p From is the folder of the includer.
  FoundHeader resolve(const Directive &Include, StringRef From,
                      const HeaderSearch &Search);

  /// Follows the includes of \p File, and of the headers that \p Enters takes.
  /// \p OnMissing may add to \p Search, which is then tried again.
  Reach walk(const std::string &File, const HeaderSearch &Search,
             llvm::function_ref<bool(const FoundHeader &)> Enters,
             llvm::function_ref<void(const Directive &, StringRef From)>
                 OnMissing = {});

  void forget(const std::string &RealFile) { Outlines.erase(RealFile); }

private:
  Sources &Texts;
  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<std::string> RealPaths;
};

/// A directive for a header that a flag forces.
Directive forcedInclude(const std::string &Name);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_INCLUDES_H

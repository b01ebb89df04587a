//===- Frontend.h - The runs of Clang that a worker makes -------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_FRONTEND_H
#define TL_ATOMIC_TOOL_ENGINE_FRONTEND_H

#include "engine/Analysis.h"
#include "frontend/Repairs.h"
#include "project/Unit.h"
#include "support/Sources.h"

namespace tl_atomic::command {

/// A precompiled prefix, and the header that it was made from.
struct Layer {
  std::string Path;
  std::string Text;
  StringRef Binary;
  /// Names this very binary, which the next layer is good for alone.
  uint64_t Hash = 0;
};

/// One run of Clang.
struct Compilation {
  const Unit *Source = nullptr;
  Pass Which;
  /// Each was precompiled on top of the one before.
  std::vector<Layer> Layers;
  std::vector<Repair> Repairs;
  /// What other passes and units demand of fixes.
  ArrayRef<CallDemands> Demands;
  bool WantsMeanings = false;
  bool WantsInventory = false;
};

/// Runs the checks on the current text, and adds to \p Wanted the repairs that
/// the errors call for.
Analysis runChecks(const Compilation &Run, const Sources &Texts,
                   std::vector<Repair> &Wanted);

/// A path's state on disk. It differs after any change, and is 0 for no file.
uint64_t stampOf(const std::string &Path);

struct Manifest {
  /// Every path that was looked at, found or not, with its stamp.
  std::vector<FileHash> Stamps;
  /// The headers that were not found in a system folder, and their contents.
  std::vector<FileHash> OtherHeaders;
  std::vector<Repair> Wanted;

  template <class F> void fields(F &Visit) {
    Visit(Stamps, OtherHeaders, Wanted);
  }
};

struct BuiltPrefix : Manifest {
  /// Empty if the prefix has errors, or would change the unit's meaning.
  llvm::SmallVector<char, 0> Binary;
};

/// Precompiles the last of the layers, which has no binary yet.
BuiltPrefix precompile(const Compilation &Run);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_FRONTEND_H

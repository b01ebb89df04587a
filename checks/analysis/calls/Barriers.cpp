//===- Barriers.cpp - The toolkit's barriers ------------------------------===//

#include "analysis/calls/Barriers.h"
#include "analysis/Vocabulary.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {

std::optional<Scope> barrierScope(const FunctionDecl *Function) {
  return llvm::StringSwitch<std::optional<Scope>>(simpleName(Function))
      .StartsWith("__syncthreads", Scope::Block)
      .StartsWith("__barrier_sync", Scope::Block)
      .Cases({"__syncwarp", "__nvvm_bar_warp_sync"}, Scope::Warp)
      .StartsWith("__nvvm_bar_sync", Scope::Block)
      .StartsWith("__nvvm_barrier_sync", Scope::Block)
      .Cases({"__cluster_barrier_wait", "__nvvm_barrier_cluster_wait"},
             Scope::Cluster)
      .Default(std::nullopt);
}

} // namespace tl_atomic

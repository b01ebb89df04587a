//===- Barriers.cpp - The toolkit's barriers and collectives --------------===//

#include "analysis/calls/Barriers.h"
#include "analysis/Vocabulary.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {

static StringRef className(const FunctionDecl *Function) {
  return simpleName(dyn_cast<CXXRecordDecl>(Function->getDeclContext()));
}

std::optional<Scope> barrierScope(const FunctionDecl *Function) {
  const StringRef Name = simpleName(Function);
  if (Name == "sync" && className(Function).ends_with("grid_group") &&
      outermostNamespace(Function) == "cooperative_groups")
    return Scope::Device;
  return llvm::StringSwitch<std::optional<Scope>>(Name)
      .StartsWith("__syncthreads", Scope::Block)
      .StartsWith("__barrier_sync", Scope::Block)
      .Cases({"__syncwarp", "__nvvm_bar_warp_sync"}, Scope::Warp)
      .StartsWith("__nvvm_bar", Name.contains("arrive") ? std::nullopt
                                : Name.contains("cluster")
                                    ? std::optional(Scope::Cluster)
                                    : Scope::Block)
      .Case("__cluster_barrier_wait", Scope::Cluster)
      .Default(std::nullopt);
}

std::optional<Collective> collectiveOf(const FunctionDecl *Function) {
  StringRef Name = simpleName(Function);
  if (Name.starts_with("__syncthreads_"))
    return BlockTotal;
  Name.consume_back("_sync");
  return llvm::StringSwitch<std::optional<Collective>>(Name)
      .Case("__shfl", Broadcast)
      .Cases({"__shfl_up", "__shfl_down"}, Shift)
      .Case("__shfl_xor", Butterfly)
      .Cases({"__ballot", "__any", "__all"}, WarpTotal)
      .StartsWith("__reduce_", WarpTotal)
      .Default(std::nullopt);
}

bool convergesWarp(const FunctionDecl *Function) {
  const StringRef Name = simpleName(Function);
  return collectiveOf(Function) ||
         (Name.ends_with("_sync") &&
          (Name.starts_with("__") || outermostNamespace(Function) == "nvcuda"));
}

bool isSynchronisingObject(const FunctionDecl *Function) {
  const StringRef Class = className(Function);
  if (Class.empty())
    return simpleName(Function).starts_with("__") &&
           (simpleName(Function).contains("mbarrier") ||
            simpleName(Function).contains("barrier_arrive"));
  return isa<CXXMethodDecl>(Function) &&
         outermostNamespace(Function) == "cuda" &&
         (Class.contains("barrier") || Class.contains("latch") ||
          Class.contains("semaphore") || Class == "pipeline");
}

bool isToolkitBuiltin(const FunctionDecl *Function) {
  return Function->getBuiltinID() || Function->isImplicit() ||
         Function->isDefaulted() || simpleName(Function).starts_with("__") ||
         llvm::is_contained({"printf", "vprintf", "malloc", "free"},
                            simpleName(Function));
}

Scope otherSynchronisation(StringRef Text) {
  if (Text.contains("bra") || Text.contains("barrier.cluster") ||
      (Text.contains("mbarrier") && Text.contains("cluster")))
    return Scope::System;
  return Text.contains("bar") ? Scope::Block : Scope::Thread;
}

} // namespace tl_atomic

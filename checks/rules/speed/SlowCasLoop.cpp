//===- SlowCasLoop.cpp - tl-atomic-slow-cas-loop --------------------------===//

#include "fixes/Loops.h"
#include "rules/Rules.h"
#include "rules/SpeedCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class SlowCasLoopCheck : public SpeedCheck {
public:
  using SpeedCheck::SpeedCheck;

private:
  void advise(const Speedups &Found) override;
};

} // namespace

static bool wins(const Emulation &Loop, Traffic Seen) {
  if (!Seen.ReachesGlobal || Seen.ReachesOther ||
      !runtimeSupports(Loop.Op, Loop.Type))
    return false;
  // The runtime's narrow add backs off, which loses where few cells are busy.
  const bool IsNarrow = Loop.Type.bits() < 32;
  if (!isMinMax(Loop.Op))
    return !IsNarrow;
  // Its min and max look first. That saves nothing where a warp swaps a whole
  // line at once, and may leave a fence no write to release with.
  return !(IsNarrow || Loop.Type.isFloating()) ||
         !(Seen.IsCoalesced || Seen.IsFenced);
}

static Gain gainOf(const Emulation &Loop) {
  if (Loop.Type.bits() < 32)
    return Gain::NarrowLoop;
  return Loop.Type.isFloating() && isMinMax(Loop.Op) ? Gain::FloatExtreme
                                                     : Gain::Instruction;
}

void SlowCasLoopCheck::advise(const Speedups &Found) {
  // Of the functions that only pass a loop on, the innermost that can be
  // rewritten has the finding, or else the loop's own.
  SmallVector<const Emulation *> Loops;
  for (const Emulation &Each : Found.emulations())
    if (wins(Each, Found.traffic(Each.Entry)))
      Loops.push_back(&Each);
  llvm::sort(Loops, [](const Emulation *A, const Emulation *B) {
    return std::pair(A->Through.size(), A) < std::pair(B->Through.size(), B);
  });
  llvm::DenseSet<const FunctionDecl *> Rewritten;
  llvm::DenseSet<const Stmt *> Reported;
  const auto Suggest = [&](const Emulation &Loop, const Fix &Remedy) {
    Reported.insert(Loop.Swap);
    suggest(
        Loop.Function, Loop.Entry,
        formatv("this compare-and-swap loop is an atomic {0} on {1}; use {2}",
                name(Loop.Op), Loop.Type.name(), replacementFor(Loop, facts())),
        gainOf(Loop), [&] { return Remedy; },
        Note{Loop.Swap->getBeginLoc(), "the loop swaps here"});
  };
  for (const Emulation *Loop : Loops) {
    if (llvm::any_of(Loop->Through, [&](const FunctionDecl *Inner) {
          return Rewritten.contains(Inner);
        }))
      continue;
    if (const Fix Remedy = replaceLoop(*Loop, facts()); !Remedy.Edits.empty()) {
      Rewritten.insert(Loop->Function);
      Suggest(*Loop, Remedy);
    }
  }
  // A loop may have lost its last caller to such a rewrite.
  for (const Emulation *Loop : Loops)
    if (!Reported.contains(Loop->Swap) &&
        (isKernel(Loop->Function) ||
         !facts().calls().find(Loop->Function)->Callers.empty()))
      Suggest(*Loop, replaceLoop(*Loop, facts()));
}

std::unique_ptr<tidy::ClangTidyCheck>
makeSlowCasLoopCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SlowCasLoopCheck>(Name, Context);
}

} // namespace tl_atomic

//===- SlowAdjacent.cpp - tl-atomic-slow-adjacent -------------------------===//

#include "fixes/Merges.h"
#include "model/Hardware.h"
#include "rules/Rules.h"
#include "rules/SpeedCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class SlowAdjacentCheck : public SpeedCheck {
public:
  using SpeedCheck::SpeedCheck;

private:
  void advise(const Speedups &Found) override;
};

} // namespace

using Group = SmallVector<const AddStatement *, 8>;

/// Longer loops are left to the compiler's own judgement of unrolling.
constexpr uint64_t MaxTrips = 32;
constexpr size_t MaxWritten = 8;

static bool hasVectorAdd(Element Type, Target Pass) {
  const Element Pair{Type.Kind, 2};
  const Since Available = builtinSupport({Family::Builtin}, Pair);
  return Type.isFloating() && Available && !Pass.lacks(*Available) &&
         !isCasLoop(Family::Runtime, Operation::Add, Pair, /*IsShared=*/false,
                    Pass);
}

static Gain gainOf(Element Type, uint64_t Lanes) {
  if (Type.Kind != Scalar::F32)
    return Lanes % 2 ? Gain::OddHalves : Gain::EvenHalves;
  if (Lanes % 2)
    return Gain::OddFloats;
  return Lanes % 4 ? Gain::TwoFloats : Gain::FourFloats;
}

/// Splits \p Adds into groups of adjacent cells, each from its lowest cell on.
static SmallVector<Group> groupsOf(Group Adds, const Speedups &Found) {
  // Sorted, adjacent cells of one type are neighbours.
  const auto Key = [](const AddStatement *Add) {
    return std::tuple(Add->Address.Factors,
                      static_cast<int64_t>(Add->Address.Constant), Add);
  };
  llvm::sort(Adds, [&](const AddStatement *A, const AddStatement *B) {
    return Key(A) < Key(B);
  });
  SmallVector<Group> All;
  for (const AddStatement *Add : Adds) {
    if (!All.empty() && All.back().size() < MaxWritten &&
        All.back().back()->precedes(*Add, 1))
      All.back().push_back(Add);
    else if (Found.traffic(Add->Call).MayBeEven)
      All.push_back({Add});
  }
  return All;
}

void SlowAdjacentCheck::advise(const Speedups &Found) {
  // A sum within the warp gains more, and rewrites all instantiations.
  const SourceManager &SM = facts().context().getSourceManager();
  llvm::DenseSet<SourceLocation> Contended;
  for (const AddRun &Run : Found.runs())
    for (const AddStatement &Add : Run.Adds)
      if (Found.isContended(Add))
        Contended.insert(SM.getSpellingLoc(Add.Site->Loc));

  for (const AddRun &Run : Found.runs()) {
    Group Slow;
    for (const AddStatement &Add : Run.Adds)
      if (const Traffic Seen = Found.traffic(Add.Call);
          Seen.ReachesGlobal && !Seen.ReachesOther &&
          !Contended.contains(SM.getSpellingLoc(Add.Site->Loc)) &&
          hasVectorAdd(Add.Type, facts().target()))
        Slow.push_back(&Add);
    for (const Group &Adds : groupsOf(Slow, Found)) {
      const uint64_t Lanes = Run.Lanes ? Run.Lanes->Trips : Adds.size();
      if (Lanes < 2 || Lanes > MaxTrips)
        continue;
      const AddStatement &First = **llvm::min_element(Adds);
      SmallVector<Note> Others;
      for (const AddStatement *Add : Adds)
        Others.push_back({Add->Site->Loc, "this add is one of them"});
      suggest(
          First.Site->Function, First.Call,
          formatv("{0} adds go to adjacent {1} cells, one at a time; use "
                  "{2}, which makes vector adds of them",
                  Lanes, First.Type.name(),
                  runtimeName(Operation::Add, false, Lanes)),
          gainOf(First.Type, Lanes),
          [&] { return mergeAdds(Run, Adds, Merge::Lanes, facts()); }, Others);
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeSlowAdjacentCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SlowAdjacentCheck>(Name, Context);
}

} // namespace tl_atomic

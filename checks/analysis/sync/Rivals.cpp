//===- Rivals.cpp - Threads that the sample lacks for a witness -----------===//
//
// Another thread's address is taken to lie as far from a sample thread's on
// each trip as it does on the first, where it can be computed from the terms.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Rivals.h"

namespace tl_atomic {

namespace {

/// The accesses to one shared object between two barriers.
using Meeting = llvm::SmallVector<const Action *>;

/// One thread on the first trip of each loop.
class Estimate {
public:
  Estimate(const Execution &Run, const SampleThread &Who)
      : Who(Who), Addresses(Run.Graph.terms(), oracle(Run, Who, true)),
        Guards(Run.Graph.terms(), oracle(Run, Who, false)) {}

  Evaluator::Result address(const Event &E) { return Addresses(E.Address); }
  bool mayPerform(const Event &E) { return Guards.holds(E.Guard) != false; }

  /// Null if it has been taken before.
  const SampleThread *take() {
    return std::exchange(IsTaken, true) ? nullptr : &Who;
  }

  SampleThread Who;

private:
  static Evaluator::Oracle oracle(const Execution &Run, const SampleThread &Who,
                                  bool IsForAddress);

  Evaluator Addresses, Guards;
  bool IsTaken = false;
};

class RivalSearch {
public:
  RivalSearch(const Execution &Run);

  /// A thread that may perform \p E, if none of the sample does.
  const SampleThread *findPerformer(const Event &E);
  /// A thread that \p Accesses lack, unless they have a witness as they are.
  const SampleThread *find(const Meeting &Accesses);

private:
  bool meets(const Action &Model, int64_t Offset, const SampleThread &Who,
             bool InWarp) const;
  const SampleThread *seek(const Meeting &Accesses, bool InWarp);

  const Execution &Run;
  /// Those of the sample come first.
  std::vector<Estimate> Threads;
  size_t Sampled = 0;
  llvm::SmallDenseMap<int64_t, Meeting, 16> ByStretch;
};

} // namespace

Evaluator::Oracle Estimate::oracle(const Execution &Run,
                                   const SampleThread &Who, bool IsForAddress) {
  return [&Run, Who, IsForAddress](Symbol, const Term &T,
                                   Evaluator &World) -> Evaluator::Result {
    if (T.is(LaneIndex))
      return Who.Lane;
    if (T.isMemberOf(ThreadIndex))
      return Who.Index[T.Number];
    if (T.isMemberOf(BlockSize))
      return Run.People.BlockExtent[T.Number % 3];
    if (T.What == Term::Exchange && T.Number == Broadcast)
      return World(T.Operands[0]);
    if (!IsForAddress)
      return std::nullopt;
    if (T.What == Term::Loop)
      return World(T.Operands[0]);
    // What all threads add alike drops out of a distance.
    if (llvm::is_contained(
            {Term::Variable, Term::Input, Term::Member, Term::Builtin}, T.What))
      return 0;
    return std::nullopt;
  };
}

RivalSearch::RivalSearch(const Execution &Run) : Run(Run) {
  const Crowd &People = Run.People;
  for (const SampleThread &Each : People.Threads)
    if (Each.BlockId == 0)
      Threads.emplace_back(Run, Each);
  Sampled = Threads.size();
  // All of the first warp, and the first lane of each other.
  for (int64_t Rank = 0; Rank < std::max(People.Certain, People.BlockExtent[0]);
       Rank += Rank < WarpSize ? 1 : WarpSize)
    if (const SampleThread New = People.withRank(Rank);
        llvm::none_of(People.Threads, [&](const SampleThread &Each) {
          return Each.Index == New.Index;
        }))
      Threads.emplace_back(Run, New);
}

/// Whether an access of \p Who, like \p Model but at \p Offset, conflicts with
/// one of the sample. That is of another warp, unless \p InWarp.
bool RivalSearch::meets(const Action &Model, int64_t Offset,
                        const SampleThread &Who, bool InWarp) const {
  const auto Near = ByStretch.find(Offset >> StretchBits);
  const Event &Own = Run.event(Model);
  return Near != ByStretch.end() &&
         llvm::any_of(Near->second, [&](const Action *Each) {
           const Event &Other = Run.event(*Each);
           // Nothing holds a lane's read behind the write of another.
           const Action &Earlier = Each->At < Model.At ? *Each : Model;
           const bool IsLoose = InWarp && Each->WarpPhase == Model.WarpPhase &&
                                Each->Fenced == Model.Fenced &&
                                !Own.IsVolatile && !Other.IsVolatile &&
                                Run.event(Earlier).writes() &&
                                Own.writes() != Other.writes();
           return (Run.thread(*Each).WarpId != Who.WarpId ||
                   (IsLoose && Run.thread(*Each).Lane != Who.Lane)) &&
                  Each->At != Model.At && (Own.writes() || Other.writes()) &&
                  (Own.What != Event::Atomic || Other.What != Event::Atomic) &&
                  Offset < Each->Address.Offset + Other.Size &&
                  Each->Address.Offset < Offset + Own.Size;
         });
}

const SampleThread *RivalSearch::find(const Meeting &Accesses) {
  ByStretch.clear();
  for (const Action *A : Accesses)
    ByStretch[A->Address.Offset >> StretchBits].push_back(A);
  for (const bool InWarp : {false, true}) {
    if (llvm::any_of(Accesses, [&](const Action *A) {
          return meets(*A, A->Address.Offset, Run.thread(*A), InWarp);
        }))
      return nullptr;
    if (const SampleThread *Found = seek(Accesses, InWarp))
      return Found;
  }
  return nullptr;
}

const SampleThread *RivalSearch::seek(const Meeting &Accesses, bool InWarp) {
  llvm::SmallDenseSet<Time, 16> Seen;
  for (const Action *A : Accesses) {
    const Event &E = Run.event(*A);
    const Evaluator::Result Own =
        Seen.insert(A->At).second ? Threads[A->Who].address(E) : std::nullopt;
    if (!Own)
      continue;
    for (Estimate &Each : llvm::drop_begin(Threads, Sampled))
      if (const Evaluator::Result Other = Each.Who.Index[0] < Run.People.Certain
                                              ? Each.address(E)
                                              : std::nullopt;
          Other &&
          meets(*A,
                static_cast<int32_t>(static_cast<uint64_t>(A->Address.Offset) +
                                     *Other - *Own),
                Each.Who, InWarp) &&
          Each.mayPerform(E))
        return Each.take();
  }
  return nullptr;
}

const SampleThread *RivalSearch::findPerformer(const Event &E) {
  const auto Found = llvm::find_if(
      Threads, [&](Estimate &Each) { return Each.mayPerform(E); });
  return Found == Threads.end() ||
                 static_cast<size_t>(Found - Threads.begin()) < Sampled
             ? nullptr
             : Found->take();
}

/// Whether one of \p Accesses writes, and another finds its cell otherwise.
static bool mayCross(const Execution &Run, const Meeting &Accesses) {
  const auto AddressOf = [&](const Action *A) {
    return Run.Code.operands(A->Node).Address;
  };
  return llvm::any_of(
             Accesses,
             [&](const Action *A) { return Run.event(*A).writes(); }) &&
         !llvm::all_equal(llvm::map_range(Accesses, AddressOf));
}

static llvm::MapVector<Symbol, Meeting>
meetingsOf(const Execution &Run, llvm::ArrayRef<Trace> Traces) {
  constexpr size_t MaxPerThread = 48;
  llvm::MapVector<Symbol, Meeting> Meetings;
  for (const Trace &Each : Traces) {
    llvm::SmallDenseMap<Symbol, unsigned, 16> Counts;
    for (const Action &A : Each.Actions) {
      if (!A.isInShared() || A.Address.hasData() ||
          !llvm::isInt<24>(A.Address.Offset))
        continue;
      const Symbol Key = symbol(A.Address.subject(), A.Phase);
      if (++Counts[symbol(Key, Run.event(A).writes())] <= MaxPerThread)
        Meetings[Key].push_back(&A);
    }
  }
  return Meetings;
}

/// The shared and the strong accesses that no trace has, one for each guard.
static llvm::SmallVector<const Event *>
unreached(const Execution &Run, llvm::ArrayRef<Trace> Traces) {
  llvm::DenseSet<unsigned> Guards;
  for (const Trace &Each : Traces)
    for (const Action &A : Each.Actions)
      Guards.insert(Run.Code.operands(A.Node).Guard);
  llvm::SmallVector<const Event *> Found;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const unsigned Guard = Run.Code.operands(Node).Guard;
    if (E.isAccess() && (E.isStrong() || E.Spaces == Shared) &&
        Run.Code[Guard].Diverges && Guards.insert(Guard).second)
      Found.push_back(&E);
  });
  return Found;
}

Rivals findRivals(const Execution &Run, llvm::ArrayRef<Trace> Traces) {
  constexpr size_t MaxThreads = 3, MaxSearches = 32;
  Rivals Found;
  if (Run.People.Certain < WarpSize)
    return Found;
  std::optional<RivalSearch> Lazy;
  const auto Search = [&]() -> RivalSearch & {
    return Lazy ? *Lazy : Lazy.emplace(Run);
  };

  for (const auto &[Count, E] : llvm::enumerate(unreached(Run, Traces))) {
    if (Found.InOtherRoles.size() == MaxThreads || Count == 4 * MaxSearches)
      break;
    if (const SampleThread *New = Search().findPerformer(*E))
      Found.InOtherRoles.push_back(*New);
  }

  // Each trip of a loop brings the same statements together again.
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Searched;
  for (const auto &[Key, Accesses] : meetingsOf(Run, Traces)) {
    if (Found.InSharedCells.size() == MaxThreads ||
        Searched.size() == MaxSearches)
      break;
    if (mayCross(Run, Accesses) &&
        Searched.insert({Accesses.front()->Node, Accesses.back()->Node}).second)
      if (const SampleThread *New = Search().find(Accesses))
        Found.InSharedCells.push_back(*New);
  }
  return Found;
}

void mirrorFirstBlock(Execution &Run, llvm::ArrayRef<Trace> Traces) {
  const auto IsMirrored = [&](size_t Who) {
    return llvm::any_of(Run.People.Threads, [&](const SampleThread &Each) {
      return Each.BlockId == 1 && Each.Index == Run.People.Threads[Who].Index;
    });
  };
  llvm::BitVector Covered(Run.Graph.nodes().size());
  for (const bool Mirrored : {true, false})
    for (const auto &[Who, Each] : llvm::enumerate(Traces)) {
      if (IsMirrored(Who) != Mirrored)
        continue;
      bool IsNeeded = false;
      for (const Action &A : Each.Actions) {
        IsNeeded |= !Covered[A.Node] && !A.isInShared() &&
                    Run.Role.updates(A.Node) &&
                    (Run.event(A).isStrong() || Run.Code.rewrites(A.Node));
        Covered.set(A.Node);
      }
      if (IsNeeded)
        Run.People.admit(Run.People.Threads[Who].Index,
                         /*InNextBlockToo=*/true);
    }
}

void replaceFirstBlock(Execution &Run, const llvm::BitVector &Reached) {
  const auto IsBlockIndex = [&](unsigned Index) {
    return Run.Code[Index].is(BlockIndex);
  };
  bool SkipsShared = false, SkipsGlobal = false;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    bool &Skips = E.Spaces == Shared ? SkipsShared : SkipsGlobal;
    if (!Skips && !Reached[Node] && E.writes() &&
        (E.Spaces == Shared || E.What == Event::Atomic ||
         Run.Code.rewrites(Node)))
      Skips = Run.Code.mentions(Run.Code.operands(Node).Guard, IsBlockIndex);
  });
  if (SkipsShared)
    Run.People.fillNextBlock();
  if (SkipsGlobal)
    Run.People.addLaterBlocks(Run.Shape);
}

} // namespace tl_atomic

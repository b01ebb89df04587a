//===- Conflicts.cpp - Accesses to one cell that nothing orders -----------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Doubts.h"

using namespace clang;

namespace tl_atomic {

namespace {

/// What a pair of accesses amounts to, if the threads can both get there.
struct Verdict {
  Hazard::Kind What;
  bool IsStrict = false;
  /// The hazard's First is the later access.
  bool Swaps = false;
};

class Conflicts {
public:
  explicit Conflicts(Findings &Out) : Out(Out), Run(Out.Run), Code(Run.Code) {}
  void find();

private:
  /// The same thread's previous accesses to the cell, in the same phase.
  struct Past {
    const Action *Read = nullptr, *Write = nullptr;
  };
  enum class Reliance : uint8_t { None, Guard, Value };

  void recall();
  Reliance reliance(const Action &Write);
  bool decidesOnAtomic(const Action &Read);
  bool isBracketed(unsigned Node);
  bool claims(const Action &A);
  bool isSlot(const Action &Read);
  const Action *wonExtreme(const Action &Write) const;
  bool isElected(const Action &A, const Action &Rival);
  bool surelyMeet(const Action &A, const Action &B, Overlap How) const;
  bool isBlocksOwn(const Action &A, const Action &B, Overlap How) const;

  std::optional<Verdict> judgeScope(const Action &A, const Action &B,
                                    Overlap How);
  std::optional<Verdict> judgeUpdates(const Action &A, const Action &B,
                                      Overlap How);
  std::optional<Verdict> judgeWithAtomic(const Action &Plain,
                                         const Action &Atomic, Overlap How);
  std::optional<Verdict> judgeWrites(const Action &A, const Action &B,
                                     Overlap How);
  std::optional<Verdict> judgeRead(const Action &Read, const Action &Write,
                                   Overlap How);
  std::optional<Verdict> judge(const Action &A, const Action &B, Overlap How);
  void report(const Action &A, const Action &B, Overlap How, Verdict Found);

  Findings &Out;
  const Execution &Run;
  const Program &Code;
  llvm::DenseMap<const Action *, Past> Pasts;
  llvm::DenseMap<std::pair<unsigned, unsigned>, Reliance> Reliances;
  llvm::DenseMap<unsigned, bool> Deciding, Slots, Bracketed;
  llvm::DenseMap<Symbol, SmallVector<unsigned, 2>> AtomicsByRoot;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> Tries;
};

} // namespace

// How far a read and its use may be apart, in a thread's actions.
constexpr size_t Nearby = 32;

bool Conflicts::isBracketed(unsigned Node) {
  const auto [Entry, IsNew] = Bracketed.try_emplace(Node);
  if (IsNew)
    Entry->second = tl_atomic::isBracketed(Code, Node);
  return Entry->second;
}

void Conflicts::recall() {
  for (const Trace &Each : Run.Traces) {
    llvm::DenseMap<Symbol, Past> ByCell;
    for (const Action &A : Each.Actions) {
      if (!Run.event(A).isAccess())
        continue;
      Past &Before = ByCell[symbol(A.Address.hash(), A.Phase)];
      if (Before.Read || Before.Write)
        Pasts[&A] = Before;
      (Run.Role.updates(A.Node) ? Before.Write : Before.Read) = &A;
    }
  }
  constexpr size_t MaxAtomics = 16;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.What != Event::Atomic || !Run.Role.updates(Node))
      return;
    auto &Known = AtomicsByRoot[Run.Role.group(Node).Root];
    if (Known.size() < MaxAtomics)
      Known.push_back(Node);
  });
}

/// How a store follows from what the thread has read in the same cell.
Conflicts::Reliance Conflicts::reliance(const Action &Write) {
  const Event &E = Run.event(Write);
  const Action *Read = Pasts.lookup(&Write).Read;
  if (!Read || (E.What != Event::Write && !E.performs(Operation::Store)))
    return Reliance::None;
  const auto [Entry, IsNew] = Reliances.try_emplace({Write.Node, Read->Node});
  const Program::Operands &Uses = Code.operands(Write.Node);
  const unsigned Old = Code.operands(Read->Node).Result;
  if (IsNew && Code.peel(Uses.Operand) != Old && Code.uses(Uses.Operand, Old))
    Entry->second = Reliance::Value;
  else if (IsNew && Read->Node < Write.Node && Code.uses(Uses.Guard, Old))
    Entry->second = Reliance::Guard;
  return Entry->second;
}

bool Conflicts::decidesOnAtomic(const Action &Read) {
  const auto [Entry, IsNew] = Deciding.try_emplace(Read.Node);
  if (!IsNew)
    return Entry->second;
  const unsigned Old = Code.operands(Read.Node).Result;
  for (const unsigned Node :
       AtomicsByRoot.lookup(Run.Role.group(Read.Node).Root)) {
    const Program::Operands &Uses = Code.operands(Node);
    // A count that guards the next additions is no mere filter.
    const bool Counts = Run.Role.isTicket(Node);
    Entry->second |=
        Code.uses(Uses.Expected, Old) ||
        ((!Counts || Node > Read.Node) && Code.uses(Uses.Guard, Old)) ||
        (!Counts && Code.uses(Uses.Operand, Old));
  }
  return Entry->second;
}

/// Whether \p Read, after the thread's own addition, says where it writes next.
bool Conflicts::isSlot(const Action &Read) {
  const Action *Added = Pasts.lookup(&Read).Write;
  if (!Added || !Run.Role.isTicket(Added->Node) ||
      Run.Role.updates(Read.Node) || Run.Role.wait(Read.Node) != Wait::None)
    return false;
  const auto [Entry, IsNew] = Slots.try_emplace(Read.Node);
  const ArrayRef<Action> All = Run.Traces[Read.Who].Actions;
  if (IsNew)
    for (const Action &Next :
         All.drop_front(&Read - All.data()).take_front(Nearby))
      Entry->second |= Run.Role.updates(Next.Node) &&
                       Code.uses(Code.operands(Next.Node).Address,
                                 Code.operands(Read.Node).Result);
  return Entry->second;
}

/// The atomic min or max whose result lets the thread go on to \p Write.
const Action *Conflicts::wonExtreme(const Action &Write) const {
  const ArrayRef<Action> All = Run.Traces[Write.Who].Actions;
  for (const Action &Before :
       All.take_front(&Write - All.data()).take_back(Nearby))
    if (Run.event(Before).What == Event::Atomic &&
        isMinMax(Run.event(Before).Core->Op) &&
        Run.Role.controls(Before.Node, Write.Node))
      return &Before;
  return nullptr;
}

/// Whether the cell is in shared memory, or serves one block as if it were.
bool Conflicts::isBlocksOwn(const Action &A, const Action &B,
                            Overlap How) const {
  return A.isInShared() || (How == Overlap::Exact && Run.inOneBlock(A, B) &&
                            (A.Address.comesFrom(FromBlock) ||
                             Run.People.Threads.back().BlockId == 0));
}

/// Whether two plain accesses to shared memory reach one cell for some data. A
/// loaded index is sure to only in a table that both threads use.
bool Conflicts::surelyMeet(const Action &A, const Action &B,
                           Overlap How) const {
  if (How == Overlap::Exact)
    return true;
  const Action &Indexed = A.Address.level() > B.Address.level() ? A : B;
  const Action &Direct = &Indexed == &A ? B : A;
  const Action *Same = Run.counterpart(Indexed, Direct.Who);
  // What a block has loaded may say where a buffer in dynamic memory begins.
  if (How == Overlap::ByBlockData &&
      (Direct.Address.hasData() ||
       Run.Graph.terms()[Run.event(A).Object].Number != 1))
    return false;
  return !Direct.Address.Parts[Quantity::ThreadData] &&
         !(Direct.GuardOrigins & FromData) && Same &&
         Same->Address.Offset == Indexed.Address.Offset;
}

/// Whether \p A fills a vacant cell if its data matches, so that any winner of
/// a tie will do.
bool Conflicts::claims(const Action &A) {
  return A.isInShared() && reliance(A) == Reliance::Guard &&
         isMatched(Code, A.Node);
}

bool Conflicts::isElected(const Action &A, const Action &Rival) {
  // All threads may pass a test of the cell that they go on to write.
  const Action *Tested = Pasts.lookup(&A).Read;
  if (reliance(A) != Reliance::None && !(A.GuardOrigins & FromUnknown) &&
      Run.Role.controlsAlone(Tested->Node, A.Node) &&
      Run.Role.wait(Tested->Node) != Wait::Spin)
    return false;
  return Run.mayBeElected(A, Run.around(A, Rival));
}

std::optional<Verdict> Conflicts::judgeScope(const Action &A, const Action &B,
                                             Overlap How) {
  // Two blocks may be in one cluster.
  const Scope Narrow = Run.inOneBlock(A, B) ? Scope::Thread : Scope::Block;
  const auto IsNarrow = [&](const Action &Each) {
    return Run.event(Each).What == Event::Atomic &&
           Run.event(Each).Visibility >= Narrow;
  };
  if (!IsNarrow(A) && !IsNarrow(B))
    return std::nullopt;
  // Nothing orders the accesses to a flag but the flag.
  if (!Run.Role.isFlag(A.Node) &&
      (!Run.areConcurrent(A, B) || !Run.event(A).isStrong() ||
       !Run.event(B).isStrong()))
    return std::nullopt;
  const bool IsElected = (IsNarrow(A) && Run.mayBeElected(A, Scope::Device)) ||
                         (IsNarrow(B) && Run.mayBeElected(B, Scope::Device));
  return Verdict{Hazard::NarrowAtomic,
                 How == Overlap::ByBlockData ||
                     (IsElected && !Run.Role.isFlag(A.Node)),
                 !IsNarrow(A)};
}

std::optional<Verdict> Conflicts::judgeUpdates(const Action &A, const Action &B,
                                               Overlap How) {
  const Reliance First = reliance(A), Second = reliance(B);
  const auto IsUpdate = [&](const Action &Each, Reliance Own) {
    return Own != Reliance::None ||
           (Run.event(Each).What == Event::Atomic &&
            !Run.event(Each).performs(Operation::Store) &&
            Run.Role.updates(Each.Node));
  };
  if ((First == Reliance::None && Second == Reliance::None) ||
      !IsUpdate(A, First) || !IsUpdate(B, Second))
    return std::nullopt;
  if (First != Reliance::Value && Second != Reliance::Value &&
      A.Operand == B.Operand)
    return std::nullopt;
  // Lanes that have all read before a shuffle may all store its result.
  if (First != Reliance::None && Run.inOneWarp(A, B) &&
      (A.Operand == B.Operand ||
       Code[Code.peel(Code.operands(A.Node).Operand)].What == Term::Exchange) &&
      Pasts.lookup(&A).Read->WarpPhase != A.WarpPhase)
    return std::nullopt;
  // Two steps of an algorithm in shared memory lack a barrier, not an atomic.
  if (A.isInShared() && A.At != B.At && A.Node != B.Node)
    return std::nullopt;
  const bool IsInStep = A.isInShared() && Run.event(A).IsVolatile &&
                        Run.inOneWarp(A, B) &&
                        (A.Node != B.Node || A.Operand == B.Operand);
  // An atomic at a loaded index shows that the threads expect to meet.
  const Action &Other = First == Reliance::None ? A : B;
  const bool IsSure =
      How == Overlap::Exact ||
      (How == Overlap::ByThreadData && Run.event(Other).What == Event::Atomic &&
       reliance(Other) == Reliance::None &&
       Other.Address.Parts[Quantity::ThreadData]);
  return Verdict{Hazard::PlainUpdate, !IsSure || IsInStep,
                 First == Reliance::None};
}

std::optional<Verdict> Conflicts::judgeWithAtomic(const Action &Plain,
                                                  const Action &Atomic,
                                                  Overlap How) {
  const Event &E = Run.event(Plain);
  const bool Swaps = Plain.At > Atomic.At;
  if (How == Overlap::ByBlockData)
    return std::nullopt;
  // A test of data may keep the cells apart, unless the two share it.
  const Action *Own = Run.counterpart(Atomic, Plain.Who);
  const bool IsSure =
      How == Overlap::Exact ||
      (!Plain.Address.Parts[Quantity::ThreadData] &&
       (!(Plain.GuardOrigins & FromData) || (Own && Own->When == Plain.When)));
  if (E.What == Event::Write) {
    if (isTransfer(Run.event(Atomic).Core->Op) &&
        Plain.Operand == Atomic.Operand)
      return std::nullopt;
    if (E.IsVolatile && !Plain.isInShared())
      return Run.Role.updates(Atomic.Node)
                 ? std::optional(
                       Verdict{Hazard::VolatileBesideAtomic, true, Swaps})
                 : std::nullopt;
    return Verdict{Hazard::Unordered,
                   !IsSure || E.IsVolatile ||
                       (!Run.Role.updates(Atomic.Node) && !Plain.isInShared())};
  }
  if (decidesOnAtomic(Plain))
    return E.IsVolatile
               ? std::nullopt
               : std::optional(Verdict{Hazard::TestBeforeAtomic, true, Swaps});
  if (E.IsVolatile && !Plain.isInShared())
    return std::nullopt;
  return Verdict{Hazard::Unordered,
                 !IsSure || !isBlocksOwn(Plain, Atomic, How) || E.IsVolatile};
}

std::optional<Verdict> Conflicts::judgeWrites(const Action &A, const Action &B,
                                              Overlap How) {
  if (A.Operand == B.Operand ||
      (How != Overlap::Exact && (!A.isInShared() || !surelyMeet(A, B, How))))
    return std::nullopt;
  // Values that are computed in different ways may still be the same.
  const bool MayAgree = (A.Operand.Origins | B.Operand.Origins) &
                        (FromUnknown | FromData | FromReduction);
  const bool MayBeSole = (A.GuardOrigins & B.GuardOrigins & FromData) ||
                         (A.Node == B.Node && A.When != B.When);
  const bool IsVolatile = Run.event(A).IsVolatile || Run.event(B).IsVolatile;
  if (!A.isInShared())
    return MayAgree || IsVolatile
               ? std::nullopt
               : std::optional(Verdict{Hazard::Unordered, true});
  return Verdict{Hazard::Unordered, MayBeSole ||
                                        (A.Node == B.Node && MayAgree) ||
                                        (IsVolatile && Run.inOneWarp(A, B))};
}

std::optional<Verdict> Conflicts::judgeRead(const Action &Read,
                                            const Action &Write, Overlap How) {
  const Action *Own = Pasts.lookup(&Read).Write;
  if ((How == Overlap::ByBlockData && !Read.isInShared()) ||
      (Own && Own->Node == Write.Node && Own->At == Write.At))
    return std::nullopt;
  // A copy of a cell onto itself changes nothing.
  if (const Action *Old = Pasts.lookup(&Write).Read;
      Old && Old->Result && Old->Result == Write.Operand.subject() &&
      !Write.Operand.Offset)
    return std::nullopt;
  const bool IsVolatile =
      Run.event(Read).IsVolatile || Run.event(Write).IsVolatile;
  const bool IsFlag = !Read.Address.comesFrom(FromThread) &&
                      !Write.Address.comesFrom(FromThread);
  if (!Read.isInShared() && IsVolatile)
    return std::nullopt;
  // In global memory, only one thread's broadcast to its block is sure.
  if (!Read.isInShared() &&
      (!IsFlag || !isBlocksOwn(Read, Write, How) ||
       (Run.inOneWarp(Read, Write) && !Run.People.HasUnseenWarps) ||
       Run.isCollective(Write)))
    return Verdict{Hazard::Unordered, true};
  // A warp's lanes do a read and the next write in step, unless they branch.
  const bool IsInStep = Run.inOneWarp(Read, Write) && Read.At < Write.At &&
                        (!Run.People.HasUnseenWarps ||
                         Code.uses(Code.operands(Write.Node).Operand,
                                   Code.operands(Read.Node).Result));
  // A thread that misses such a flag only does needless work.
  const bool Filters = Write.Operand.isExact() && !Write.Operand.Origins &&
                       Run.isCollective(Write) &&
                       Code.uses(Code.operands(Write.Node).Guard,
                                 Code.operands(Read.Node).Result);
  return Verdict{Hazard::Unordered,
                 !surelyMeet(Read, Write, How) || Filters || IsInStep ||
                     (IsVolatile && (IsFlag || Run.inOneWarp(Read, Write)))};
}

std::optional<Verdict> Conflicts::judge(const Action &A, const Action &B,
                                        Overlap How) {
  if (std::optional<Verdict> Found = judgeScope(A, B, How))
    return Found;
  const Event &First = Run.event(A), &Second = Run.event(B);
  const auto Polls = [&](const Action &Each) {
    return Run.Role.wait(Each.Node) != Wait::None &&
           !Run.Role.isTicket(Each.Node) && !Run.Role.takesLock(Each.Node);
  };
  if (!Run.areConcurrent(A, B))
    return std::nullopt;
  if (A.Node == B.Node && First.What == Event::Write &&
      !(A.Operand == B.Operand) && Run.Role.isControlled(A.Node) &&
      wonExtreme(A))
    return Verdict{Hazard::WinnerStore, How != Overlap::Exact};
  if (isElected(A, B) || isElected(B, A))
    return std::nullopt;
  if (std::optional<Verdict> Found = judgeUpdates(A, B, How))
    return Found;
  if (Polls(A) || Polls(B))
    return std::nullopt;
  if (Run.Role.isTicket(A.Node) && isSlot(B))
    return Verdict{Hazard::RereadCounter, How != Overlap::Exact};
  if (First.What == Event::Atomic && Second.What == Event::Atomic)
    return std::nullopt;
  if (First.What == Event::Atomic || Second.What == Event::Atomic)
    return First.What == Event::Atomic ? judgeWithAtomic(B, A, How)
                                       : judgeWithAtomic(A, B, How);
  if (First.What == Event::Write && Second.What == Event::Write)
    return judgeWrites(A, B, How);
  return First.What == Event::Read ? judgeRead(A, B, How)
                                   : judgeRead(B, A, How);
}

void Conflicts::report(const Action &A, const Action &B, Overlap How,
                       Verdict Found) {
  const Action &First = Found.Swaps ? B : A, &Second = Found.Swaps ? A : B;
  const auto AnchorOf = [&](const Action &Each) {
    return Run.Graph.nodes()[Each.Node].Anchor;
  };
  // A library is trusted to order what one call of it does.
  if (Found.What == Hazard::Unordered && AnchorOf(A) == AnchorOf(B) &&
      AnchorOf(A)->Node != Run.event(A).Node)
    return;
  const Symbol Cells = symbol(Run.Role.group(A.Node).id(), Hazard::Unordered);
  const bool LacksBarrier = Found.What == Hazard::Unordered;
  // One barrier mends all that a block does wrong between two others.
  const Symbol Cause = !LacksBarrier            ? symbol(Found.What, First.Node)
                       : isBlocksOwn(A, B, How) ? symbol(A.Phase)
                                                : Cells;
  constexpr unsigned MaxTries = 8;
  if (!Out.wants(Cause, Found.IsStrict) ||
      (LacksBarrier && !Out.wants(Cells, Found.IsStrict)) ||
      ++Tries[{(A.Node * 2) + Found.IsStrict, B.Node}] > MaxTries ||
      !Run.canBothHappen(A, B))
    return;
  Hazard H(Found.What);
  H.IsStrict = Found.IsStrict;
  H.First = partyOf(Run, First);
  H.Second = partyOf(Run, Second);
  H.DependsOnData = How != Overlap::Exact;
  H.Needed = Run.inOneBlock(A, B) ? Scope::Block : Scope::Device;
  H.IsUniform = Run.inOneBlock(A, B) && isUniformAround(Run, A, B);
  if (Found.What == Hazard::PlainUpdate)
    H.Short = partyOf(Run, *Pasts.lookup(&First).Read);
  else if (Found.What == Hazard::RereadCounter)
    H.Signal = partyOf(Run, *Pasts.lookup(&Second).Write);
  else if (Found.What == Hazard::WinnerStore)
    H.Wait = partyOf(Run, *wonExtreme(First));
  Out.add(Cause, std::move(H));
  if (Cause != Cells && !LacksBarrier)
    Out.explain(Cells, Found.IsStrict);
}

void Conflicts::find() {
  recall();
  // A lost update is also a race, and says more. A barrier of the block
  // does not mend a race among blocks, so that comes first.
  struct Race {
    const Action *A, *B;
    Overlap How;
    Verdict Found;
  };
  std::vector<Race> Races;
  forEachOverlap(Run, [&](const Action &A, const Action &B, Overlap How) {
    std::optional<Verdict> Found = judge(A, B, How);
    if (Found && !Found->IsStrict && Found->What == Hazard::Unordered)
      Found->IsStrict = needsOddInputs(Run, A, B);
    if (Found && !Found->IsStrict && Found->What != Hazard::NarrowAtomic)
      Found->IsStrict = (isBracketed(A.Node) && isBracketed(B.Node)) ||
                        claims(A) || claims(B);
    if (!Found || (Found->IsStrict && !Out.WantsStrict))
      return;
    if (Found->What == Hazard::Unordered)
      Races.push_back({&A, &B, How, *Found});
    else
      report(A, B, How, *Found);
  });
  llvm::sort(Races, [&](const Race &L, const Race &R) {
    const auto Rank = [&](const Race &Each) {
      return std::tuple(Each.Found.IsStrict, Run.inOneBlock(*Each.A, *Each.B),
                        Run.inOneWarp(*Each.A, *Each.B), Each.B->At,
                        ~Each.A->At, Each.A->Who, Each.B->Who);
    };
    return Rank(L) < Rank(R);
  });
  for (const Race &Each : Races)
    report(*Each.A, *Each.B, Each.How, Each.Found);
}

void findConflicts(Findings &Out) { Conflicts(Out).find(); }

} // namespace tl_atomic

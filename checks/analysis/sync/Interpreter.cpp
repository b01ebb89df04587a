//===- Interpreter.cpp - Runs one thread of a launch ----------------------===//
//
// A thread goes through the events in order, and performs each whose guard is
// not known to fail. So both arms of an open branch are taken, under their
// conditions. A loop is left after a few trips.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Interpreter.h"
#include "analysis/sync/Phases.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace tl_atomic {

constexpr size_t MaxActions = 50000;
// The trips of a loop whose length the inputs decide.
constexpr unsigned OpenTrips = 2;

namespace {

class Interpreter {
public:
  Interpreter(const Execution &Run, unsigned Who, Broadcasts &Sent)
      : Run(Run), Logic(Run.Logic), Value(Run, Who, Sent) {
    Next.Who = Who;
  }

  std::optional<Trace> run();

private:
  /// The next node, and the next loop to begin.
  struct Cursor {
    unsigned Node, Loop;
    Time Now;
  };

  void runUntil(unsigned End, Cursor &At);
  void runLoop(unsigned Index, Time Start);
  void carry(unsigned Index, unsigned Which, Time Now);
  bool skipToLast(unsigned Index, Time Now);
  void blur(unsigned Index, const Quantity &Exit, Time Now);
  void settleSpins(unsigned Index, size_t FirstAction, Condition Ends);
  std::optional<Condition> announced(const Action &Spin) const;
  bool continues(const Action &Wait) const;
  void perform(unsigned Node, Time Now);
  void access(Action &A, const Event &E);
  void synchronise(Scope Among, Time Now, Condition When);
  Quantity conjoin(const Quantity &A, const Quantity &B) {
    return calculateQuantity(BO_LAnd, A, B, {}, Logic);
  }

  const Execution &Run;
  Conditions &Logic;
  Valuation Value;
  Trace Out;
  /// What the next action inherits.
  Action Next;
  /// That the loops around this point have come to their present trips.
  Quantity Reached = Quantity::exact(1);
  /// That a loop ended where it was left, if its last barrier began this phase.
  Condition Ended = Always;
  Phases Passed;
};

} // namespace

std::optional<Trace> Interpreter::run() {
  const SampleThread &Me = Run.People.Threads[Next.Who];
  for (const auto &[Dimension, Index] : llvm::enumerate(Me.Block))
    if (Index || (Me.Period && Dimension == 0)) {
      Quantity Own = Value.coordinate(BlockIndex + Dimension);
      Own.Origins = 0;
      Reached =
          calculateQuantity(BO_LT, Own, Value.coordinate(GridSize + Dimension),
                            {Scalar::S64}, Logic);
    }
  Cursor At{0, 0, 1};
  runUntil(Run.Graph.nodes().size(), At);
  if (Out.Actions.size() > MaxActions)
    return std::nullopt;
  Passed.place(Out.Actions, Logic);
  return std::move(Out);
}

void Interpreter::runUntil(unsigned End, Cursor &At) {
  const ArrayRef<Program::Loop> Loops = Run.Code.loops();
  while (At.Node < End && Out.Actions.size() <= MaxActions) {
    if (At.Loop == Loops.size() || Loops[At.Loop].Begin != At.Node) {
      perform(At.Node++, At.Now++);
      continue;
    }
    const Program::Loop &Inner = Loops[At.Loop];
    runLoop(At.Loop, At.Now);
    At = {Inner.End, Inner.InnerEnd, At.Now + Inner.duration() + 1};
  }
}

/// Begins a trip, in which the loop's terms have their operands \p Which.
void Interpreter::carry(unsigned Index, unsigned Which, Time Now) {
  const ArrayRef<unsigned> Carried = Run.Code.loops()[Index].Carried;
  SmallVector<Quantity> Numbers;
  for (const unsigned Each : Carried) {
    const unsigned From = Run.Code[Each].Inputs[Which];
    Numbers.push_back(From ? Value(From) : Value.obscure(Each));
  }
  for (const auto &[Each, Number] : llvm::zip(Carried, Numbers))
    Value.set(Each, Number);
  Value.renew(Index, Now);
}

/// The loop really goes on for a number of trips that \p Exit decides.
void Interpreter::blur(unsigned Index, const Quantity &Exit, Time Now) {
  for (const unsigned Each : Run.Code.loops()[Index].Carried) {
    const Quantity Last = Value(Each);
    // A thread's index may be moved in each trip, and moved back.
    const auto Gives = [&](unsigned Input) {
      return Input && Value(Input) == Last;
    };
    if (Last.isExact() && Last.comesFrom(FromThread) &&
        llvm::all_of(ArrayRef(Run.Code[Each].Inputs).take_front(2), Gives))
      continue;
    Quantity Rest = Quantity::derived(Now, {Last, Exit});
    // Such a number may still tell each thread from all others.
    if (Last.isExact() && Last.comesFrom(FromThread))
      Rest.Origins |= FromUnknown;
    // A search that data steers may end anywhere.
    const Program::Step &Next =
        Run.Code[Run.Code.peel(Run.Code[Each].Inputs[1])];
    const bool Narrows = Next.What == Term::Select &&
                         Last.level() == Quantity::ThreadData &&
                         Run.Code.firstValue(Run.Code[Each].Inputs[0]) &&
                         Last.comesFrom(FromData);
    Value.set(Each, Narrows ? Rest : offsetBy(Last, Rest, 1));
  }
  Value.renew(Index, Now);
}

void Interpreter::settleSpins(unsigned Index, size_t FirstAction,
                              Condition Ends) {
  if (!Run.Role.hasWaits())
    return;
  for (Action &A : llvm::drop_begin(Out.Actions, FirstAction))
    if (Run.Role.spinLoop(A.Node) == Index && !Run.Role.takesLock(A.Node))
      A.Succeeds = announced(A).value_or(Ends);
}

/// That the thread tells its block to leave the loop of \p Spin, if it does so
/// by a test of what it has just read.
std::optional<Condition> Interpreter::announced(const Action &Spin) const {
  const unsigned Result = Run.Code.operands(Spin.Node).Result;
  if (Run.Code.uses(Run.Code.loops()[Run.Role.spinLoop(Spin.Node)].Repeated,
                    Result))
    return std::nullopt;
  std::optional<Condition> Tells;
  for (const Action &A : Out.from(Spin.At))
    if (A.isInShared() && Run.event(A).What == Event::Write &&
        Run.Code.uses(Run.Code.operands(A.Node).Guard, Result))
      Tells = Logic.either(Tells.value_or(Never), A.When);
  return Tells;
}

/// Takes the loop's terms from the start of this trip to that of the last, if
/// its counter alone says which that is.
bool Interpreter::skipToLast(unsigned Index, Time Now) {
  constexpr unsigned MaxSkipped = 64;
  const Program::Loop &Loop = Run.Code.loops()[Index];
  const auto Ends = [&] { return truthOf(Value(Loop.Ended), Logic); };
  const auto Snapshot = [&] {
    return llvm::map_to_vector(Loop.Carried,
                               [&](unsigned Each) { return Value(Each); });
  };
  if (!Loop.NamesLateTrip || !Loop.Ended || Ends() != Never)
    return false;
  const SmallVector<Quantity> First = Snapshot();
  SmallVector<Quantity> Last;
  unsigned Skipped = 0;
  // No trip begins at these moments, so what was computed in one is not kept.
  for (; Skipped <= MaxSkipped && Ends() == Never; ++Skipped) {
    Last = Snapshot();
    carry(Index, 1, ~(Now * 2 * MaxSkipped) - 2 - Skipped);
  }
  const bool IsFound = Ends() == Always;
  for (const auto &[Each, Number] :
       llvm::zip(Loop.Carried, IsFound ? Last : First))
    Value.set(Each, Number);
  Value.renew(Index, Now);
  if (IsFound && Skipped > 1 && Loop.HasBarrier)
    synchronise(Scope::Block, Now, truthOf(Reached, Logic));
  if (IsFound && Skipped > 1 && Loop.Converges)
    Next.WarpPhase = Now;
  return IsFound;
}

void Interpreter::runLoop(unsigned Index, Time Start) {
  const Program::Loop &Loop = Run.Code.loops()[Index];
  const Time End = Start + Loop.duration();
  const Condition Entered =
      truthOf(conjoin(Reached, Value(Loop.Entered)), Logic);
  if (Entered == Never)
    return;
  const Quantity Outside = Reached;
  const uint16_t OwnOutside = Next.OwnOrigins;
  Quantity Decisive = Quantity::exact(1);
  Condition Ends = Always;
  for (unsigned Trip = 0, Open = 0;; ++Trip) {
    const Time Now = Start + (Trip * Loop.Span);
    const size_t First = Out.Actions.size();
    carry(Index, Trip > 0, Now);
    const bool IsLast = Trip == Loop.MaxTrips || Open == OpenTrips;
    const bool IsFinal = IsLast && skipToLast(Index, Now);
    Cursor At{Loop.Begin, Index + 1, Now};
    runUntil(Loop.HeadEnd, At);
    Ends = Loop.Ended ? truthOf(Value(Loop.Ended), Logic) : Never;
    if (Ends == Always || (IsLast && !IsFinal && (Ends != Never || !Open))) {
      settleSpins(Index, First, Ends);
      break;
    }
    runUntil(Loop.End, At);

    const Quantity Repeats = Value(Loop.Repeated);
    Ends = IsFinal ? Always : negate(truthOf(Repeats, Logic));
    settleSpins(Index, First, Ends);
    if (IsFinal)
      carry(Index, 1, End - 1);
    if (Ends == Always || IsLast)
      break;
    Open += !Repeats.isExact();
    Decisive = conjoin(Decisive, Repeats);
    Reached = conjoin(Reached, Repeats);
    if (!Loop.HasBarrier && !Repeats.isExact())
      Next.OwnOrigins |= Repeats.Origins & Elections;
  }
  Reached = Outside;
  Next.OwnOrigins = OwnOutside;
  if (Ends == Always && Decisive.isExact())
    return;

  // What follows cannot be shown to meet the last trip that was run.
  if (Ends == Never && Loop.HasBarrier)
    synchronise(Scope::Block, End, Entered);
  else if (Loop.HasBarrier)
    Ended = Ends;
  if (Ends == Never && Loop.Converges)
    Next.WarpPhase = End;
  Passed.continueSignals(Start, End - 1);
  blur(Index, Decisive, End);
  const Condition Repeats = truthOf(Value(Loop.Repeated), Logic);
  if (Repeats != Always)
    Out.Facts = Logic.both(Out.Facts, negate(Logic.both(Entered, Repeats)));
}

void Interpreter::synchronise(Scope Among, Time Now, Condition When) {
  Next.WarpPhase = Now;
  if (Among == Scope::Warp)
    return;
  Next.Phase = Now;
  Next.HasSignalled = false;
  Passed.addBarrier(Now, When);
  Ended = Always;
  Value.enterPhase(Now);
  if (Among < Scope::Block)
    Next.Epoch = Now;
}

void Interpreter::access(Action &A, const Event &E) {
  const Program::Operands &Uses = Run.Code.operands(A.Node);
  A.Address = Uses.Address ? Value(Uses.Address) : Value.obscure(A.At);
  if (E.writes())
    A.Operand = Uses.Operand ? Value(Uses.Operand) : Value.obscure(A.At);
  for (const unsigned Target : Run.Role.targets(A.Node))
    A.Operand = Quantity::derived(0, {A.Operand, Value(Target)});
  const Quantity Expected = Uses.Expected ? Value(Uses.Expected) : Quantity();
  const Program::Step &Result = Run.Code[Uses.Result];
  if (Uses.Result && (Result.What == Term::Load || Result.What == Term::Fetch ||
                      (Result.What == Term::Opaque && !Result.IsPure))) {
    Quantity Old = Value.load(A.Address);
    // Threads that win different cells are no fewer for it.
    const bool IsOwnExtreme =
        E.Core && isMinMax(E.Core->Op) && A.Address.comesFrom(FromThread);
    const bool Elects =
        (!A.Address.Parts[Quantity::ThreadData] && !IsOwnExtreme) ||
        Run.Role.takesLock(A.Node);
    const Origin Telling =
        Run.Role.electsNobody(A.Node) ? FromShare : FromStrongRead;
    // A slot in a block's queue may be any thread's element.
    const bool IsSlot = A.isInShared() && Elects && Telling == FromShare;
    if (E.What == Event::Atomic || Run.Role.wait(A.Node) != Wait::None)
      Old = Value.unique(A.At,
                         Run.Role.isTicket(A.Node) && !IsSlot
                             ? Quantity::Fixed
                             : Quantity::ThreadData,
                         Elects ? Telling : FromData);
    Value.set(Uses.Result, Old);
    A.Result = Old.subject();
    if (Run.Role.takesLock(A.Node))
      A.Succeeds = truthOf(
          calculateQuantity(BO_EQ, Old, Expected, {Scalar::S64}, Logic), Logic);
  }
  if (E.writes())
    Value.noteStore(A.Address);
}

/// Whether the latest action is one more try at \p Wait.
bool Interpreter::continues(const Action &Wait) const {
  const Action &Latest = Out.Actions.back();
  const unsigned Between = (&Latest)[-1].Node;
  return Wait.Node == Latest.Node && Wait.Phase == Latest.Phase &&
         Wait.Address == Latest.Address &&
         (Between == Wait.Node || Run.Role.isInSpin(Between));
}

void Interpreter::perform(unsigned Node, Time Now) {
  if (!Run.Graph.nodes()[Node].Happens || Run.Role.isIdle(Node))
    return;
  const Event &E = Run.Graph[Node];
  // Another lane may be the one that signals.
  if (Run.Role.maySignal(Node))
    Passed.addSignal(Now);
  const Quantity Guard = conjoin(Reached, Value(Run.Code.operands(Node).Guard));
  const Condition When = truthOf(Guard, Logic);
  if (When == Never)
    return;
  Action A = Next;
  A.Node = Node;
  A.At = Now;
  A.When = Logic.both(When, Ended);
  A.GuardOrigins = Guard.Origins;
  if (Guard.comesFrom(Elections)) {
    for (const unsigned Test : Run.Code.ownTests(Node))
      A.OwnOrigins |= Value(Test).Origins;
    A.OwnOrigins &= Guard.Origins & Elections;
  }
  if (E.isAccess())
    access(A, E);
  A.Assumed = Value.assumed();
  Out.Actions.push_back(A);

  // What may synchronise is taken to, whatever its guard.
  if (E.What == Event::Barrier || E.What == Event::Converge)
    synchronise(E.Visibility, Now, When);
  if (E.What == Event::Fence)
    Next.Fenced = Now;
  Next.HasSignalled |= Run.Role.updates(Node) && Run.Role.isFlag(Node);
  if (Run.Role.mayWait(Node)) {
    Next.HasSignalled &= Run.Role.wait(Node) != Wait::Spin;
    Passed.addWait(Now);
    // The last trip of a spin stands for all.
    if (!Out.Waits.empty() && continues(Out.Actions[Out.Waits.back()]))
      Out.Waits.pop_back();
    Out.Waits.push_back(Out.Actions.size() - 1);
  }
}

std::optional<Trace> interpret(const Execution &Run, unsigned Who,
                               Broadcasts &Sent) {
  return Interpreter(Run, Who, Sent).run();
}

} // namespace tl_atomic

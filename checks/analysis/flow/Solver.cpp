//===- Solver.cpp - Runs a function to its fixed point --------------------===//

#include "analysis/flow/Solver.h"
#include "analysis/flow/Transfer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace tl_atomic {

// Widening settles an ordinary loop in three.
constexpr unsigned MaxRounds = 12;

namespace {

class Solver {
public:
  explicit Solver(Frame &F) : F(F), Flow(F.Flow), Blocks(Flow.size()) {}

  /// Returns the state at the function's exit.
  State run();

private:
  struct Arrival {
    State Along;
    Symbol Condition = 0;
  };
  struct Progress {
    /// By the block that they come from, and the edge of that block.
    llvm::SmallMapVector<std::pair<unsigned, unsigned>, Arrival, 2> Arrivals;
    /// The condition of getting here from the dominator, and from the entry.
    Symbol Step = 0, Guard = 0;
    /// From the last visit, which knows only what holds on every trip.
    std::optional<BlockSummary> Last;
    SmallVector<Symbol, 2> Conditions;
  };

  void runAll(ArrayRef<unsigned> Ids);
  void runLoop(unsigned Head);
  State gather(unsigned Id, bool IsEntry);
  Symbol conditionFrom(unsigned Dominator, unsigned From, Symbol Edge);
  void visit(unsigned Id, State In);
  void leave(const CFGBlock &Source);
  void leaveSwitch(const CFGBlock &Source, const SwitchStmt *Switch);
  Symbol conditionOf(const Value &V);
  void send(const CFGBlock &Source, unsigned Edge, State Along,
            Symbol Condition);
  void publish(ArrayRef<unsigned> Ids);
  void publishLoop(unsigned Head, size_t FirstBlock);

  Frame &F;
  const ControlFlow &Flow;
  std::vector<Progress> Blocks;
  /// For each inner loop, its last entry and fixed point.
  llvm::DenseMap<unsigned, std::pair<State, State>> Settled;
  State AtExit = State::unreachable();
};

} // namespace

/// Calls \p Visit on \p Both and each of its members, with their counterparts.
template <class F>
static void zipMembers(const Value &Both, const Value &A, const Value &B,
                       Terms &Table, const F &Visit) {
  Visit(Both.Id, A.Id, B.Id);
  for (const auto &[Field, Member] : Both.Members) {
    const Value *First = A.member(Field), *Second = B.member(Field);
    if (First && Second) {
      zipMembers(*Member, *First, *Second, Table, Visit);
    } else if (Both.Rest && (First || Second)) {
      const Symbol Original = Table.member(Both.Rest, Field);
      Visit(Member->Id, First ? First->Id : Original,
            Second ? Second->Id : Original);
    }
  }
}

Symbol Solver::conditionFrom(unsigned Dominator, unsigned From, Symbol Edge) {
  // Far from the dominator the whole guard does as well, and costs no more.
  constexpr unsigned MaxSteps = 16;
  Symbol Condition = Edge;
  unsigned At = From;
  for (unsigned Steps = 0;
       At != Dominator && At != ControlFlow::None && Steps < MaxSteps;
       ++Steps) {
    Condition = F.Table.both(Blocks[At].Step, Condition);
    At = Flow[At].Dominator;
  }
  return At == Dominator ? Condition : F.Table.both(Blocks[From].Guard, Edge);
}

State Solver::gather(unsigned Id, bool IsEntry) {
  Progress &Own = Blocks[Id];
  const ControlFlow::Block &Shape = Flow[Id];
  State In = State::unreachable();
  std::optional<Symbol> Step;
  for (auto &[Edge, Each] : Own.Arrivals) {
    const unsigned From = Edge.first;
    const Symbol Taken = conditionFrom(Shape.Dominator, From, Each.Condition);
    Step = Step ? F.Table.either(*Step, Taken) : Taken;
    const auto Define = [&](Symbol Both, Symbol Mine, Symbol Theirs) {
      if (Both != Mine && Both != Theirs)
        F.Table.define(Both, {Term::Select, {Taken, Theirs, Mine}});
    };
    if (!In.isReachable() && Flow.contains(Shape.Parent, From))
      In = std::move(Each.Along);
    else
      In.merge(Each.Along, symbol(Shape.Source, From, Edge.second),
               [&](const Value &Both, const Value &Mine, const Value &Theirs) {
                 zipMembers(Both, Mine, Theirs, F.Table, Define);
               });
  }
  // Only a jump into the middle of a loop is not made again for its next trip.
  Own.Arrivals.remove_if([&](const auto &Each) {
    return Flow.contains(Shape.Parent, Each.first.first);
  });
  if (IsEntry) {
    Own.Step = Shape.AlwaysFollows ? 0 : Step.value_or(0);
    Own.Guard = Shape.Dominator == ControlFlow::None
                    ? Own.Step
                    : F.Table.both(Blocks[Shape.Dominator].Guard, Own.Step);
  }
  return In;
}

void Solver::send(const CFGBlock &Source, unsigned Edge, State Along,
                  Symbol Condition) {
  const CFGBlock *To = Source.succ_begin()[Edge];
  if (!To || !Along.isReachable())
    return;
  Progress &Own = Blocks[F.Block];
  if (Own.Last)
    Own.Last->Successors.push_back(To->getBlockID());
  Own.Conditions.push_back(Condition);
  Blocks[To->getBlockID()].Arrivals[{F.Block, Edge}] = {std::move(Along),
                                                        Condition};
}

Symbol Solver::conditionOf(const Value &V) {
  if (V.truth())
    return 0;
  const auto Is = [](Term::Kind What) {
    return [What](Symbol, const Term &T) { return T.What == What; };
  };
  const auto IsRunTime = [](Symbol, const Term &T) {
    return !llvm::is_contained(
        {Term::Dependent, Term::Literal, Term::Binary, Term::Cast}, T.What);
  };
  if (F.IsPattern && F.Table.mentions(V.Id, Is(Term::Dependent)) &&
      !F.Table.mentions(V.Id, IsRunTime))
    return F.Table.make({Term::Configuration, {V.Id}});
  return V.Id;
}

void Solver::leaveSwitch(const CFGBlock &Source, const SwitchStmt *Switch) {
  const Typed Selector = read(F, Switch->getCond());
  const std::optional<int64_t> Known = Selector.V.constant();
  const Symbol Id = Known ? 0 : conditionOf(Selector.V);
  endStatement(F, Switch);
  bool HasMatch = false;
  Symbol Otherwise = 0;
  // The last edge is for all other values.
  for (unsigned Edge = 0; Edge + 1 < Source.succ_size(); ++Edge) {
    const CFGBlock *To = Source.succ_begin()[Edge];
    const auto *Case =
        dyn_cast_or_null<CaseStmt>(To ? To->getLabel() : nullptr);
    const std::optional<int64_t> Label =
        Case && !Case->caseStmtIsGNURange()
            ? fold(F, Case->getLHS()).value_or(Value()).constant()
            : std::nullopt;
    if (Known && Label && *Known != *Label)
      continue;
    HasMatch |= Known && Label;
    const Symbol Matches =
        Known ? 0
              : F.Table.make(Term::binary(
                    BO_EQ, Id, Label ? F.Table.literal(*Label) : symbol(Case),
                    Selector.Type));
    if (Matches)
      Otherwise = F.Table.both(Otherwise, F.Table.negation(Matches));
    send(Source, Edge, F.Now, Matches);
  }
  if (!HasMatch)
    send(Source, Source.succ_size() - 1, F.Now, Otherwise);
}

void Solver::leave(const CFGBlock &Source) {
  const Stmt *Terminator = Source.getTerminatorStmt();
  if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(Terminator))
    return leaveSwitch(Source, Switch);
  const auto *Test = dyn_cast_or_null<Expr>(Source.getTerminatorCondition());
  if (!Test || Source.succ_size() != 2) {
    for (unsigned Edge = 0; Edge + 1 < Source.succ_size(); ++Edge)
      send(Source, Edge, F.Now, 0);
    if (!Source.succ_empty())
      send(Source, Source.succ_size() - 1, std::move(F.Now), 0);
    return;
  }
  // Earlier blocks have decided on the left operands.
  while (const auto *Logic = dyn_cast<BinaryOperator>(Test->IgnoreParens())) {
    if (!Logic->isLogicalOp() || Flow.isElement(Logic))
      break;
    Test = Logic->getRHS();
  }
  const Value V = read(F, Test).V;
  const Symbol Condition = conditionOf(V);
  endStatement(F, Terminator);
  if (const std::optional<bool> Truth = V.truth())
    return send(Source, !*Truth, std::move(F.Now), 0);
  State Fails = F.Now;
  Fails.assume(V, false);
  F.Now.assume(V, true);
  send(Source, 0, std::move(F.Now), Condition);
  send(Source, 1, std::move(Fails),
       Condition ? F.Table.negation(Condition) : 0);
}

void Solver::visit(unsigned Id, State In) {
  if (Id == Flow.exit())
    AtExit = In;
  if (!In.isReachable())
    return;
  const CFGBlock &Source = *Flow[Id].Source;
  Progress &Own = Blocks[Id];
  F.Block = Id;
  F.Guard = Own.Guard;
  F.Now = std::move(In);
  for (const CFGElement &Element : Flow[Id].Steps)
    if (F.Now.isReachable())
      transfer(F, Element);

  BlockSummary &Last = Own.Last.emplace(BlockSummary{Id, {}, {}});
  Own.Conditions.clear();
  if (F.Now.isReachable() && !Source.hasNoReturnElement())
    leave(Source);
  Last.Events = std::exchange(F.Events, {});
}

void Solver::runLoop(unsigned Head) {
  const Symbol Where = symbol(Flow[Head].Source);
  const State Entry = gather(Head, /*IsEntry=*/true);
  State Now = Entry, Back;
  if (const auto Known = Settled.find(Head);
      Known != Settled.end() && Now.isReachable())
    Now.resume(Known->second.first, Known->second.second, Where);
  for (unsigned Round = 1;; ++Round) {
    visit(Head, Now);
    runAll(Flow[Head].Body);
    Back = gather(Head, /*IsEntry=*/false);
    if (Round > MaxRounds || !Now.mergeAndWiden(Back, Where))
      break;
    if (Round == MaxRounds)
      Now = State();
  }

  const auto Define = [&](Symbol Both, Symbol First, Symbol Next) {
    if (Both == First)
      return;
    // A member that changes only in an outer loop can have a name here too.
    Term Carried = Next == Both ? Term(Term::Select, {0, First, First})
                                : Term(Term::Loop, {First, Next}, Head);
    Carried.Block = Head;
    F.Table.define(Both, Carried);
  };
  for (const auto &[Cell, Both] : Now.cells())
    if (const SharedValue First = Entry.cell(Cell), Next = Back.cell(Cell);
        First && Next && First != Both &&
        (!First->IsUndefined || Both->Id != Next->Id))
      zipMembers(*Both, *First, *Next, F.Table, Define);
  if (Flow[Head].Parent != ControlFlow::None && Entry.isReachable())
    Settled[Head] = {Entry, std::move(Now)};
}

void Solver::runAll(ArrayRef<unsigned> Ids) {
  for (const unsigned Id : Ids) {
    if (Flow[Id].IsHead)
      runLoop(Id);
    else
      visit(Id, gather(Id, /*IsEntry=*/true));
  }
}

void Solver::publishLoop(unsigned Head, size_t FirstBlock) {
  LoopSummary Loop;
  Loop.Head = Head;
  Loop.Guard = Blocks[Head].Guard;
  const auto Own = ArrayRef(F.Out.Blocks).drop_front(FirstBlock);
  for (const BlockSummary &Each : Own)
    Loop.Blocks.insert(Each.Id);
  for (const BlockSummary &Each : Own) {
    for (const auto &[To, Edge] :
         llvm::zip(Each.Successors, Blocks[Each.Id].Conditions)) {
      // A trap is no way out.
      const bool Leaves =
          !Loop.Blocks.contains(To) && !Flow[To].Source->hasNoReturnElement();
      if (Leaves && Each.Id == Head)
        Loop.EndsAtHead = Edge;
      if (Leaves || To == Head)
        (Leaves ? Loop.Exits : Loop.Repeats)
            .push_back(conditionFrom(Head, Each.Id, Edge));
    }
  }
  if (!Loop.Repeats.empty())
    F.Out.Loops.push_back(std::move(Loop));
}

void Solver::publish(ArrayRef<unsigned> Ids) {
  for (const unsigned Id : Ids) {
    const size_t First = F.Out.Blocks.size();
    if (std::optional<BlockSummary> &Last = Blocks[Id].Last)
      F.Out.Blocks.push_back(std::move(*Last));
    if (Flow[Id].IsHead) {
      publish(Flow[Id].Body);
      publishLoop(Id, First);
    }
  }
}

State Solver::run() {
  visit(Flow.entry(), F.Now);
  runAll(Flow.outermost().drop_front());
  publish(Flow.outermost());
  F.Out.ExitBlock = Flow.exit();
  return std::move(AtExit);
}

static void collectCells(const Value &V, llvm::SetVector<Symbol> &Cells) {
  if (V.Address && V.Address->Cell)
    Cells.insert(V.Address->Cell);
  for (const auto &[Field, Member] : V.Members)
    collectCells(*Member, Cells);
}

void solve(Frame &F, const Inputs &In) {
  bindParameters(F, In);
  const State Entry = F.Now;
  const State Exit = Solver(F).run();

  Summary &Out = F.Out;
  Out.NeverReturns = !Exit.isReachable();
  const SharedValue Result = Exit.cell(resultCell(F));
  Out.Result = Result && !Result->IsUndefined
                   ? *Result
                   : Value::unknown(symbol(F.Function));
  llvm::SetVector<Symbol> Visible;
  for (const Value &Argument : In.Arguments)
    collectCells(Argument, Visible);
  for (const auto &[Cell, Content] : In.Cells)
    collectCells(Content, Visible);
  for (const Symbol Cell : Visible)
    if (Exit.cell(Cell) != Entry.cell(Cell))
      Out.Written.emplace_back(Cell, Exit.cell(Cell));
}

} // namespace tl_atomic

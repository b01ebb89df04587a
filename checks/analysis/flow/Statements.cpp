//===- Statements.cpp - Interprets control flow ---------------------------===//

#include "analysis/flow/Interpreter.h"
#include "analysis/flow/Pointers.h"
#include "frontend/Shared.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace tl_atomic {

// Widening settles an ordinary loop in three.
constexpr unsigned MaxLoopRounds = 12;

Interpreter::Interpreter(Summaries &Callees, const FunctionDecl *Function)
    : Callees(Callees), Words(Callees.words()), Function(Function),
      IsUserCode(Words.isUserCode(Function)) {
  Out.Function = Function;
  Out.Result.IsUndefined = true;
}

void Interpreter::bind(const Inputs &In) {
  for (const auto &[Cell, Content] : In.Cells)
    Now.setCell(Cell, Content);
  ArrayRef<Value> Rest = In.Arguments;
  const auto Next = [&](const Decl *D) {
    return Rest.empty() ? Value::unknown(symbol(D, "input"))
                        : Rest.consume_front();
  };

  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isImplicitObjectMemberFunction()) {
    This = complete(Next(Method), Method->getThisType());
    if (isLambdaCallOperator(Method))
      Method->getParent()->getCaptureFields(Captures, CapturedThis);
  }
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    Value V = complete(Next(Parameter), Parameter->getType(), Parameter);
    if (V.Address && isKernel(Function))
      V.Address->Spaces = Global;
    if (!V.Meaning.isKnown())
      V.Meaning = Words.element(Parameter->getType());
    Now.setCell(symbol(Parameter->getCanonicalDecl()), std::move(V));
  }
}

void Interpreter::initialiseMembers(const CXXConstructorDecl *Constructor,
                                    const Inputs &In) {
  for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
    const Expr *Init = Initializer->getInit();
    if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
      Callees.call(Inherited->getConstructor(), In.Arguments, Now,
                   symbol(Init));
      continue;
    }
    const Value V = eval(Init);
    if (!This.Address)
      continue;
    if (const FieldDecl *Field = Initializer->getAnyMember()) {
      Value Place = This;
      Place.Address = memberOf(*This.Address, Field, Words);
      store(Place, V, Field->getType());
      continue;
    }
    // A base, or the constructor that this one delegates to.
    for (const auto &[Field, Member] : V.Members)
      Now.write(memberOf(*This.Address, Field, Words), *Member,
                symbol(Initializer));
  }
}

static void collectCells(const Value &V, llvm::SetVector<Symbol> &Cells) {
  if (V.Address && V.Address->Cell)
    Cells.insert(V.Address->Cell);
  for (const auto &[Field, Member] : V.Members)
    collectCells(*Member, Cells);
}

Summary Interpreter::run(const Inputs &In) {
  bind(In);
  const State Entry = Now;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    initialiseMembers(Constructor, In);
  exec(Function->getBody());
  Returned.merge(Now, symbol(Function));

  llvm::SetVector<Symbol> Visible;
  for (const Value &Argument : In.Arguments)
    collectCells(Argument, Visible);
  for (const auto &[Cell, Content] : In.Cells)
    collectCells(Content, Visible);
  for (const Symbol Cell : Visible)
    if (Returned.cell(Cell) != Entry.cell(Cell))
      Out.Written.emplace_back(Cell, Returned.cell(Cell));
  if (Out.Result.IsUndefined)
    Out.Result = Value::unknown(symbol(Function));
  collectEffects();
  return std::move(Out);
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() && !isShared(Variable))
    return;
  const Symbol Cell = symbol(Variable->getCanonicalDecl());
  Scoped.push_back(Cell);
  Value Empty = Value::unknown(Cell);
  Empty.IsUndefined = true;
  Now.setCell(Cell, Empty);
  if (const Expr *Initializer = Variable->getInit()) {
    Value Place = Value::unknown(Cell);
    Place.Address = addressOf(Variable, isHostOnly(Function));
    store(Place, eval(Initializer), Variable->getType());
  }
}

State Interpreter::branch(const Expr *Condition) {
  Condition = Condition->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Condition))
    return branch(Full->getSubExpr());
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition);
      Not && Not->getOpcode() == UO_LNot) {
    State Holds = branch(Not->getSubExpr());
    return std::exchange(Now, std::move(Holds));
  }
  if (const auto *Logic = dyn_cast<BinaryOperator>(Condition);
      Logic && Logic->isLogicalOp() && !isStackNearlyExhausted()) {
    State Decided = branch(Logic->getLHS());
    const bool IsOr = Logic->getOpcode() == BO_LOr;
    if (IsOr)
      std::swap(Now, Decided);
    State Fails = branch(Logic->getRHS());
    (IsOr ? Now : Fails).merge(Decided, symbol(Logic));
    return Fails;
  }
  if (!Now.isReachable())
    return Now;
  const Value V = read(Condition).V;
  State Fails = Now;
  Fails.assume(V, false);
  Now.assume(V, true);
  return Fails;
}

void Interpreter::execBlock(const CompoundStmt *Block, Value *Last) {
  const auto EndScope = [&](size_t Depth) {
    while (Scoped.size() > Depth)
      Now.forget(Scoped.pop_back_val());
  };
  const size_t Outer = Scoped.size();
  for (const Stmt *Child : Block->body()) {
    const size_t Before = Scoped.size();
    if (Last && Child == Block->body_back() && isa<Expr>(Child))
      *Last = eval(cast<Expr>(Child));
    else
      exec(Child);
    if (!isa<DeclStmt, SwitchCase, LabelStmt>(Child))
      EndScope(Before);
  }
  EndScope(Outer);
}

void Interpreter::execIf(const IfStmt *If) {
  exec(If->getInit());
  exec(If->getConditionVariableDeclStmt());
  if (If->isConsteval()) {
    exec(If->isNegatedConsteval() ? If->getThen() : If->getElse());
    return;
  }
  State Other = branch(If->getCond());
  exec(If->getThen());
  std::swap(Now, Other);
  exec(If->getElse());
  Now.merge(Other, symbol(If));
}

static bool canMatch(const CaseStmt *Case, std::optional<int64_t> Selector,
                     const ASTContext &Context) {
  Expr::EvalResult Label;
  return !Selector || Case->caseStmtIsGNURange() ||
         Case->getLHS()->isValueDependent() ||
         !Case->getLHS()->EvaluateAsInt(Label, Context) ||
         Label.Val.getInt().extOrTrunc(64).getSExtValue() == *Selector;
}

void Interpreter::execSwitch(const SwitchStmt *Node) {
  exec(Node->getInit());
  exec(Node->getConditionVariableDeclStmt());
  Switch Own;
  Own.Selector = read(Node->getCond()).V.constant();
  Own.Entry = std::exchange(Now, State::unreachable());
  bool HasDefault = false;
  for (const SwitchCase *Label = Node->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    HasDefault |= !Case;
    Own.HasMatch |= Case && Own.Selector && !Case->caseStmtIsGNURange() &&
                    canMatch(Case, Own.Selector, Words.context());
  }

  State After = HasDefault || Own.HasMatch ? State::unreachable() : Own.Entry;
  const SaveAndRestore InSwitch(Cases, &Own);
  const SaveAndRestore BreaksOut(Breaks, &After);
  exec(Node->getBody());
  Now.merge(After, symbol(Node));
}

void Interpreter::execLabel(const SwitchCase *Label) {
  const auto *Case = dyn_cast<CaseStmt>(Label);
  if (Cases && (Case ? canMatch(Case, Cases->Selector, Words.context())
                     : !Cases->HasMatch))
    Now.merge(Cases->Entry, symbol(Label));
  exec(Label->getSubStmt());
}

/// Runs one round, and returns the state in which it leaves the loop.
State Interpreter::iterate(const Loop &L) {
  State Exit = State::unreachable(), Next = State::unreachable();
  const SaveAndRestore BreaksOut(Breaks, &Exit);
  const SaveAndRestore GoesOn(Continues, &Next);
  const auto Test = [&] {
    exec(L.Variable);
    if (L.Condition)
      Exit.merge(branch(L.Condition), symbol(L.Node, "exit"));
  };
  if (L.TestsFirst)
    Test();
  for (const Stmt *Part : L.Body)
    exec(Part);
  Now.merge(Next, symbol(L.Node, "continue"));
  exec(L.Increment);
  if (!L.TestsFirst)
    Test();
  return Exit;
}

bool Interpreter::endsOnNaN(const Loop &L, const State &Head) {
  const SaveAndRestore KeepsEvents(Out);
  const SaveAndRestore KeepsHeads(LoopHeads);
  const SaveAndRestore KeepsReturns(Returned);
  const SaveAndRestore KeepsJumps(HasJumped);
  const SaveAndRestore Hypothesis(AssumesNaN, true);
  // The first round may set a flag that the second one tests.
  Now = Head;
  iterate(L);
  if (!Now.isReachable())
    return true;
  Returned = State::unreachable();
  HasJumped = false;
  return iterate(L).isReachable() || Returned.isReachable() || HasJumped;
}

void Interpreter::execLoop(const Loop &L) {
  const SaveAndRestore<const Expr *> OwnTest(RetryTest, nullptr);
  const size_t FirstEvent = Trace.size();
  State Head = Now;
  if (const auto Known = LoopHeads.find(L.Node); Known != LoopHeads.end()) {
    Head = Known->second;
    Head.mergeAndWiden(Now, symbol(L.Node));
  }

  State Exit;
  for (unsigned Round = 1;; ++Round) {
    Now = Head;
    Exit = iterate(L);
    if (Round > MaxLoopRounds || !Head.mergeAndWiden(Now, symbol(L.Node)))
      break;
    if (Round == MaxLoopRounds)
      Head = State();
  }
  LoopHeads[L.Node] = Head;

  if (const Expr *Test = RetryTest; Test && !AssumesNaN && !endsOnNaN(L, Head))
    for (const Stmt *Node : llvm::drop_begin(Trace, FirstEvent))
      for (Effect &E : Out.Events[Node].Effects)
        if (E.Core->Op == Operation::CompareSwap)
          E.EndlessTest = Test;
  Now = std::move(Exit);
}

void Interpreter::execReturn(const ReturnStmt *Return) {
  if (const Expr *Result = Return->getRetValue()) {
    Value V = eval(Result);
    V.IsTruncated &= !IsUserCode;
    Out.Result = join(Out.Result, V, symbol(Function, "result"));
  }
  Returned.merge(Now, symbol(Function));
  Now = State::unreachable();
}

void Interpreter::exec(const Stmt *Node) {
  if (!Node || Callees.isTooDeep(Node))
    return;
  // These can hold a label, so they matter even where nothing flows in.
  if (const auto *Block = dyn_cast<CompoundStmt>(Node))
    return execBlock(Block);
  if (const auto *Label = dyn_cast<SwitchCase>(Node))
    return execLabel(Label);
  if (const auto *Label = dyn_cast<LabelStmt>(Node)) {
    // Jumps are not followed, so only the facts about unchanged names stay.
    Now = State();
    return exec(Label->getSubStmt());
  }
  if (!Now.isReachable())
    return;

  if (const auto *E = dyn_cast<Expr>(Node)) {
    eval(E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    execIf(If);
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    exec(For->getInit());
    execLoop({For,
              For->getConditionVariableDeclStmt(),
              For->getCond(),
              For->getInc(),
              {For->getBody()}});
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    execLoop({While,
              While->getConditionVariableDeclStmt(),
              While->getCond(),
              nullptr,
              {While->getBody()}});
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    execLoop({Do, nullptr, Do->getCond(), nullptr, {Do->getBody()}, false});
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
    exec(Range->getInit());
    exec(Range->getRangeStmt());
    exec(Range->getBeginStmt());
    exec(Range->getEndStmt());
    execLoop({Range,
              nullptr,
              Range->getCond(),
              Range->getInc(),
              {Range->getLoopVarStmt(), Range->getBody()}});
  } else if (const auto *Choice = dyn_cast<SwitchStmt>(Node)) {
    execSwitch(Choice);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    execReturn(Return);
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(Node)) {
    execAsm(Asm);
  } else if (isa<BreakStmt, ContinueStmt>(Node)) {
    if (State *Target = isa<BreakStmt>(Node) ? Breaks : Continues)
      Target->merge(Now, symbol(Target == Breaks, Node));
    Now = State::unreachable();
  } else if (isa<GotoStmt, IndirectGotoStmt>(Node)) {
    HasJumped = true;
    Now = State::unreachable();
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node)) {
    exec(Try->getTryBlock());
  } else {
    for (const Stmt *Child : Node->children())
      exec(Child);
  }
}

} // namespace tl_atomic

//===- ControlFlow.cpp - A function's CFG, loops and dominators -----------===//

#include "analysis/flow/ControlFlow.h"
#include "analysis/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/Analyses/Dominators.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace tl_atomic {

std::unique_ptr<ControlFlow> ControlFlow::build(const FunctionDecl *Function) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = Options.AddLifetime = true;
  Options.AddCXXDefaultInitExprInCtors = true;
  Options.AddCXXDefaultInitExprInAggregates = true;
  Options.AssumeReachableDefaultInSwitchStatements = true;
  auto Flow = std::make_unique<ControlFlow>();
  Flow->Graph = CFG::buildCFG(Function, Function->getBody(),
                              &Function->getASTContext(), Options);
  if (!Flow->Graph)
    return nullptr;

  Flow->Blocks.resize(Flow->Graph->getNumBlockIDs());
  for (const CFGBlock *Each : *Flow->Graph)
    Flow->Blocks[Each->getBlockID()].Source = Each;
  Flow->findLoops();
  Flow->findDominators();
  Flow->findStatements(Function->getBody());
  Flow->findSteps();
  return Flow;
}

/// Whether \p S does nothing, and has the same value throughout its statement.
static bool isInert(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
    return llvm::is_contained({CK_NoOp, CK_ArrayToPointerDecay,
                               CK_FunctionToPointerDecay, CK_BuiltinFnToFnPtr},
                              Cast->getCastKind());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return isa<CXXMethodDecl>(Member->getMemberDecl());
  return isa<DeclRefExpr, CXXThisExpr, IntegerLiteral, FloatingLiteral,
             CXXBoolLiteralExpr, SubstNonTypeTemplateParmExpr, OpaqueValueExpr>(
      S);
}

void ControlFlow::findSteps() {
  for (Block &Each : Blocks) {
    for (const CFGElement &Element : *Each.Source) {
      const std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>();
      const Stmt *Node = Statement ? Statement->getStmt() : nullptr;
      if (Node && isInert(Node) && !endsStatement(Node))
        continue;
      Each.Steps.push_back(Element);
      if (Node)
        Elements.insert(Node);
    }
  }
}

/// Unlike LLVM's, it keeps the arms of a branch in the order of the source.
std::vector<unsigned> ControlFlow::reversePostOrder() const {
  std::vector<unsigned> Order;
  llvm::BitVector Seen(size());
  SmallVector<std::pair<const CFGBlock *, unsigned>> Path;
  const auto Enter = [&](const CFGBlock *Next) {
    if (!Next || Seen[Next->getBlockID()])
      return;
    Seen.set(Next->getBlockID());
    Path.emplace_back(Next, Next->succ_size());
  };
  for (Enter(&Graph->getEntry()); !Path.empty();) {
    auto &[Last, Left] = Path.back();
    if (Left > 0)
      Enter(Last->succ_begin()[--Left]);
    else
      Order.push_back(Path.pop_back_val().first->getBlockID());
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

/// A loop is what reaches a back edge without going further up than its head.
/// That also nests the cycles that a goto enters in the middle.
void ControlFlow::findLoops() {
  const std::vector<unsigned> Order = reversePostOrder();
  std::vector<unsigned> Rank(size(), None);
  for (const auto &[Index, Id] : llvm::enumerate(Order))
    Rank[Id] = Index;

  for (const unsigned Head : llvm::reverse(Order)) {
    SmallVector<unsigned> Work;
    const auto AddPredecessors = [&](unsigned Id) {
      for (const CFGBlock *From : Blocks[Id].Source->preds())
        if (From && Rank[From->getBlockID()] != None &&
            Rank[From->getBlockID()] >= Rank[Head])
          Work.push_back(From->getBlockID());
    };
    AddPredecessors(Head);
    Blocks[Head].IsHead = !Work.empty();
    while (!Work.empty()) {
      unsigned Id = Work.pop_back_val();
      while (Blocks[Id].Parent != None)
        Id = Blocks[Id].Parent;
      if (Id == Head)
        continue;
      Blocks[Id].Parent = Head;
      AddPredecessors(Id);
    }
  }
  for (const unsigned Id : Order)
    (Blocks[Id].Parent == None ? Outermost : Blocks[Blocks[Id].Parent].Body)
        .push_back(Id);
}

/// Whether some path from the dominator of \p Id leaves that out, and begins
/// another trip of a loop around it.
bool ControlFlow::mayBeSkippedInTrip(unsigned Id) const {
  if (Blocks[Id].Parent == None)
    return false;
  llvm::SmallSetVector<unsigned, 16> Work;
  Work.insert(Blocks[Id].Dominator);
  for (size_t At = 0; At < Work.size(); ++At) {
    for (const CFGBlock *To : Blocks[Work[At]].Source->succs()) {
      const unsigned Next = To ? To->getBlockID() : Id;
      if (Next == Id)
        continue;
      if (Blocks[Next].IsHead && contains(Next, Id))
        return true;
      Work.insert(Next);
    }
  }
  return false;
}

void ControlFlow::findDominators() {
  // Most helpers are a single block between the entry and the exit.
  if (size() <= 3 && llvm::none_of(Blocks, std::mem_fn(&Block::IsHead)))
    return;
  CFGDomTree Forward(Graph.get());
  const CFGPostDomTree Backward(Graph.get());
  for (Block &Each : Blocks) {
    const DomTreeNode *Node = Forward.getBase().getNode(Each.Source);
    if (!Node || !Node->getIDom())
      continue;
    const CFGBlock *Above = Node->getIDom()->getBlock();
    Each.Dominator = Above->getBlockID();
    Each.AlwaysFollows = Backward.dominates(Each.Source, Above) &&
                         !mayBeSkippedInTrip(Each.Source->getBlockID());
  }
}

bool ControlFlow::contains(unsigned Head, unsigned Id) const {
  while (Id != Head && Id != None)
    Id = Blocks[Id].Parent;
  return Id == Head;
}

static const Expr *conditionOf(const Stmt *S) {
  return llvm::TypeSwitch<const Stmt *, const Expr *>(S)
      .Case<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt>(
          [](const auto *Branch) { return Branch->getCond(); })
      .Default(nullptr);
}

void ControlFlow::findStatements(const Stmt *Body) {
  // The statements inside an expression end nothing of that expression's.
  walk(Body, [&](const Stmt *S) {
    if (isa<Expr>(S))
      return false;
    Ends.insert(S);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      Ends.insert_range(Declarations->decls());
    if (isa<DeclStmt, ReturnStmt, AsmStmt>(S))
      return false;
    for (const Stmt *Child : S->children()) {
      const auto *E = dyn_cast_or_null<Expr>(Child);
      if (!E || E == conditionOf(S))
        continue;
      if (const auto *Full = dyn_cast<FullExpr>(E))
        E = Full->getSubExpr();
      Ends.insert(E->IgnoreParens());
    }
    return true;
  });
}

} // namespace tl_atomic

//===- CallGraph.cpp - Who calls whom, from the user's code down ----------===//

#include "analysis/calls/CallGraph.h"
#include "analysis/Layout.h"
#include "analysis/Walk.h"
#include "analysis/calls/Barriers.h"
#include "model/PtxDefect.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

CallGraph::CallGraph(const Vocabulary &Words, bool WithBarriers)
    : Words(Words), WithBarriers(WithBarriers) {
  addUserFunctions();
  // Scanning appends the callees that it meets.
  size_t Next = 0;
  while (Next < Nodes.size())
    scan(Nodes[Next++]);
  addPatterns();
  for (size_t Pattern = 0; Pattern < Patterns.size();)
    scan(Patterns[Pattern++]);
  while (Next < Nodes.size())
    scan(Nodes[Next++]);
  propagate();
}

const CallGraph::Node *CallGraph::find(const FunctionDecl *Function) const {
  return ByFunction.lookup(Function->getCanonicalDecl());
}

CallGraph::Node &CallGraph::add(const FunctionDecl *Function) {
  Node *&Known = ByFunction[Function->getCanonicalDecl()];
  if (!Known) {
    Known = &(Function->isDependentContext() ? Patterns : Nodes).emplace_back();
    const FunctionDecl *Definition = Function->getDefinition();
    Known->Function = Definition ? Definition : Function;
    Known->IsUserCode = Words.isUserCode(Function);
  }
  return *Known;
}

void CallGraph::addUserFunctions() {
  for (const Decl *D : Words.userDecls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->isThisDeclarationADefinition() &&
        !Function->isImplicit() && !Function->isDependentContext() &&
        Words.isUserCode(Function))
      add(Function);
  for (const Node &Each : Nodes) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Each.Function);
    for (SmallVector<const CXXMethodDecl *> Work(Method ? 1 : 0, Method);
         !Work.empty();) {
      for (const CXXMethodDecl *Base :
           Work.pop_back_val()->overridden_methods()) {
        Overriders[Base->getCanonicalDecl()].push_back(Method);
        Work.push_back(Base);
      }
    }
  }
}

void CallGraph::addPatterns() {
  llvm::DenseSet<const FunctionDecl *> Instantiated;
  for (const Node &Each : Nodes)
    if (Each.IsUserCode)
      Instantiated.insert(Each.Function->getTemplateInstantiationPattern());
  for (const Decl *D : Words.userDecls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->doesThisDeclarationHaveABody() &&
        Function->isDependentContext() && !Function->isInvalidDecl() &&
        !Function->getParentFunctionOrMethod() && !isHostOnly(Function) &&
        !Instantiated.contains(Function) && Words.isUserCode(Function))
      add(Function);
}

void CallGraph::scanCall(Node &Caller, const Expr *Call,
                         const FunctionDecl *Callee) {
  if (findFunction(simpleName(Callee)) || Words.api(Callee))
    Caller.NamedCalls.push_back(Call);
  if (Callee->isDependentContext())
    return;
  const auto Link = [&](Node &Target) {
    if (!Caller.Function->isDependentContext())
      Target.Callers.push_back({&Caller, Call});
    Caller.Callees.push_back(&Target);
  };
  Link(add(Callee));
  for (const FunctionDecl *Other :
       Overriders.lookup(Callee->getCanonicalDecl()))
    Link(add(Other));
}

/// Whether \p S is such as "p[i] += x" or "++*p".
static bool updatesThroughPointer(const Stmt *S) {
  const Expr *Target = nullptr;
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(S))
    Target = Compound->getLHS();
  else if (const auto *Step = dyn_cast<UnaryOperator>(S);
           Step && Step->isIncrementDecrementOp())
    Target = Step->getSubExpr();
  return Target && isa<ArraySubscriptExpr, UnaryOperator, CXXOperatorCallExpr>(
                       Target->IgnoreParens());
}

static bool isFunctor(const CallGraph::Node &Each) {
  return Each.IsUserCode && Each.Function->getOverloadedOperator() == OO_Call;
}

void CallGraph::scanStatement(Node &Caller, const Stmt *S) {
  const auto Destroys = [&](const Expr *Made, QualType Type) {
    forEachDestructor(Type, [&](const CXXDestructorDecl *Destructor, auto) {
      scanCall(Caller, Made, Destructor);
    });
  };
  Caller.RunsFunctor |= isFunctor(Caller) && updatesThroughPointer(S);
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    Called = Call->getCallee()->IgnoreParenImpCasts();
    if (encodesTensorMap(Call))
      Caller.IsRelevant = HasTensorMaps = true;
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      scanCall(Caller, Call, Callee);
    else if (Call->containsErrors())
      Caller.NamedCalls.push_back(Call);
    for (const Expr *Argument : Call->arguments())
      if (const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreImpCasts()))
        if (const auto *Kernel = dyn_cast<FunctionDecl>(Name->getDecl());
            Kernel && isKernel(Kernel) && !Kernel->isDependentContext())
          add(Kernel).PassedIn.push_back(Call);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    scanCall(Caller, Construct, Construct->getConstructor());
  } else if (const auto *Base = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
    scanCall(Caller, Base, Base->getConstructor());
  } else if (const auto *Failed = dyn_cast<RecoveryExpr>(S)) {
    Caller.NamedCalls.push_back(Failed);
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    // Libraries launch their kernels through pointers.
    const auto *Kernel = dyn_cast<FunctionDecl>(Name->getDecl());
    if (Kernel && Name != Called && isKernel(Kernel) &&
        !Words.isUserCode(Kernel))
      scanCall(Caller, Name, Kernel);
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    Caller.HasAsm = true;

    const std::string Text = Asm->getAsmString();
    Caller.Synchronises |= otherSynchronisation(Text) != Scope::Thread ||
                           StringRef(Text).contains(".sync");
    for (const PtxInstruction &I : readPtx(Text))
      Caller.IsRelevant |= WithBarriers || I.Code != Opcode::Barrier ||
                           !assembles(I, Words.target());
  } else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(S)) {
    Destroys(Bound, Bound->getType());
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->getInit() && Variable->hasLocalStorage())
        Destroys(Variable->getInit(), Variable->getType());
  }
}

void CallGraph::scan(Node &Caller) {
  const FunctionDecl *Function = Caller.Function;
  Caller.IsRelevant = isFence(Function) || missingPtxArch(Function) ||
                      (WithBarriers && barrierScope(Function)) ||
                      Words.primitive(Function);
  const bool Meets =
      !Caller.IsUserCode && (barrierScope(Function) || convergesWarp(Function));
  Caller.Synchronises = Meets || isSynchronisingObject(Function);
  if (Meets || (Caller.IsRelevant && !Words.primitive(Function)))
    return;
  // The libraries behind a primitive are trusted, but can fail to compile.
  if (Caller.IsRelevant && !Words.context().getDiagnostics().hasErrorOccurred())
    return;

  SmallVector<std::pair<const Stmt *, unsigned>> Work{{Function->getBody(), 1}};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Work.emplace_back(Initializer->getInit(), 1);
  while (!Work.empty()) {
    const auto [S, Level] = Work.pop_back_val();
    if (!S || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
      continue;
    ++Caller.Size;
    Caller.Nesting = std::max(Caller.Nesting, Level);
    const size_t First = Work.size();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      // Its body is a function of its own.
      if (const FunctionTemplateDecl *Generic =
              Lambda->getDependentCallOperator())
        for (const FunctionDecl *Instance : Generic->specializations())
          add(Instance);
      else
        add(Lambda->getCallOperator());
      for (const Expr *Capture : Lambda->capture_inits())
        Work.emplace_back(Capture, Level + 1);
    } else {
      scanStatement(Caller, S);
      forEachChild(S, [&, Below = Level + 1](const Stmt *Child) {
        Work.emplace_back(Child, Below);
      });
    }
    std::reverse(Work.begin() + First, Work.end());
  }
}

void CallGraph::spread(bool Node::*Fact, bool ToLaunches) {
  SmallVector<const Node *> Work;
  for (const Node &N : Nodes)
    if (N.*Fact)
      Work.push_back(&N);
  while (!Work.empty()) {
    const Node *Callee = Work.pop_back_val();
    if (isKernel(Callee->Function) && !ToLaunches)
      continue;
    for (const Edge &Call : Callee->Callers)
      if (!std::exchange(add(Call.From->Function).*Fact, true))
        Work.push_back(Call.From);
  }
}

void CallGraph::propagate() {
  // A launch tells a kernel nothing but the types of its tensor maps.
  spread(&Node::IsRelevant, HasTensorMaps);
  spread(&Node::Synchronises, false);
  for (Node &N : Nodes)
    N.RunsFunctor |= isFunctor(N) && N.IsRelevant;
  spread(&Node::RunsFunctor, false);

  for (Node &Pattern : Patterns)
    Pattern.IsRelevant |= llvm::any_of(
        Pattern.Callees, [](const Node *Callee) { return Callee->IsRelevant; });

  SmallVector<const Node *> Work;
  for (Node &N : Nodes) {
    N.IsEmitted = isKernel(N.Function);
    if (N.IsEmitted)
      Work.push_back(&N);
  }
  while (!Work.empty())
    for (Node *Callee : Work.pop_back_val()->Callees)
      if (!std::exchange(Callee->IsEmitted, true))
        Work.push_back(Callee);
}

std::vector<const CallGraph::Node *> CallGraph::roots() const {
  std::vector<const Node *> Roots;
  llvm::DenseSet<const Node *> Reached;
  const auto AddRoots = [&](auto Qualifies) {
    for (const Node &N : Nodes) {
      if (!N.IsUserCode || !N.IsRelevant || !N.Function->getBody() ||
          Reached.contains(&N) || !Qualifies(N))
        continue;
      Roots.push_back(&N);
      Reached.insert(&N);
      for (SmallVector<const Node *> Work{&N}; !Work.empty();)
        for (const Node *Callee : Work.pop_back_val()->Callees)
          if (Callee->IsRelevant && !isKernel(Callee->Function) &&
              Reached.insert(Callee).second)
            Work.push_back(Callee);
    }
  };
  AddRoots(
      [](const Node &N) { return isKernel(N.Function) || N.Callers.empty(); });
  // Which of its overriders a virtual call runs may not be known.
  for (const Node &N : Nodes)
    if (const auto *Method = dyn_cast<CXXMethodDecl>(N.Function);
        Method && Method->isVirtual())
      Reached.erase(&N);
  AddRoots([](const Node &N) {
    return isa<CXXMethodDecl>(N.Function) &&
           cast<CXXMethodDecl>(N.Function)->isVirtual();
  });
  // What is left is recursive, or called by a library's kernel.
  AddRoots([](const Node &N) {
    return llvm::none_of(N.Callers, [](Edge E) { return E.From->IsUserCode; });
  });
  AddRoots([](const Node &) { return true; });
  for (const Node &Pattern : Patterns)
    if (Pattern.IsRelevant)
      Roots.push_back(&Pattern);
  return Roots;
}

} // namespace tl_atomic

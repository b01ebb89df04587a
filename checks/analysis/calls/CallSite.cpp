//===- CallSite.cpp - A call as the user wrote it -------------------------===//

#include "analysis/calls/CallSite.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

const Expr *CallSite::orderArgument() const {
  if (!Shape || !Shape->takesOrder() || Args.size() <= Shape->operands() + 1)
    return nullptr;
  return Args[Shape->operands() + 1];
}

const Expr *asWritten(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit();
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    const auto *Conversion = dyn_cast<CXXMemberCallExpr>(E);
    if (Construct && Construct->getNumArgs() > 0 &&
        Construct->getParenOrBraceRange().isInvalid())
      E = Construct->getArg(0);
    else if (Conversion &&
             isa_and_nonnull<CXXConversionDecl>(Conversion->getMethodDecl()))
      E = Conversion->getImplicitObjectArgument();
  }
  return E;
}

static bool isUsed(const Stmt *S, const ParentMap &Parents) {
  const Stmt *Parent = Parents.getParent(S);
  if (!Parent)
    return true;
  if (const auto *Cast = dyn_cast<CastExpr>(Parent))
    return Cast->getCastKind() != CK_ToVoid;
  if (isa<ParenExpr, FullExpr, CXXBindTemporaryExpr>(Parent))
    return isUsed(Parent, Parents);
  if (const auto *Comma = dyn_cast<BinaryOperator>(Parent);
      Comma && Comma->isCommaOp())
    return Comma->getRHS() == S && isUsed(Parent, Parents);
  if (const auto *Block = dyn_cast<CompoundStmt>(Parent))
    return Block->body_back() == S &&
           isa_and_nonnull<StmtExpr>(Parents.getParent(Block));
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getCond() == S;
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getCond() == S;
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return While->getCond() == S;
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Do->getCond() == S;
  return !isa<SwitchCase, LabelStmt, AttributedStmt, CXXForRangeStmt>(Parent);
}

const ParentMap &CallSites::parents(const Stmt *Body) {
  std::unique_ptr<ParentMap> &Map = Parents[Body];
  if (!Map)
    Map = std::make_unique<ParentMap>(const_cast<Stmt *>(Body));
  return *Map;
}

static bool returnsNothing(const NamedDecl *D) {
  const FunctionDecl *Function = D->getUnderlyingDecl()->getAsFunction();
  return Function && Function->getReturnType()->isVoidType();
}

void CallSites::recognise(CallSite &Site) const {
  if (Site.Callee && !Site.Shape)
    Site.Shape = Words.api(Site.Callee);
  for (const NamedDecl *Candidate : Site.Candidates)
    if (!Site.Shape)
      Site.Shape = Words.api(Candidate);
  if (Site.Callee ? returnsNothing(Site.Callee)
                  : !Site.Candidates.empty() &&
                        llvm::all_of(Site.Candidates, returnsNothing))
    Site.IsResultUsed = false;
  if (!Site.Shape || Site.Args.empty())
    return;

  const QualType First = Site.Args.front()->getType();
  const auto *Array = Words.context().getAsArrayType(First);
  const QualType Pointee =
      Array ? Array->getElementType() : First->getPointeeType();
  Site.IsByReference = Pointee.isNull();
  Site.Destination = Site.IsByReference ? First : Pointee;
  if (Site.Shape->From == Family::AtomicRef) {
    const std::optional<AtomicClass> Class = atomicClass(Site.Destination);
    Site.Destination = Class ? Class->Value : QualType();
    if (Class)
      Site.Shape->Visibility = Class->Visibility;
  }
  if (const auto *Call = dyn_cast_or_null<CallExpr>(Site.Node);
      Call && Site.Callee && Site.Shape->From == Family::NvAtomic)
    if (const std::optional<uint64_t> Number = constantOf(
            nvControls(Call, *Site.Shape).Visibility, Words.context()))
      Site.Shape->Visibility = toNvScope(*Number).value_or(Scope::System);
  if (const unsigned Last = Site.Shape->operands();
      Last > 0 && Last < Site.Args.size())
    Site.Operand = Site.Args[Last]->getType();
}

CallSite &CallSites::makeEmpty(const FunctionDecl *Function) {
  CallSite &Site = Sites.emplace_back();
  Site.Function = Function;
  return Site;
}

CallSite &CallSites::make(const FunctionDecl *Function, const CallParts &Parts,
                          const Stmt *Body) {
  CallSite &Site = makeEmpty(Function);
  Site.Node = Parts.Node;
  Site.Loc = nameLoc(Parts.Callee);
  Site.CalleeRange = Parts.Callee->getSourceRange();
  if (!isa<CXXOperatorCallExpr>(Parts.Node))
    Site.RightParen = Parts.Node->getEndLoc();
  Site.IsResultUsed = !Body || isUsed(Parts.Node, parents(Body));

  const ASTContext &Context = Words.context();
  const auto *Named =
      dyn_cast_or_null<FunctionDecl>(Parts.Callee->getReferencedDeclOfCallee());
  if (Named) {
    Site.Name = Named->getNameAsString();
    if (isa<RecoveryExpr>(Parts.Node))
      Site.Candidates.push_back(Named);
    else
      Site.Callee = Named;
  } else if (const auto *Overloads = dyn_cast<OverloadExpr>(Parts.Callee)) {
    Site.Name = Overloads->getName().getAsString();
    llvm::append_range(Site.Candidates, Overloads->decls());
  } else {
    const SourceManager &SM = Context.getSourceManager();
    SmallString<32> Buffer;
    Site.Name = Lexer::getSpelling(SM.getSpellingLoc(Site.Loc), Buffer, SM,
                                   Context.getLangOpts());
  }

  if (Parts.Object) {
    const Expr *Object = Parts.Object->IgnoreImplicit();
    const QualType Type = Object->getType();
    if (atomicClass(Type->isPointerType() ? Type->getPointeeType() : Type)) {
      Site.Shape = findAtomicMember(Site.Name);
      Site.Args.push_back(Object);
    }
  }
  for (const Expr *Arg : Parts.Args)
    if (!isa<CXXDefaultArgExpr>(Arg))
      Site.Args.push_back(asWritten(Arg));
  recognise(Site);
  return Site;
}

const CallSite &CallSites::get(const FunctionDecl *Function, const Stmt *Node) {
  const CallSite *&Known = ByNode[{Function, Node}];
  if (Known)
    return *Known;
  if (const std::optional<CallParts> Parts = callParts(Node))
    return *(Known = &make(Function, *Parts, Function->getBody()));

  CallSite &Site = makeEmpty(Function);
  Site.Node = Node;
  Site.Loc = Node->getBeginLoc();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
    Site.Callee = Construct->getConstructor();
    Site.Name = Site.Callee->getNameAsString();
  }
  return *(Known = &Site);
}

} // namespace tl_atomic

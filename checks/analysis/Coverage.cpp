//===- Coverage.cpp - Which atomics were judged ---------------------------===//

#include "analysis/Coverage.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

static bool isDependentAtomic(QualType Type) {
  const auto *Instance = Type.getNonReferenceType()
                             ->getPointeeOrArrayElementType()
                             ->getAs<TemplateSpecializationType>();
  const TemplateDecl *Template =
      Instance ? Instance->getTemplateName().getAsTemplateDecl() : nullptr;
  return Template && outermostNamespace(Template) == "cuda" &&
         simpleName(Template).starts_with("atomic");
}

/// The name of the function that \p Callee, resolved or not, refers to.
static std::string calledName(const Expr *Callee) {
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    return Overloads->getName().getAsString();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    return Member->getMember().getAsString();
  return simpleName(
             dyn_cast_or_null<NamedDecl>(Callee->getReferencedDeclOfCallee()))
      .str();
}

/// Where \p S is an atomic; invalid if it is none.
static SourceLocation siteOf(const Stmt *S, const Vocabulary &Words) {
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(S))
    return hasAtomicPtx(Asm->getAsmString()) ? Asm->getAsmLoc()
                                             : SourceLocation();
  const std::optional<CallParts> Parts = callParts(S);
  if (!Parts)
    return {};
  const Expr *Callee = Parts->Callee;
  const auto IsApi = [&](const NamedDecl *D) { return D && Words.api(D); };
  const std::string Name = calledName(Callee);
  bool IsAtomic = false;
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    IsAtomic = llvm::any_of(Overloads->decls(), IsApi) || findFunction(Name);
  else if (isa<CXXDependentScopeMemberExpr>(Callee))
    IsAtomic = Parts->Object && findAtomicMember(Name) &&
               isDependentAtomic(Parts->Object->getType());
  else
    IsAtomic =
        IsApi(dyn_cast_or_null<NamedDecl>(Callee->getReferencedDeclOfCallee()));
  return IsAtomic ? nameLoc(Callee) : SourceLocation();
}

/// Where \p S is an atomic that the model has no table for.
static SourceLocation unknownSiteOf(const Stmt *S) {
  const auto *Asm = dyn_cast<GCCAsmStmt>(S);
  return Asm && StringRef(Asm->getAsmString()).contains("multimem.") &&
                 !hasAtomicPtx(Asm->getAsmString())
             ? Asm->getAsmLoc()
             : SourceLocation();
}

namespace {

class Ledger {
public:
  explicit Ledger(const Vocabulary &Words) : Words(Words) {}

  void set(SourceLocation Site, SiteState State) {
    if (Words.isUserCode(Site))
      States[Words.context().getSourceManager().getFileLoc(Site)] = State;
  }
  /// For the sites of \p Root, and unless \p IsPattern not those of its
  /// lambdas, which are functions of their own.
  void setAll(const Stmt *Root, SiteState State, bool IsPattern = false) {
    walk(Root, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      if (State != SiteState::Judged || !E || !E->containsErrors())
        set(siteOf(S, Words), State);
      if (State == SiteState::Judged)
        set(unknownSiteOf(S), SiteState::UnknownApi);
      return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S) &&
             (IsPattern || !isa<LambdaExpr>(S));
    });
  }
  void setAll(const FunctionDecl *Function, SiteState State,
              bool IsPattern = false) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        setAll(Initializer->getInit(), State, IsPattern);
    setAll(Function->getBody(), State, IsPattern);
  }
  void setLost(TokenLog::Span Tokens);
  auto take() { return States.takeVector(); }

private:
  const Vocabulary &Words;
  llvm::MapVector<SourceLocation, SiteState,
                  llvm::DenseMap<SourceLocation, unsigned>,
                  std::vector<std::pair<SourceLocation, SiteState>>>
      States;
};

} // namespace

void Ledger::setLost(TokenLog::Span Tokens) {
  for (const TokenLog::Entry &T : Tokens) {
    if (T.Kind == tok::identifier && namesAtomic(T.Text))
      set(T.Loc, SiteState::Error);
    if (T.Kind != tok::kw_asm)
      continue;
    std::string Text;
    for (const TokenLog::Entry *Next = &T;
         Next != Tokens.end() && Next->Kind != tok::colon &&
         Next->Kind != tok::semi;
         ++Next)
      Text += Next->Text.trim('"');
    if (hasAtomicPtx(Text))
      set(T.Loc, SiteState::Error);
  }
}

std::vector<std::pair<SourceLocation, SiteState>>
accountForSites(const UnitContext &Unit, const CallGraph &Graph,
                const Summaries &Store, ArrayRef<AtomicCall> Failures,
                const llvm::DenseSet<const Stmt *> &JudgedInPatterns,
                const Damage &Harm) {
  const Vocabulary &Words = Store.words();
  // Each step overrides those before it.
  Ledger Sites(Words);
  for (const Decl *D : Words.userDecls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->doesThisDeclarationHaveABody() &&
        Function->isDependentContext() && Words.isUserCode(Function))
      Sites.setAll(Function, SiteState::NoInstantiation, /*IsPattern=*/true);
  for (const Stmt *Judged : JudgedInPatterns)
    Sites.set(siteOf(Judged, Words), SiteState::Judged);
  // A call that does not compile can take others with it, until it is fixed.
  for (const CompileError &Error : Unit.Errors)
    for (const FunctionDecl *Function : Error.Instantiating)
      if (const FunctionDecl *Pattern =
              Function->getTemplateInstantiationPattern();
          Pattern && !Function->getBody() && Words.isUserCode(Pattern))
        Sites.setAll(Pattern, SiteState::Error, /*IsPattern=*/true);
  for (const CallGraph::Node &Node : Graph.nodes()) {
    if (!Node.IsUserCode)
      continue;
    for (const Expr *Call : Node.NamedCalls)
      if (Call->containsErrors())
        Sites.set(siteOf(Call, Words), SiteState::Error);
    if (Node.IsRelevant || Node.HasAsm || !Node.NamedCalls.empty())
      Sites.setAll(Node.Function, SiteState::Judged);
  }
  for (const TokenLog::Span Tokens : Harm.Lost)
    Sites.setLost(Tokens);
  for (const AtomicCall &Call : Failures)
    Sites.set(Call.Site->Loc, SiteState::Judged);
  llvm::SetVector<const CallGraph::Node *> Unseen;
  for (const FunctionDecl *Function : Store.refused())
    if (!Function->isDependentContext())
      Unseen.insert(Graph.find(Function));
  for (size_t Next = 0; Next < Unseen.size(); ++Next) {
    Unseen.insert_range(Unseen[Next]->Callees);
    if (Unseen[Next]->IsUserCode)
      Sites.setAll(Unseen[Next]->Function, SiteState::DepthLimit);
  }
  for (const SourceLocation Site : Unit.CompilerSpecificSites)
    Sites.set(Site, SiteState::CompilerSpecific);
  return Sites.take();
}

} // namespace tl_atomic

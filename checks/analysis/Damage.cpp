//===- Damage.cpp - What errors have kept from the analysis ---------------===//
//
// Clang goes on after most errors, with the AST whole. After the others it has
// put a RecoveryExpr in, marked a declaration invalid, or dropped a statement
// or an instantiation's body. This looks for those, whatever the error was.
//
//===----------------------------------------------------------------------===//

#include "analysis/Damage.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace tl_atomic {

using Span = TokenLog::Span;
using Names = llvm::DenseSet<StringRef>;

static bool mentions(Span Tokens, const Names &Wanted) {
  return llvm::any_of(Tokens, [&](const TokenLog::Entry &T) {
    return Wanted.contains(T.Text);
  });
}

static bool hasDeviceAttribute(Span Tokens) {
  for (size_t I = 2; I < Tokens.size(); ++I)
    if ((Tokens[I].Text == "device" || Tokens[I].Text == "global") &&
        Tokens[I - 1].Kind == tok::l_paren &&
        Tokens[I - 2].Kind == tok::l_paren)
      return true;
  return false;
}

namespace {

class Assessor {
public:
  Assessor(const UnitContext &Unit, const CallGraph &Graph,
           const Vocabulary &Words)
      : Unit(Unit), Graph(Graph), Words(Words),
        SM(Words.context().getSourceManager()) {}

  Damage run(const llvm::DenseSet<const CompileError *> &Explained);

private:
  Span tokens(SourceRange Range) const { return Unit.Tokens.in(Range, SM); }
  bool holds(SourceRange Range, SourceLocation Loc) const {
    return Range.isValid() && Loc.isValid() &&
           SM.isPointWithin(Loc, Range.getBegin(), Range.getEnd());
  }
  bool isDeviceCode(const FunctionDecl *Function) const;
  bool isUsed(const FunctionDecl *Function) const;
  void findLaunchers();
  SmallVector<Span> lostIn(const FunctionDecl *Function) const;
  void findDropped(const CompoundStmt *Block, const FunctionDecl *Function,
                   SmallVector<Span> &Lost) const;
  void assess(const FunctionDecl *Function);
  void assessDeclaration(const CompileError &Error);
  void lose(Span Tokens);

  const UnitContext &Unit;
  const CallGraph &Graph;
  const Vocabulary &Words;
  const SourceManager &SM;
  Damage Result;
  /// The templates and libraries through which host code makes device code.
  Names Launchers{"cub", "thrust", "cutlass"};
  /// What broken declarations outside functions were to declare.
  Names Invalid;
  /// For each function, where its errors are: those that findings do not
  /// explain, and those that they do.
  llvm::MapVector<const FunctionDecl *, SmallVector<SourceLocation, 1>> Broken;
  llvm::DenseMap<const FunctionDecl *, SmallVector<SourceLocation, 1>> Reported;
};

} // namespace

bool Assessor::isDeviceCode(const FunctionDecl *Function) const {
  if (const CallGraph::Node *Node = Graph.find(Function);
      Node && Node->IsEmitted)
    return true;
  // A lambda is what the function around it is.
  for (const DeclContext *DC = Function; DC; DC = DC->getLexicalParent())
    if (const auto *Each = dyn_cast<FunctionDecl>(DC);
        Each &&
        (isKernel(Each) ||
         (Words.isUserCode(Each) &&
          llvm::any_of(Each->specific_attrs<CUDADeviceAttr>(),
                       [](const Attr *A) { return !A->isImplicit(); }))))
      return true;
  return false;
}

/// nvcc makes no code of a template that nothing names.
bool Assessor::isUsed(const FunctionDecl *Function) const {
  const StringRef Name = simpleName(Function);
  return !Function->isTemplated() || Name.empty() ||
         !Words.isUserCode(Function) ||
         llvm::count_if(Unit.Tokens.all(), [&](const TokenLog::Entry &T) {
           return T.Text == Name;
         }) > 1;
}

void Assessor::findLaunchers() {
  SmallVector<std::pair<StringRef, Span>> Templates;
  for (const Decl *D : Words.userDecls()) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function || !Function->isTemplated())
      continue;
    const Span Tokens = tokens(Function->getSourceRange());
    if (isKernel(Function))
      Launchers.insert(simpleName(Function));
    else if (!isDeviceCode(Function))
      // An operator or a constructor is reached through its class.
      for (const DeclContext *DC = Function; !DC->isFileContext();
           DC = DC->getParent())
        Templates.emplace_back(simpleName(dyn_cast<NamedDecl>(DC)), Tokens);
  }
  for (size_t Before = 0;
       std::exchange(Before, Launchers.size()) != Launchers.size();)
    for (const auto &[Name, Tokens] : Templates)
      if (!Name.empty() && !Launchers.contains(Name) &&
          (mentions(Tokens, Launchers) || hasDeviceAttribute(Tokens)))
        Launchers.insert(Name);
}

/// The parser leaves out a statement that it cannot make sense of.
void Assessor::findDropped(const CompoundStmt *Block,
                           const FunctionDecl *Function,
                           SmallVector<Span> &Lost) const {
  for (const SourceLocation Loc : Broken.lookup(Function)) {
    if (!holds(Block->getSourceRange(), Loc))
      continue;
    SourceRange Gap = Block->getSourceRange();
    const Stmt *const *After = llvm::find_if(Block->body(), [&](const Stmt *S) {
      return S->getEndLoc().isValid() &&
             !SM.isBeforeInTranslationUnit(S->getEndLoc(), Loc);
    });
    if (After != Block->body_end() && holds((*After)->getSourceRange(), Loc))
      continue;
    if (After != Block->body_end())
      Gap.setEnd((*After)->getBeginLoc());
    if (After != Block->body_begin())
      Gap.setBegin(After[-1]->getEndLoc());
    if (const Span Tokens = tokens(Gap); Tokens.size() > 2)
      Lost.push_back(Tokens.drop_front().drop_back());
    else if (!Words.isUserCode(Function))
      Lost.emplace_back();
  }
}

SmallVector<Span> Assessor::lostIn(const FunctionDecl *Function) const {
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const Stmt *Body = Function->getBody();
  if (Function->isInvalidDecl() || (!Body && Broken.contains(Function))) {
    if (Reported.contains(Function) && !Broken.contains(Function))
      return {};
    return {tokens((Pattern ? Pattern : Function)->getSourceRange())};
  }
  SmallVector<Span> Lost;
  walk(Body, [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S); E && E->containsErrors()) {
      if (llvm::none_of(Reported.lookup(Function),
                        [&](SourceLocation Loc) {
                          return holds(E->getSourceRange(), Loc);
                        }) &&
          (Broken.contains(Function) || !Reported.contains(Function)))
        Lost.push_back(tokens(E->getSourceRange()));
      return false;
    }
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      findDropped(Block, Function, Lost);
    // All that follows may mean something else without this name.
    if (const auto *Declarations = dyn_cast<DeclStmt>(S);
        Declarations && Broken.contains(Function))
      for (const Decl *D : Declarations->decls())
        if (D->isInvalidDecl() && !isa<StaticAssertDecl, UsingDecl>(D))
          Lost.push_back(
              tokens({S->getBeginLoc(),
                      isa<TypeDecl>(D) ? Body->getEndLoc() : S->getEndLoc()}));
    // This stands in for a broken branch.
    if (const auto *If = dyn_cast<IfStmt>(S); If && Broken.contains(Function))
      for (const Stmt *Branch : {If->getThen(), If->getElse()})
        if (isa_and_nonnull<NullStmt>(Branch) && !If->isConstexpr() &&
            llvm::none_of(tokens(Branch->getSourceRange()),
                          [](const auto &T) { return T.Kind == tok::semi; }))
          Lost.push_back(tokens(If->getSourceRange()));
    return !isa<LambdaExpr>(S);
  });
  return Lost;
}

void Assessor::lose(Span Tokens) {
  Result.Lost.push_back(Tokens);
  Result.LosesDeviceCode |=
      mentions(Tokens, Launchers) || hasDeviceAttribute(Tokens);
}

void Assessor::assess(const FunctionDecl *Function) {
  const SmallVector<Span> Lost = lostIn(Function);
  if (Lost.empty())
    return;
  if (!isUsed(Function))
    return llvm::append_range(Result.Lost, Lost);
  Result.LosesDeviceCode |= isDeviceCode(Function) ||
                            Launchers.contains(outermostNamespace(Function));
  for (const Span Tokens : Lost)
    lose(Tokens);
}

/// For an error in the user's code that is in no function.
void Assessor::assessDeclaration(const CompileError &Error) {
  const Decl *Innermost = nullptr;
  for (const Decl *D : Words.userDecls())
    if (!isa<NamespaceDecl, LinkageSpecDecl>(D) && !D->isImplicit() &&
        holds(D->getSourceRange(), Error.Loc) &&
        (!Innermost || !Innermost->isInvalidDecl() || D->isInvalidDecl()))
      Innermost = D;
  if (Innermost && (isa<FunctionDecl>(Innermost) ||
                    (!Innermost->isInvalidDecl() && !isa<TagDecl>(Innermost))))
    return;

  // Clang takes a type that it could not make for int.
  if (const auto *Named = dyn_cast_or_null<NamedDecl>(Innermost);
      Named && Named->isInvalidDecl() && !simpleName(Named).empty())
    Invalid.insert(Named->getName());

  // It skips to the end of a broken declaration, over any body that it has.
  const Span All = Unit.Tokens.all();
  const auto Ends = [](const TokenLog::Entry &T) {
    return llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, T.Kind);
  };
  const Span Here = tokens(Error.Loc);
  if (Here.data() == nullptr)
    return;
  const TokenLog::Entry *Begin = Here.begin(), *End = Begin;
  while (Begin != All.begin() && !Ends(Begin[-1]))
    --Begin;
  for (int Depth = 0; End != All.end(); ++End) {
    Depth += (End->Kind == tok::l_brace) - (End->Kind == tok::r_brace);
    if (Depth <= 0 && Ends(*End))
      break;
  }
  lose({Begin, End});
}

Damage Assessor::run(const llvm::DenseSet<const CompileError *> &Explained) {
  for (const CompileError &Error : Unit.Errors) {
    SmallVector<const FunctionDecl *> Functions{ArrayRef(Error.Instantiating)};
    // An error in a lambda can take the function around it along.
    for (const DeclContext *DC = Error.Function; DC;
         DC = DC->getLexicalParent())
      if (const auto *Function = dyn_cast<FunctionDecl>(DC))
        Functions.push_back(Function);
    for (const FunctionDecl *Function : Functions)
      (Explained.contains(&Error) ? Reported[Function] : Broken[Function])
          .push_back(Error.Loc);
  }
  findLaunchers();
  for (const CompileError &Error : Unit.Errors)
    if (!Error.Function && !Explained.contains(&Error) &&
        Words.isUserCode(Error.Loc))
      assessDeclaration(Error);

  llvm::SetVector<const FunctionDecl *> Functions;
  Functions.insert_range(llvm::make_first_range(Broken));
  for (const CallGraph::Node &Node : Graph.nodes())
    if (Node.IsUserCode || Node.IsEmitted)
      Functions.insert(Node.Function);
  for (const Decl *D : Words.userDecls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && !Function->isImplicit() &&
        (Function->doesThisDeclarationHaveABody() || Function->isInvalidDecl()))
      Functions.insert(Function);
  for (const FunctionDecl *Function : Functions) {
    assess(Function);
    if (Invalid.empty() || Function->isTemplateInstantiation())
      continue;
    if (const Span Tokens = tokens(Function->getSourceRange());
        mentions(Tokens, Invalid))
      Result.LosesDeviceCode |=
          isDeviceCode(Function) || mentions(Tokens, Launchers);
  }
  return std::move(Result);
}

Damage assessDamage(const UnitContext &Unit,
                    const llvm::DenseSet<const CompileError *> &Explained,
                    const CallGraph &Graph, const Vocabulary &Words) {
  if (Explained.size() == Unit.Errors.size())
    return {};
  return Assessor(Unit, Graph, Words).run(Explained);
}

} // namespace tl_atomic

//===- Meaning.cpp - What code means, apart from its spelling -------------===//

#include "analysis/Meaning.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using llvm::hash_code;
using llvm::hash_combine;

namespace tl_atomic {

namespace {

class Hasher {
public:
  Hasher(CallSites &Sites, const Vocabulary &Words,
         const llvm::DenseSet<const Stmt *> &Faulty)
      : Sites(Sites), Words(Words), SM(Words.context().getSourceManager()),
        Faulty(Faulty) {}

  /// Unless \p InDetail, only the whole of \p Body gets a hash.
  void add(const NamedDecl *Owner, const Stmt *Body, bool InDetail);
  Meanings take() { return std::move(Result); }

private:
  using Children = SmallVectorImpl<const Stmt *>;

  hash_code hashType(QualType Type, unsigned Depth = 2);
  hash_code hashName(const NamedDecl *D, unsigned Depth = 2);
  hash_code hashArguments(ArrayRef<TemplateArgument> Arguments, unsigned Depth);
  hash_code hashOwn(const Stmt *S);
  std::optional<hash_code> hashAtomic(const FunctionDecl *Function,
                                      const Stmt *S, Children &Kids);
  hash_code hashValue(const CallSite &Site, const Expr *Value, Element Cell,
                      Children &Kids);
  /// __LINE__ and a stringified argument change with any edit.
  bool isComputedToken(SourceLocation Loc) const {
    return Loc.isMacroID() &&
           SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc));
  }

  CallSites &Sites;
  const Vocabulary &Words;
  const SourceManager &SM;
  const llvm::DenseSet<const Stmt *> &Faulty;
  llvm::DenseMap<std::pair<const void *, unsigned>, hash_code> Known;
  Meanings Result;
};

} // namespace

hash_code Hasher::hashArguments(ArrayRef<TemplateArgument> Arguments,
                                unsigned Depth) {
  hash_code Hash(0);
  for (const TemplateArgument &Each : Arguments) {
    if (Each.getKind() == TemplateArgument::Type)
      Hash = hash_combine(Hash, hashType(Each.getAsType(), Depth));
    else if (Each.getKind() == TemplateArgument::Integral)
      Hash = hash_combine(Hash, Each.getAsIntegral());
    else if (Each.getKind() == TemplateArgument::Pack)
      Hash = hash_combine(Hash, hashArguments(Each.pack_elements(), Depth));
  }
  return Hash;
}

/// Template arguments count down to \p Depth: CUTLASS's have no end.
hash_code Hasher::hashName(const NamedDecl *D, unsigned Depth) {
  if (const auto Found = Known.find({D, Depth}); Found != Known.end())
    return Found->second;
  const bool IsLocal = D->getParentFunctionOrMethod() != nullptr;
  hash_code Hash = hash_combine(
      IsLocal && isComputedToken(D->getLocation()) ? "" : simpleName(D),
      D->getDeclName().getCXXOverloadedOperator());
  const DeclContext *Scope = D->getDeclContext();
  if (const auto *Outer = dyn_cast<NamedDecl>(Scope); Outer && !isa<VarDecl>(D))
    Hash = hash_combine(Hash, hashName(Outer, Depth));
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D);
      Class && Depth > 0)
    Hash = hash_combine(
        Hash, hashArguments(Class->getTemplateArgs().asArray(), Depth - 1));
  if (const auto *Function = dyn_cast<FunctionDecl>(D); Function && Depth > 0) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      Hash = hash_combine(Hash, hashType(Parameter->getType(), Depth - 1));
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      Hash = hash_combine(Hash, hashArguments(Arguments->asArray(), Depth - 1));
  }
  return Known[{D, Depth}] = Hash;
}

hash_code Hasher::hashType(QualType Type, unsigned Depth) {
  if (Type.isNull())
    return 0;
  Type = Type.getCanonicalType();
  const hash_code Own =
      hash_combine(Type->getTypeClass(), Type.getCVRQualifiers());
  if (const auto *Builtin = dyn_cast<BuiltinType>(Type))
    return hash_combine(Own, Builtin->getKind());
  if (const TagDecl *Tag = Type->getAsTagDecl())
    return hash_combine(Own, hashName(Tag, Depth));
  if (const auto *Array = dyn_cast<ArrayType>(Type))
    return hash_combine(Own, hashType(Array->getElementType(), Depth));
  return hash_combine(Own, hashType(Type->getPointeeType(), Depth));
}

/// What \p S is, without its children.
hash_code Hasher::hashOwn(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const hash_code Kind =
      hash_combine(S->getStmtClass(), hashType(E ? E->getType() : QualType()));
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return hash_combine(Kind, hashName(Name->getDecl()));
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return hash_combine(Kind, hashName(Member->getMemberDecl()));
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return hash_combine(Kind, hashName(Construct->getConstructor()));
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return hash_combine(Kind, Cast->getCastKind());
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return hash_combine(Kind, Binary->getOpcode());
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return hash_combine(Kind, Unary->getOpcode());
  if (const auto *Number = dyn_cast<IntegerLiteral>(S);
      Number && !isComputedToken(Number->getLocation()))
    return hash_combine(Kind, Number->getValue());
  if (const auto *Number = dyn_cast<FloatingLiteral>(S))
    return hash_combine(Kind, Number->getValue());
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(S))
    return hash_combine(Kind, Asm->getAsmString());
  return Kind;
}

static bool isInRuntime(const FunctionDecl *Function, StringRef Name) {
  return Function && simpleName(Function) == Name &&
         outermostNamespace(Function) == "tl_atomic";
}

/// Adds the parts of \p E that do more than name memory or compute.
static void addEffects(const Expr *E, SmallVectorImpl<const Stmt *> &Kids) {
  walk(E, [&](const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const bool HasEffect =
        (Unary && Unary->isIncrementDecrementOp()) ||
        (Binary && Binary->isAssignmentOp()) ||
        (Call && !isInRuntime(Call->getDirectCallee(), "unpack"));
    if (HasEffect)
      Kids.push_back(S);
    return !HasEffect && !isa<PseudoObjectExpr>(S);
  });
}

/// Returns how a floating \p Value reaches an integer.
hash_code Hasher::hashValue(const CallSite &Site, const Expr *Value,
                            Element Cell, Children &Kids) {
  bool Rounds = Site.Shape && Site.Shape->From == Family::Runtime;
  if (const auto *Call = dyn_cast<CallExpr>(Value);
      Call && isInRuntime(Call->getDirectCallee(), "truncated")) {
    Value = asWritten(Call->getArg(0));
    Rounds = false;
  }
  if (Cell.Lanes > 1) {
    addEffects(Value, Kids);
    return 0;
  }
  Value = asWritten(Value->IgnoreParens());
  while (const auto *Cast = dyn_cast<ExplicitCastExpr>(Value)) {
    const Expr *Inner = asWritten(Cast->getSubExprAsWritten()->IgnoreParens());
    if (!Words.element(Inner->getType()).sameLayout(Cell) ||
        !Words.element(Cast->getType()).sameLayout(Cell))
      break;
    Value = Inner;
  }
  Kids.push_back(Value);
  const auto *Literal = dyn_cast<FloatingLiteral>(Value);
  return Rounds && Cell.isInteger() &&
         Words.element(Value->getType()).isFloating() &&
         !(Literal && Literal->getValue().isInteger());
}

/// An atomic is its operation, type, conversion, order and scope, by whichever
/// API it is called.
std::optional<hash_code> Hasher::hashAtomic(const FunctionDecl *Function,
                                            const Stmt *S, Children &Kids) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Function || !Callee || Call->containsErrors())
    return std::nullopt;
  const std::optional<Api> Compatible = compatibleBuiltin(Callee);
  if (!Compatible && !Words.api(Callee))
    return std::nullopt;
  CallSite Site = Sites.get(Function, S);
  if (Compatible) {
    Site.Shape = Compatible;
    Sites.recognise(Site);
  }
  if (!Site.Shape || Site.Shape->IsBulk || Site.Destination.isNull() ||
      Site.Args.size() <= Site.Shape->operands())
    return std::nullopt;

  const Api &Shape = *Site.Shape;
  Element Cell = Words.element(Site.Destination);
  Cell.Lanes *= Shape.Lanes;
  if (const auto *Arguments = Callee->getTemplateSpecializationArgs();
      Shape.From == Family::Runtime && Shape.Lanes == 1 && Arguments &&
      Arguments->get(0).getKind() == TemplateArgument::Integral)
    Cell.Lanes *= Arguments->get(0).getAsIntegral().getZExtValue();
  hash_code Hash = hash_combine(Shape.Op, Cell.Kind, Cell.Lanes);
  if (Site.IsResultUsed && Cell.Lanes == 1)
    Hash = hash_combine(Hash, hashType(Call->getType().getUnqualifiedType()));
  addEffects(Site.Args.front(), Kids);
  for (unsigned I = 1; I <= Shape.operands(); ++I)
    Hash = hash_combine(Hash, hashValue(Site, Site.Args[I], Cell, Kids));

  const auto Constant = [&](size_t Index, int64_t Default) -> int64_t {
    if (!Shape.takesOrder() || Index >= Site.Args.size())
      return Default;
    if (Expr::EvalResult Value;
        Site.Args[Index]->EvaluateAsInt(Value, Words.context()))
      return Value.Val.getInt().getExtValue();
    Kids.push_back(Site.Args[Index]->IgnoreParenCasts());
    return -1;
  };
  const int64_t Ordering = Constant(
      Shape.operands() + 1,
      llvm::to_underlying(Shape.From == Family::AtomicRef ? Order::SeqCst
                                                          : Order::Relaxed));
  int64_t Visibility = llvm::to_underlying(Shape.Visibility);
  // libcu++ numbers the scopes as the model does, but for the narrowest.
  if (Shape.From == Family::Runtime)
    Visibility = llvm::to_underlying(
        toScope(Constant(Shape.operands() + 2, Visibility)));
  return hash_combine(Hash, Ordering, Visibility);
}

/// A fix may change the type of its own result, and with it such a neighbour.
static bool followsType(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return isa<ImplicitCastExpr>(S) ||
         (Name && isBitCast(dyn_cast<FunctionDecl>(Name->getDecl())));
}

void Hasher::add(const NamedDecl *Owner, const Stmt *Body, bool InDetail) {
  struct Entry {
    const Stmt *Node;
    size_t Parent;
    bool IsInFault = false;
    bool HoldsFault = false;
    hash_code Hash = 0;
  };
  if (!Body)
    return;
  // Each node comes before its children, so the second loop sees it after them.
  std::vector<Entry> Entries{{Body, 0}};
  for (size_t I = 0; I < Entries.size(); ++I) {
    const Stmt *S = Entries[I].Node;
    SmallVector<const Stmt *> Kids;
    const std::optional<hash_code> Atomic =
        hashAtomic(dyn_cast<FunctionDecl>(Owner), S, Kids);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      llvm::append_range(Kids, Lambda->capture_inits());
    else if (!Atomic)
      llvm::append_range(Kids, S->children());
    const auto *E = dyn_cast<Expr>(S);
    Entries[I].Hash = Atomic ? *Atomic : hashOwn(S);
    Entries[I].IsInFault |= Faulty.contains(S) || isa<RecoveryExpr>(S);
    Entries[I].HoldsFault = Entries[I].IsInFault || (E && E->containsErrors());
    for (const Stmt *Kid : Kids) {
      bool IsInFault = Entries[I].IsInFault;
      for (; isa_and_nonnull<ParenExpr, FullExpr, CXXBindTemporaryExpr,
                             MaterializeTemporaryExpr>(Kid);
           Kid = *Kid->child_begin())
        IsInFault |= Faulty.contains(Kid);
      if (Kid)
        Entries.push_back({Kid, I, IsInFault});
    }
  }
  for (const Entry &Each : llvm::reverse(llvm::drop_begin(Entries))) {
    Entry &Parent = Entries[Each.Parent];
    Parent.Hash = hash_combine(Parent.Hash, Each.Hash);
    Parent.HoldsFault |= Each.HoldsFault;
  }

  const hash_code Context = hashName(Owner);
  for (auto [I, Each] : llvm::enumerate(Entries)) {
    const bool IsBesideFault = I == 0 || Entries[Each.Parent].HoldsFault;
    Each.HoldsFault |= I > 0 && IsBesideFault && followsType(Each.Node);
    const uint64_t Hash = hash_combine(Context, Each.Hash);
    Result.All.push_back(Hash);
    if (Each.HoldsFault)
      Result.Faulty.push_back(Hash);
    else if (IsBesideFault)
      Result.Kept.push_back({Hash, Owner->getNameAsString()});
    if (!InDetail)
      break;
  }
}

static bool spells(const FunctionDecl *Function, StringRef Name) {
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  const StringRef Text =
      Lexer::getSourceText(SM.getExpansionRange(Function->getSourceRange()), SM,
                           Context.getLangOpts());
  const auto IsInWord = [&](size_t At) {
    return At < Text.size() && isAsciiIdentifierContinue(Text[At]);
  };
  for (size_t At = Text.find(Name); !Name.empty() && At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if (!IsInWord(At - 1) && !IsInWord(At + Name.size()))
      return true;
  return false;
}

/// The functions that mean something only once a fault is fixed. Clang drops
/// each statement that names a function whose return type it failed to deduce.
static llvm::DenseSet<const FunctionDecl *>
findIncomplete(const CallGraph &Graph) {
  llvm::DenseSet<const FunctionDecl *> Incomplete;
  SmallVector<const FunctionDecl *> Undeduced;
  const auto Add = [&](const FunctionDecl *Function) {
    if (Incomplete.insert(Function).second &&
        Function->getDeclaredReturnType()->getContainedAutoType())
      Undeduced.push_back(Function);
  };
  for (const CallGraph::Node &Node : Graph.nodes())
    if (Node.IsUserCode && Node.Function->isInvalidDecl())
      Add(Node.Function);
  while (!Undeduced.empty()) {
    const StringRef Name = simpleName(Undeduced.pop_back_val());
    for (const CallGraph::Node &Node : Graph.nodes())
      if (Node.IsUserCode && spells(Node.Function, Name))
        Add(Node.Function);
  }
  return Incomplete;
}

Meanings hashMeanings(const CallGraph &Graph, CallSites &Sites,
                      const Vocabulary &Words,
                      const llvm::DenseSet<const Stmt *> &Faulty) {
  Hasher Hashes(Sites, Words, Faulty);
  const llvm::DenseSet<const FunctionDecl *> Incomplete = findIncomplete(Graph);
  for (const CallGraph::Node &Node : Graph.nodes())
    if (Node.IsUserCode && !Node.Function->isImplicit() &&
        !Incomplete.contains(Node.Function))
      Hashes.add(Node.Function, Node.Function->getBody(), Node.IsRelevant);
  for (const Decl *D : Words.userDecls())
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->isFileVarDecl() && !Variable->isTemplated())
      Hashes.add(Variable, Variable->getInit(), /*InDetail=*/false);
  return Hashes.take();
}

} // namespace tl_atomic

//===- AddRuns.cpp - Adds that could be made at once ----------------------===//

#include "analysis/speed/AddRuns.h"
#include "analysis/Uses.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

namespace {

class RunFinder {
public:
  RunFinder(const EventGraph &Graph, CallSites &Sites, const Vocabulary &Words);

  std::vector<AddRun> find();

private:
  std::optional<AddStatement> read(unsigned Index);
  const Stmt *parent(const Stmt *S) const;
  bool onlyReadsOthers(unsigned Begin, unsigned End,
                       ArrayRef<Symbol> Objects) const;
  bool canWaitFor(const AddRun &Run, const CallExpr *Next) const;
  std::optional<LaneLoop> readHeader(const ForStmt *Loop) const;
  bool stepsByCell(const AddStatement &Add, int64_t LoopId) const;
  std::optional<LaneLoop> laneLoop(const AddStatement &Add,
                                   unsigned Index) const;

  const EventGraph &Graph;
  CallSites &Sites;
  const Vocabulary &Words;
  const FunctionDecl *Function;
  const ParentMap &Parents;
  llvm::DenseMap<const Stmt *, const Summary *> Callees;
};

} // namespace

const Stmt *rootStatement(const EventGraph &Graph, unsigned Index) {
  const EventGraph::Place *At = Graph.nodes()[Index].Anchor;
  while (At->Caller)
    At = At->Caller;
  return At->Node;
}

static bool isPlainAdd(const Event &E) {
  return E.performs(Operation::Add) && E.Ordering == Order::Relaxed &&
         E.Type.isKnown() && E.Type.Lanes == 1 &&
         E.Core->Via != Family::Runtime &&
         (!E.Core->Instruction || E.Core->Instruction->isPlain()) &&
         llvm::is_contained({Scope::Block, Scope::Device, Scope::System},
                            E.Visibility);
}

bool forwardsAdd(const Summary &Function, const Vocabulary &Words) {
  if (Function.Effects.size() != 1 || Function.Function->getNumParams() != 2)
    return false;
  const EventGraph Graph(Function, Words);
  bool Forwards = Graph.loops().empty();
  Graph.forEachEvent([&](unsigned, const Event &E) {
    Forwards &= isPlainAdd(E) && !E.Guard &&
                Graph.terms()[E.Address].What == Term::Input &&
                Graph.terms()[E.Operand].What == Term::Input;
  });
  return Forwards;
}

RunFinder::RunFinder(const EventGraph &Graph, CallSites &Sites,
                     const Vocabulary &Words)
    : Graph(Graph), Sites(Sites), Words(Words), Function(Graph.root().Function),
      Parents(Sites.parents(Function->getBody())) {
  Graph.root().forEachEvent([&](const Event &E) {
    if (E.What == Event::Call)
      Callees[E.Node] = E.Callee;
  });
}

const Stmt *RunFinder::parent(const Stmt *S) const {
  do
    S = Parents.getParent(S);
  while (isa_and_nonnull<FullExpr>(S));
  return S;
}

std::optional<AddStatement> RunFinder::read(unsigned Index) {
  const Event &E = Graph[Index];
  const auto *Call = dyn_cast<CallExpr>(rootStatement(Graph, Index));
  if (!isPlainAdd(E) || !Call || Call->getNumArgs() != 2 ||
      isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call) ||
      isa_and_nonnull<Expr, ReturnStmt, DeclStmt>(parent(Call)))
    return std::nullopt;
  if (const Summary *Callee = Callees.lookup(Call);
      Callee && !forwardsAdd(*Callee, Words))
    return std::nullopt;
  const CallSite &Site = Sites.get(Function, Call);
  const QualType Pointer = asWritten(Call->getArg(0))->getType();
  const Element Given = Words.element(asWritten(Call->getArg(1))->getType());
  // The runtime rounds what C++ would truncate.
  if (Site.IsResultUsed ||
      (!Pointer->isPointerType() && !Pointer->isArrayType()) ||
      !Words.payload(Pointer).sameLayout(E.Type) ||
      Words.payload(Pointer).Spelled == Spelling::Configured ||
      !Words.element(Call->getArg(1)->getType()).sameLayout(E.Type) ||
      (E.Type.isInteger() && !Given.isInteger()))
    return std::nullopt;
  return AddStatement{&Site, Call, E.Type, E.Visibility,
                      Linear::of(E.Address, Graph.terms())};
}

/// Whether the nodes from \p Begin to before \p End cannot tell when adds to
/// \p Objects happen.
bool RunFinder::onlyReadsOthers(unsigned Begin, unsigned End,
                                ArrayRef<Symbol> Objects) const {
  return llvm::all_of(llvm::seq(Begin, End), [&](unsigned Index) {
    const Event &E = Graph[Index];
    return !Graph.nodes()[Index].Happens ||
           (E.What == Event::Read && !E.IsVolatile && E.Object &&
            !llvm::is_contained(Objects, E.Object));
  });
}

static bool hasPureArguments(const CallExpr *Call) {
  return llvm::none_of(Call->arguments(), mayMutate);
}

/// Whether the arguments of \p Run's adds mean the same at \p Next.
bool RunFinder::canWaitFor(const AddRun &Run, const CallExpr *Next) const {
  const CallExpr *Last = Run.Adds.back().Call;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(parent(Next));
  if (!Block || parent(Last) != Block || !hasPureArguments(Last) ||
      !hasPureArguments(Next))
    return false;
  const auto Hides = [&](const Decl *D) {
    const auto *New = dyn_cast<VarDecl>(D);
    return !New || New->getType().isDestructedType() ||
           llvm::any_of(Run.Adds, [&](const AddStatement &Add) {
             return contains(Add.Call, [&](const Stmt *S) {
               const auto *Name = dyn_cast<DeclRefExpr>(S);
               const auto *Member = dyn_cast<MemberExpr>(S);
               return (Name &&
                       Name->getDecl()->getDeclName() == New->getDeclName()) ||
                      (Member && Member->isImplicitAccess() &&
                       Member->getMemberDecl()->getDeclName() ==
                           New->getDeclName());
             });
           });
  };
  bool IsBetween = false;
  for (const Stmt *S : Block->body()) {
    const auto *E = dyn_cast<Expr>(S);
    const Stmt *Bare = E ? E->IgnoreImplicit() : S;
    if (Bare == Next)
      break;
    if (const auto *List = dyn_cast<DeclStmt>(S);
        IsBetween &&
        (!List || mayMutate(List) || llvm::any_of(List->decls(), Hides)))
      return false;
    IsBetween |= Bare == Last;
  }
  return IsBetween;
}

std::optional<LaneLoop> RunFinder::readHeader(const ForStmt *Loop) const {
  const auto *Start = dyn_cast_or_null<DeclStmt>(Loop->getInit());
  const auto *Index = dyn_cast_or_null<VarDecl>(
      Start && Start->isSingleDecl() ? Start->getSingleDecl() : nullptr);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop->getCond());
  if (!Index || !Index->getType()->isIntegerType() || !Index->getInit() ||
      constantOf(Index->getInit(), Words.context()) != 0 || !Test ||
      Test->getOpcode() != BO_LT || !Loop->getInc() ||
      refersTo(Loop->getInc(), [&](const ValueDecl *D) { return D != Index; }))
    return std::nullopt;
  const auto *Tested = dyn_cast<DeclRefExpr>(Test->getLHS()->IgnoreImpCasts());
  const std::optional<llvm::APSInt> Trips =
      Test->getRHS()->getIntegerConstantExpr(Words.context());
  if (!Tested || Tested->getDecl() != Index || !Trips || Trips->isNegative() ||
      !isOnlyRead(Index, Loop->getBody()))
    return std::nullopt;
  return LaneLoop{Loop, Index, asWritten(Test->getRHS()),
                  Trips->getLimitedValue()};
}

/// Whether the loop's only part in the address is a counter, from 0, of cells.
bool RunFinder::stepsByCell(const AddStatement &Add, int64_t LoopId) const {
  const Terms &Table = Graph.terms();
  const auto IsCarried = [&](Symbol, const Term &T) {
    return T.What == Term::Loop && T.Number == LoopId;
  };
  unsigned Counters = 0;
  for (const auto &[Part, Factor] : Add.Address.Factors) {
    if (!Table.mentions(Part, IsCarried))
      continue;
    const Term T = Table[Part];
    if (!IsCarried(Part, T) || Factor != Add.Type.bits() / CHAR_BIT ||
        Linear::of(T.Operands[1], Table).beyond(Linear::of(Part, Table)) != 1)
      return false;
    ++Counters;
  }
  return Counters == 1;
}

std::optional<LaneLoop> RunFinder::laneLoop(const AddStatement &Add,
                                            unsigned Index) const {
  const Stmt *Around = parent(Add.Call);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Around)) {
    const auto *Last = dyn_cast<Expr>(Block->body_back());
    Around =
        Last && Last->IgnoreImplicit() == Add.Call ? parent(Block) : nullptr;
  }
  const auto *Loop = dyn_cast_or_null<ForStmt>(Around);
  const unsigned Own = Graph.nodes()[Index].Loop;
  const std::optional<LaneLoop> Lanes =
      Loop && Own != EventGraph::None ? readHeader(Loop) : std::nullopt;
  if (!Lanes)
    return std::nullopt;
  const EventGraph::Loop &Span = Graph.loops()[Own];
  const Symbol Object = Graph[Index].Object;
  const auto Jumps = [](const Stmt *S) {
    return isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt, LabelStmt,
               SwitchCase>(S);
  };
  // The address will be taken once, before the first trip.
  const auto Moves = [&](const ValueDecl *D) {
    return D != Lanes->Index && !D->getType()->isArrayType() &&
           variesIn(D, Loop->getBody());
  };
  if (!stepsByCell(Add, Span.Id) || contains(Loop->getBody(), Jumps) ||
      mayMutate(Add.Call->getArg(0)) || refersTo(Add.Call->getArg(0), Moves) ||
      !onlyReadsOthers(Span.Begin, Index, Object) ||
      !onlyReadsOthers(Index + 1, Span.End, Object))
    return std::nullopt;
  return Lanes;
}

std::vector<AddRun> RunFinder::find() {
  std::vector<AddRun> Runs;
  SmallVector<Symbol> Objects;
  unsigned Last = 0;
  Graph.forEachEvent([&](unsigned Index, const Event &E) {
    std::optional<AddStatement> Add = read(Index);
    if (!Add)
      return;
    if (Runs.empty() || !canWaitFor(Runs.back(), Add->Call) ||
        !onlyReadsOthers(Last + 1, Index, Objects)) {
      Runs.push_back({{}, laneLoop(*Add, Index)});
      Objects.clear();
    }
    Runs.back().Adds.push_back(std::move(*Add));
    if (!llvm::is_contained(Objects, E.Object))
      Objects.push_back(E.Object);
    Last = Index;
  });
  return Runs;
}

std::vector<AddRun> findAddRuns(const EventGraph &Graph, CallSites &Sites,
                                const Vocabulary &Words) {
  return RunFinder(Graph, Sites, Words).find();
}

} // namespace tl_atomic

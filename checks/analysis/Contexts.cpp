//===- Contexts.cpp - The records of the calls that compile ---------------===//

#include "analysis/Contexts.h"
#include "analysis/calls/Entries.h"
#include "analysis/events/Threads.h"
#include <set>

using namespace clang;

namespace tl_atomic {

Contexts::Contexts(const CallGraph &Graph, CallSites &Sites, Summaries &Store)
    : Graph(Graph), Sites(Sites), Store(Store) {
  const std::vector<const CallGraph::Node *> Starts = Graph.roots();
  for (const CallGraph::Node *Start : Starts)
    if (!isKernel(Start->Function))
      addLive(Store.alone(Start->Function));
  // A kernel that was launched above is known better than by its parameters.
  llvm::DenseSet<const FunctionDecl *> Launched;
  for (const Summary *Root : Roots)
    Launched.insert(Root->Function);
  for (const CallGraph::Node *Start : Starts)
    if (!Launched.contains(Start->Function))
      addLive(Store.alone(Start->Function));
  for (const CallGraph::Node &Node : Graph.nodes())
    if (!Node.IsUserCode && Node.IsRelevant && isKernel(Node.Function) &&
        Node.Function->getBody())
      addLibraryKernel(Node);
}

void Contexts::addLive(const Summary &Root) {
  Roots.insert(&Root);
  size_t Next = Live.size();
  for (Live.insert(&Root); Next < Live.size(); ++Next) {
    Live[Next]->forEachEvent([&](const Event &E) {
      if (E.Callee)
        Live.insert(E.Callee);
      if (E.What == Event::Launch)
        Roots.insert(E.Callee);
    });
  }
}

/// A cast may give a buffer a new type for good. It has not if the value still
/// comes from the type that the buffer was declared with.
static QualType objectType(const Effect &Reached, const Terms &Table,
                           const Vocabulary &Words) {
  const Access &A = *Reached.Core;
  const Pointer &P = A.Destination;
  const Element Declared = Words.element(P.Declared);
  if (!Declared.isKnown() || Declared.Lanes > 1)
    return P.Object;
  if (Declared.isFloating())
    return A.Operand.Meaning.Kind == Declared.Kind ? P.Declared : P.Object;
  // Bytes that neighbouring threads index one by one are no pool.
  if (Declared.bits() == 8 && A.Type.bits() > 8 && !P.IsRealigned &&
      !P.IsIndexedAsView && threadStride(Reached.Happens, Table) == 1)
    return P.Declared;
  if (A.Operand.Source.Kind != Declared.Kind)
    return P.Object;
  // Words that are addressed in bytes hold numbers of either sign.
  const Term Address = Table[Reached.Happens.Address];
  const bool IsInBytes =
      Address.What == Term::Offset && Address.Number == 1 && !Address.Named;
  if (Declared.bits() == A.Type.bits())
    return A.Type.isInteger() && !IsInBytes ? P.Declared : P.Object;
  const bool IsCarved = A.Type.bits() > 0 && P.isAligned(A.Type.bits() / 8) &&
                        (!P.Offset.isZero() || P.Spaces == Shared);
  return Declared.bits() < 32 && !IsCarved ? P.Declared : P.Object;
}

static void markSplits(std::vector<AtomicCall> &Calls) {
  using Half = std::tuple<Symbol, Operation, bool>;
  const auto HalfOf = [](const AtomicCall &Call, bool Opposite) {
    const bool IsMax = (Call.Core->Op == Operation::Max) != Opposite;
    return Half(Call.Happens.Object, IsMax ? Operation::Max : Operation::Min,
                Call.Core->Type.isSignedInteger() != Opposite);
  };
  auto Candidates = llvm::make_filter_range(Calls, [](const AtomicCall &Call) {
    return isMinMax(Call.Core->Op) && Call.Core->Type.isInteger();
  });
  std::set<Half> Present;
  llvm::DenseSet<Symbol> GetsNegatives;
  for (const AtomicCall &Call : Candidates) {
    Present.insert(HalfOf(Call, false));
    const Value &Operand = Call.Core->Operand;
    if (Operand.Meaning.isFloating() && (Operand.Sign & Negative) &&
        !(Operand.Sign & Positive))
      GetsNegatives.insert(Call.Happens.Address);
  }
  for (AtomicCall &Call : Candidates) {
    // No split gives the negative values to its signed half.
    const Signs Sign = Call.Core->Operand.Sign;
    Call.IsHalfOfSplit = Present.count(HalfOf(Call, true)) &&
                         !(Call.Core->Type.isSignedInteger() &&
                           (Sign & Negative) && isWithin(Sign, SignSet));
    Call.MeetsNegatives = GetsNegatives.contains(Call.Happens.Address);
  }
}

/// Whether a template's parameters may decide what \p Reached does.
static bool dependsOnParameters(const Effect &Reached, const Terms &Table) {
  const auto Mentions = [&](Symbol Id, bool AnyDependence) {
    return Table.find(Id, [&](Symbol, const Term &T) {
      if (T.What == Term::Configuration ||
          (AnyDependence && T.What == Term::Dependent))
        return Terms::Search::Found;
      return T.What == Term::Load ? Terms::Search::Skip : Terms::Search::Enter;
    });
  };
  // A name such as Config::Flag or is_same_v<T, U> is read like a variable.
  const auto IsSetting = [&](Symbol, const Term &T) {
    const Term Place = Table[T.Operands[0]];
    return T.What == Term::Load && Place.What == Term::Dependent &&
           !Place.Operands[0];
  };
  const Event &E = Reached.Happens;
  return Table.mentions(E.Guard, IsSetting) || Mentions(E.Guard, false) ||
         Mentions(E.Address, false) || Mentions(E.Object, true) ||
         Mentions(E.Operand, true);
}

AtomicCall Contexts::record(const Summary &Context, const Effect &Reached) {
  const FunctionDecl *Function = Context.Function;
  AtomicCall Call;
  static_cast<Effect &>(Call) = Reached;
  Call.Context = &Context;
  Call.HasNoCaller = Roots.contains(&Context) && !isKernel(Function);
  Call.Site = &Sites.get(Function, Reached.Entry);
  Call.AnchorSite = Reached.Anchor
                        ? &Sites.get(Reached.AnchorFunction, Reached.Anchor)
                        : Call.Site;
  Call.Object = objectType(Reached, Context.Table, Store.words());
  Call.Held = Store.words().element(Call.Object);
  Call.IsEmitted = Graph.find(Function)->IsEmitted;
  return Call;
}

void Contexts::addLibraryKernel(const CallGraph::Node &Kernel) {
  std::vector<AtomicCall> Calls;
  // What goes through the user's code is reported there.
  const Summary &Context = Store.alone(Kernel.Function);
  for (const Effect &Reached : Context.Effects)
    if (!Reached.Anchor)
      Calls.push_back(record(Context, Reached));
  markSplits(Calls);
  llvm::move(Calls, std::back_inserter(InLibraryKernels));
}

void Contexts::blameLaunches(const AtomicCall &Call,
                             std::vector<Blame> &Blamed) {
  forEachEntry(Graph.find(Call.Site->Function), Call.Path, Store,
               [&](const CallGraph::Edge &Launch, const Step *Path) {
                 AtomicCall &Moved = AtLaunches.emplace_back(Call);
                 Moved.Path = Path;
                 Moved.Site = Moved.AnchorSite =
                     &Sites.get(Launch.From->Function, Launch.Call);
                 Blamed.push_back({&Moved, {}});
               });
}

const std::vector<AtomicCall> &Contexts::records(const Summary &Context) {
  const auto [Entry, IsNew] = Records.try_emplace(&Context);
  std::vector<AtomicCall> &Calls = Entry->second;
  if (!IsNew || !Store.words().isUserCode(Context.Function))
    return Calls;
  const bool IsPattern = Context.Function->isDependentContext();
  for (const Effect &Reached : Context.Effects)
    if (!IsPattern || !dependsOnParameters(Reached, Context.Table))
      Calls.push_back(record(Context, Reached));
  markSplits(Calls);
  return Calls;
}

llvm::DenseSet<const Stmt *> Contexts::judgedInPatterns() {
  llvm::DenseSet<const Stmt *> Judged;
  for (const Summary *Root : Roots)
    if (Root->Function->isDependentContext())
      for (const AtomicCall &Call : records(*Root))
        Judged.insert(Call.Entry);
  return Judged;
}

std::vector<Blame>
Contexts::blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty) {
  using Cause = Effect::Cause;
  // A null site stands for any site of the function.
  llvm::DenseMap<const FunctionDecl *,
                 llvm::DenseSet<std::pair<Cause, const CallSite *>>>
      OwnFaults;
  const auto IsOwnFault = [&](const FunctionDecl *Function, Cause C,
                              const CallSite *Site) {
    const auto [Entry, IsNew] = OwnFaults.try_emplace(Function);
    if (IsNew)
      for (const AtomicCall &Call : records(Store.alone(Function)))
        if (IsFaulty(Call))
          Entry->second.insert_range(
              ArrayRef<std::pair<Cause, const CallSite *>>{
                  {Call.cause(), Call.Site}, {Call.cause(), nullptr}});
    return Entry->second.contains({C, Site});
  };

  // A caller's guards and launch can rule out what a helper alone shows.
  llvm::DenseSet<Cause> Reached;
  for (const Summary *Root : Roots)
    for (const AtomicCall &Call : records(*Root))
      if (!Reached.contains(Call.cause()) && IsFaulty(Call))
        Reached.insert(Call.cause());

  std::vector<Blame> Blamed;
  llvm::DenseMap<Cause, llvm::SetVector<const CallSite *>> Callers;
  for (const Summary *Context : Live) {
    for (const AtomicCall &Call : records(*Context)) {
      if (!Reached.contains(Call.cause()) || !IsFaulty(Call))
        continue;
      const Step *Inner = Call.Path;
      while (Inner && !Store.words().isUserCode(Inner->Callee))
        Inner = Inner->Next;
      if (Inner && IsOwnFault(Inner->Callee, Call.cause(), nullptr))
        Callers[Call.cause()].insert(Call.Site);
      else if (Roots.contains(Context) ||
               IsOwnFault(Context->Function, Call.cause(), Call.Site))
        Blamed.push_back({&Call, {}});
    }
  }
  for (Blame &B : Blamed)
    if (!isKernel(B.Call->Site->Function))
      llvm::append_range(B.Callers, Callers[B.Call->cause()]);
  for (const AtomicCall &Call : InLibraryKernels)
    if (IsFaulty(Call))
      blameLaunches(Call, Blamed);
  return Blamed;
}

} // namespace tl_atomic

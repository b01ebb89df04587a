//===- Contexts.cpp - The records of the calls that compile ---------------===//

#include "analysis/Contexts.h"
#include "analysis/Entries.h"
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
    for (const auto &[Node, E] : Live[Next]->Events) {
      if (E.Callee)
        Live.insert(E.Callee);
      if (E.IsLaunch)
        Roots.insert(E.Callee);
    }
  }
}

/// A cast may give a buffer a new type for good. It has not if the value still
/// comes from the type that the buffer was declared with.
static QualType objectType(const Access &A, const Vocabulary &Words) {
  const Pointer &P = A.Destination;
  const Element Declared = Words.element(P.Declared);
  if (!Declared.isKnown() || Declared.Lanes > 1)
    return P.Object;
  if (Declared.isFloating())
    return A.Operand.Meaning.Kind == Declared.Kind ? P.Declared : P.Object;
  // Bytes that neighbouring threads index one by one are no pool.
  if (Declared.bits() == 8 && P.IsUnitStride && !P.IsRealigned)
    return P.Declared;
  if (A.Operand.Source.Kind != Declared.Kind)
    return P.Object;
  if (Declared.bits() == A.Type.bits())
    return A.Type.isInteger() ? P.Declared : P.Object;
  const bool IsCarved = A.Type.bits() > 0 && P.isAligned(A.Type.bits() / 8) &&
                        (!P.Offset.isZero() || P.Spaces == Shared);
  return Declared.bits() < 32 && !IsCarved ? P.Declared : P.Object;
}

static void markSplits(std::vector<AtomicCall> &Calls) {
  using Half = std::tuple<Symbol, Operation, bool>;
  const auto HalfOf = [](const Access &A, bool Opposite) {
    const bool IsMax = (A.Op == Operation::Max) != Opposite;
    return Half(A.Destination.Cell, IsMax ? Operation::Max : Operation::Min,
                A.Type.isSignedInteger() != Opposite);
  };
  auto Candidates = llvm::make_filter_range(Calls, [](const AtomicCall &Call) {
    return isMinMax(Call.Core->Op) && Call.Core->Type.isInteger();
  });
  std::set<Half> Present;
  for (const AtomicCall &Call : Candidates)
    Present.insert(HalfOf(*Call.Core, false));
  for (AtomicCall &Call : Candidates)
    Call.IsHalfOfSplit = Present.count(HalfOf(*Call.Core, true));
}

AtomicCall Contexts::record(const FunctionDecl *Function, const Stmt *Node,
                            const Effect &Reached) {
  AtomicCall Call;
  static_cast<Effect &>(Call) = Reached;
  Call.Site = &Sites.get(Function, Node);
  Call.AnchorSite = Reached.Anchor
                        ? &Sites.get(Reached.AnchorFunction, Reached.Anchor)
                        : Call.Site;
  Call.Object = objectType(*Reached.Core, Store.words());
  Call.Held = Store.words().element(Call.Object);
  Call.IsEmitted = Graph.find(Function)->IsEmitted;
  return Call;
}

void Contexts::addLibraryKernel(const CallGraph::Node &Kernel) {
  std::vector<AtomicCall> Calls;
  // What goes through the user's code is reported there.
  for (const auto &[Node, E] : Store.alone(Kernel.Function).Events)
    for (const Effect &Reached : E.Effects)
      if (!Reached.Anchor)
        Calls.push_back(record(Kernel.Function, Node, Reached));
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
  for (const auto &[Node, E] : Context.Events)
    for (const Effect &Reached : E.Effects)
      Calls.push_back(record(Context.Function, Node, Reached));
  markSplits(Calls);
  return Calls;
}

std::vector<Blame>
Contexts::blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty) {
  using Cause = std::pair<const Stmt *, const Stmt *>;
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

  std::vector<Blame> Blamed;
  llvm::DenseMap<Cause, llvm::SetVector<const CallSite *>> Callers;
  for (const Summary *Context : Live) {
    for (const AtomicCall &Call : records(*Context)) {
      if (!IsFaulty(Call))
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

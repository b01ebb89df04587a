//===- Summaries.cpp - Memoises functions by their arguments --------------===//

#include "analysis/flow/Summaries.h"
#include "analysis/events/Effects.h"
#include "analysis/flow/Frame.h"
#include "analysis/flow/Solver.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/ProgramStack.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

// A function that leads to no atomic or barrier is followed for its result
// alone: only this deep, and in a library only up to this many AST nodes.
constexpr unsigned MaxHelperDepth = 6;
constexpr unsigned MaxLibraryHelperSize = 120;
constexpr unsigned MaxUserHelperSize = 2000;

// With this many summaries of one function, large constants are forgotten.
constexpr size_t ManySummaries = 64;
// With this many, the arguments are.
constexpr size_t TooManySummaries = 4096;

// No function is followed that has more levels or nodes in its AST.
constexpr unsigned MaxNesting = 5000;
constexpr unsigned MaxSize = 2000000;

namespace {

/// Renumbers the symbols of a call's inputs from one upwards, so that calls
/// which differ in nothing else share a summary.
class Renumbering {
public:
  Renumbering(const State &Caller, bool IsCoarse)
      : Caller(Caller), IsCoarse(IsCoarse) {}

  Inputs inputs(ArrayRef<Value> Arguments) {
    for (const Value &Argument : Arguments)
      In.Arguments.push_back(inward(Argument, 0));
    return std::move(In);
  }

  SmallVector<Symbol, 0> Outer;
  /// The cells that the callee may change without knowing which it does.
  SmallVector<Symbol> Choices;

private:
  static constexpr unsigned MaxDepth = 6;
  /// Enough for the alignment of any access, and for any memory order.
  static constexpr unsigned LowBits = 7;

  static void keepLowBits(llvm::KnownBits &Bits) {
    Bits = Bits.trunc(LowBits).anyext(64);
  }

  Symbol inward(Symbol Id) {
    if (!Id)
      return 0;
    const auto [Entry, IsNew] = Inner.try_emplace(Id, Outer.size() + 1);
    if (IsNew)
      Outer.push_back(Id);
    return Entry->second;
  }

  Value inward(Value V, unsigned Depth) {
    Caller.refine(V);
    V.Id = inward(V.Id);
    V.Rest = Depth == MaxDepth ? 0 : inward(V.Rest);
    for (SignTest &Test : V.Tests)
      Test.Subject = inward(Test.Subject);
    V.Lane.Sum = inward(V.Lane.Sum);
    // Only the test of a float is ever at fault.
    if (V.Meaning.isInteger())
      V.Guard = nullptr;
    if (IsCoarse && V.Bits.countMaxActiveBits() > LowBits)
      keepLowBits(V.Bits);
    if (Depth == MaxDepth) {
      V.Address.reset();
      V.Members.clear();
    }
    if (V.Address) {
      keepLowBits(V.Address->Offset);
      llvm::append_range(Choices, std::exchange(V.Address->Choices, {}));
      const Symbol Cell = V.Address->Cell;
      V.Address->Cell = inward(Cell);
      const SharedValue Content = Cell ? Caller.cell(Cell) : nullptr;
      if (Content && Copied.insert(Cell).second) {
        Value Copy = inward(*Content, Depth + 1);
        In.Cells.emplace_back(V.Address->Cell, std::move(Copy));
      }
    }
    for (auto &[Field, Member] : V.Members)
      Member = std::make_shared<const Value>(inward(*Member, Depth + 1));
    return V;
  }

  const State &Caller;
  bool IsCoarse;
  Inputs In;
  llvm::SmallDenseMap<Symbol, Symbol, 32> Inner;
  llvm::SmallDenseSet<Symbol> Copied;
};

} // namespace

static Value outward(Value V, Substitution &Outward) {
  V.Id = Outward(V.Id);
  V.Rest = Outward(V.Rest);
  for (SignTest &Test : V.Tests)
    Test.Subject = Outward(Test.Subject);
  V.Lane.Sum = Outward(V.Lane.Sum);
  if (V.Address) {
    V.Address->Cell = Outward(V.Address->Cell);
    for (Symbol &Choice : V.Address->Choices)
      Choice = Outward(Choice);
  }
  for (auto &[Field, Member] : V.Members)
    Member = std::make_shared<const Value>(outward(*Member, Outward));
  return V;
}

/// Clang recurses over the AST as it builds a graph, and so do we in places.
static void runWithStackFor(const CallGraph::Node &Node,
                            llvm::function_ref<void()> Work) {
  constexpr unsigned Shallow = 32;
  if (Node.Nesting <= Shallow)
    return runWithSufficientStackSpace([] {}, Work);
  llvm::runOnNewStack(4 * DesiredStackSize, [&] {
    noteBottomOfStack();
    Work();
  });
}

Summaries::Summaries(const Vocabulary &Words, const CallGraph &Graph)
    : Words(Words), Graph(Graph) {}

Summaries::~Summaries() = default;

const ControlFlow *Summaries::controlFlow(const CallGraph::Node &Node) {
  const auto [Entry, IsNew] = Flows.try_emplace(&Node);
  std::unique_ptr<ControlFlow> &Flow = Entry->second;
  if (IsNew && Node.Nesting <= MaxNesting && Node.Size <= MaxSize)
    runWithStackFor(Node, [&] { Flow = ControlFlow::build(Node.Function); });
  if (!Flow && Node.IsRelevant)
    Refused.insert(Node.Function);
  return Flow.get();
}

const Summary &Summaries::compute(const CallGraph::Node &Node,
                                  const Inputs &In) {
  lattice::Profiler Key;
  for (const Value &Argument : In.Arguments)
    Argument.profile(Key);
  for (const auto &[Cell, Content] : In.Cells) {
    Key.add(Cell);
    Content.profile(Key);
  }
  const auto [Entry, IsNew] = Known[&Node].try_emplace(Key.key());
  Summary &Result = Entry->second;
  Result.Function = Node.Function;
  if (const ControlFlow *Flow = IsNew ? controlFlow(Node) : nullptr) {
    Active.insert(&Node);
    runWithStackFor(Node, [&] {
      Frame Running(*this, *Flow, Result);
      solve(Running, In);
    });
    Active.erase(&Node);
    collectEffects(Result, Node.IsUserCode, Steps);
  }
  return Result;
}

const Summary &Summaries::alone(const FunctionDecl *Function) {
  return compute(*Graph.find(Function), {});
}

std::optional<Outcome> Summaries::call(const FunctionDecl *Function,
                                       ArrayRef<Value> Arguments, Frame &Caller,
                                       State &Memory, Symbol Site) {
  const CallGraph::Node *Node = Graph.find(Function);
  if (!Node || !Node->Function->getBody() || Active.contains(Node))
    return std::nullopt;
  const size_t Count = Known[Node].size();
  const bool Matters = Node->IsRelevant || Node->Synchronises ||
                       (Node->RunsFunctor && !Node->IsUserCode);
  if (!Matters && (HelperDepth == MaxHelperDepth || Count >= TooManySummaries ||
                   Node->Size > (Node->IsUserCode ? MaxUserHelperSize
                                                  : MaxLibraryHelperSize)))
    return std::nullopt;
  if (!controlFlow(*Node))
    return std::nullopt;
  Binding Bound{{}, Site, Caller.Block};
  if (Count >= TooManySummaries)
    return Outcome{&compute(*Node, {}), Bound, Value::unseen(Site)};

  // A thread's rank in a group passes through many small layers.
  const bool IsFree =
      Matters || outermostNamespace(Function) == "cooperative_groups";
  const llvm::SaveAndRestore Deeper(HelperDepth,
                                    HelperDepth + (IsFree ? 0 : 1));
  Renumbering Names(Memory, Count >= ManySummaries);
  const Summary &Callee = compute(*Node, Names.inputs(Arguments));
  Bound.Inputs = std::move(Names.Outer);
  Substitution Outward(Bound, Callee.Table, Caller.Table);
  for (const Symbol Cell : Names.Choices)
    Memory.forget(Cell);
  for (const auto &[Cell, Content] : Callee.Written) {
    if (Content)
      Memory.setCell(Outward(Cell), outward(*Content, Outward));
    else
      Memory.forget(Outward(Cell));
  }
  return Outcome{&Callee, Bound, outward(Callee.Result, Outward)};
}

} // namespace tl_atomic

//===- Program.cpp - A kernel's terms, ready to be run --------------------===//

#include "analysis/sync/Program.h"

using namespace clang;

namespace tl_atomic {

// What lies deeper in a definition, or further in a search, is unknown.
constexpr unsigned MaxDepth = 256;
constexpr size_t MaxSearched = 512;

static Evaluator::Result onFirstTrip(Symbol, const Term &T, Evaluator &World) {
  return T.What == Term::Loop ? World(T.Operands[0]) : std::nullopt;
}

Program::Program(const EventGraph &Graph)
    : Table(Graph.terms()), ByNode(Graph.nodes().size()),
      FirstTrip(Table, onFirstTrip) {
  Steps.reserve(Table.size());
  Indices.reserve(Table.size());
  for (const EventGraph::Loop &Each : Graph.loops()) {
    static_cast<EventGraph::Loop &>(Loops.emplace_back()) = Each;
    LoopsById[Each.Id] = Loops.size();
  }
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.Result)
      ReadIn.try_emplace(E.Result, Graph.nodes()[Node].Loop + 1, E.isStrong());
  });
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    ByNode[Node] = {compile(E.Guard), compile(E.Address), compile(E.Result),
                    compile(E.Expected), compile(E.Operand)};
  });
  for (Loop &Each : Loops) {
    Each.Entered = compile(Each.Guard);
    Each.Repeated = compile(Each.Repeats);
    Each.Ended = compile(Each.EndsAtHead);
    for (const Symbol Exit : Each.Exits)
      compile(Exit);
  }
  while (!Unfinished.empty()) {
    const unsigned Carried = Unfinished.back();
    Unfinished.pop_back();
    for (const unsigned Which : {0, 1}) {
      const unsigned Input = compile(Steps[Carried].Operands[Which]);
      Steps[Carried].Inputs[Which] = Input;
    }
  }
  spreadDivergence();
  planLoops(Graph);

  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.joinsBlock() && !UnderBarriers.contains(ByNode[Node].Guard))
      UnderBarriers.insert_range(conjuncts(Node));
  });
  // Whoever agrees that a test fails agrees on the test.
  for (const unsigned Each : llvm::to_vector(UnderBarriers))
    if (Steps[Each].Op == BO_EQ && Steps[Each].Type.Kind == Scalar::S64 &&
        firstValue(Steps[Each].Inputs[1]) == 0 &&
        Steps[Steps[Each].Inputs[0]].Op != BO_LAnd)
      UnderBarriers.insert(Steps[Each].Inputs[0]);
}

unsigned Program::compile(Symbol Id, unsigned Depth) {
  if (!Id)
    return 0;
  if (const auto Known = Indices.find(Id); Known != Indices.end())
    return Known->second;
  Step New;
  if (Depth < MaxDepth)
    static_cast<Term &>(New) = Table[Id];
  New.Id = Id;
  const unsigned Own =
      New.What == Term::Loop ? LoopsById.lookup(New.Number) : 0;
  if (New.What == Term::Loop && !Own)
    New.What = Term::Opaque;

  // Until it is complete, it is unknown to its own operands.
  const unsigned Index = Indices[Id] = Steps.size();
  Steps.emplace_back().Id = Id;
  if (Own) {
    New.Loop = New.Carrier = Own;
    Loops[Own - 1].Carried.push_back(Index);
    Unfinished.push_back(Index);
  } else {
    const auto [ReadLoop, IsStrong] = ReadIn.lookup(Id);
    New.Loop = ReadLoop;
    New.Carrier = IsStrong ? ReadLoop : 0;
    for (const auto &[Input, Operand] : llvm::zip(New.Inputs, New.Operands)) {
      Input = compile(Operand, Depth + 1);
      New.Loop = std::max(New.Loop, Steps[Input].Loop);
      New.Carrier = std::max(New.Carrier, Steps[Input].Carrier);
    }
    findReduction(New);
  }
  Steps[Index] = New;
  return Index;
}

void Program::findReduction(Step &New) const {
  const bool Commutes =
      New.What == Term::Select || New.IsPure ||
      llvm::is_contained({BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor}, New.Op);
  if (!Commutes)
    return;
  for (const unsigned Input : New.Inputs) {
    const Step &Other = Steps[Input];
    if (Other.What == Term::Exchange &&
        (Other.Number == Shift || Other.Number == Butterfly) &&
        Other.Inputs[0] && llvm::is_contained(New.Inputs, Other.Inputs[0])) {
      New.Reduces = Other.Inputs[0];
      New.Shuffle = Input;
    }
  }
}

void Program::spreadDivergence() {
  std::vector<SmallVector<unsigned, 2>> Users(Steps.size());
  SmallVector<unsigned> Work;
  for (unsigned Index = 1; Index < Steps.size(); ++Index) {
    Step &Each = Steps[Index];
    if (Each.What != Term::Exchange || Each.Number != BlockTotal)
      for (const unsigned Input : Each.Inputs)
        if (Input)
          Users[Input].push_back(Index);
    if (Each.isObscure() || Each.What == Term::Fetch ||
        (Each.What == Term::Builtin &&
         (Each.Number < BlockIndex || Each.Number == LaneIndex))) {
      Each.Diverges = true;
      Work.push_back(Index);
    }
  }
  while (!Work.empty())
    for (const unsigned User : Users[Work.pop_back_val()])
      if (!std::exchange(Steps[User].Diverges, true))
        Work.push_back(User);
}

/// Small loops get more trips than large ones, so that the cost of a nest stays
/// near its size.
void Program::planLoops(const EventGraph &Graph) {
  constexpr uint64_t Affordable = 192, Large = 1024, MostTrips = 12;
  constexpr uint64_t MaxSpan = 1ULL << 48;
  std::vector<uint64_t> Weights(Loops.size(), 1);
  for (const EventGraph::Node &Node : Graph.nodes()) {
    if (Node.Loop == EventGraph::None)
      continue;
    Loop &Around = Loops[Node.Loop];
    ++Around.Span;
    if (!Node.Happens)
      continue;
    ++Weights[Node.Loop];
    Around.Converges |= Node.Happens->Visibility == Scope::Warp;
    Around.HasOwnFence |= Node.Happens->What == Event::Fence &&
                          Node.Happens->Visibility < Scope::Block;
    Around.HasBarrier |= Node.Happens->What == Event::Barrier &&
                         Node.Happens->Visibility < Scope::Warp;
  }
  for (const Step &Each : Steps)
    if (BinaryOperator::isEqualityOp(Each.Op) && Each.Carrier &&
        !Each.Diverges && Steps[peel(Each.Inputs[0])].What == Term::Loop &&
        firstValue(Each.Inputs[0]) && firstValue(Each.Inputs[1]))
      Loops[Each.Carrier - 1].NamesLateTrip |=
          std::abs(static_cast<int32_t>(*firstValue(Each.Inputs[0])) -
                   int64_t(static_cast<int32_t>(*firstValue(Each.Inputs[1])))) >
          1;
  for (unsigned Index = Loops.size(); Index-- > 0;) {
    Loop &Each = Loops[Index];
    const uint64_t Weight = Weights[Index];
    Each.InnerEnd = std::max(Each.InnerEnd, Index + 1);
    Each.MaxTrips = Weight > Large ? 1
                                   : std::clamp<uint64_t>(Affordable / Weight,
                                                          2, MostTrips);
    IsTooDeep |= Each.Span > MaxSpan;
    if (Each.Parent == EventGraph::None)
      continue;
    Loop &Outer = Loops[Each.Parent];
    Outer.InnerEnd = std::max(Outer.InnerEnd, Each.InnerEnd);
    Outer.HasBarrier |= Each.HasBarrier;
    Outer.Converges |= Each.Converges;
    Outer.Span += Each.duration() + 1;
    Weights[Each.Parent] += Weight * Each.MaxTrips;
  }
}

llvm::SmallSetVector<unsigned, 8> Program::conjunctsOf(unsigned Index) const {
  llvm::SmallSetVector<unsigned, 8> All;
  All.insert(Index);
  for (size_t Next = 0; Next < All.size(); ++Next)
    if (Steps[All[Next]].Op == BO_LAnd)
      All.insert_range(Steps[All[Next]].Inputs);
  All.remove(0);
  return All;
}

ArrayRef<unsigned> Program::ownTests(unsigned Node) const {
  const auto [Entry, IsNew] = OwnTests.try_emplace(ByNode[Node].Guard);
  if (IsNew)
    for (const unsigned Each : conjuncts(Node))
      if (Steps[Each].Op != BO_LAnd && !UnderBarriers.contains(Each))
        Entry->second.push_back(Each);
  return Entry->second;
}

bool Program::areInOtherArms(unsigned A, unsigned B) const {
  const auto Denies = [&](const auto &Own, const auto &Other) {
    return llvm::any_of(Own, [&](unsigned Test) {
      const Step &Each = Steps[Test];
      return Each.Op == BO_EQ && firstValue(Each.Inputs[1]) == 0 &&
             Other.contains(Each.Inputs[0]);
    });
  };
  const auto Left = conjuncts(A), Right = conjuncts(B);
  return Denies(Left, Right) || Denies(Right, Left);
}

bool Program::rewrites(unsigned Node) const {
  return mentions(ByNode[Node].Operand, [&](unsigned Index) {
    return Steps[Index].What == Term::Load &&
           Steps[Index].Inputs[0] == ByNode[Node].Address;
  });
}

unsigned Program::peel(unsigned Index) const {
  for (unsigned Depth = 0; Depth < MaxDepth && Steps[Index].What == Term::Cast;
       ++Depth)
    Index = Steps[Index].Inputs[0];
  return Index;
}

bool Program::isStrided(unsigned Index, unsigned Depth) const {
  constexpr unsigned MaxTerms = 3;
  const Step &Each = Steps[peel(Index)];
  if (Each.What == Term::Loop)
    return Steps[peel(Each.Inputs[1])].Op == BO_Add;
  return Each.Op == BO_Add && Depth < MaxTerms &&
         (isStrided(Each.Inputs[0], Depth + 1) ||
          isStrided(Each.Inputs[1], Depth + 1));
}

std::optional<int64_t> Program::firstValue(unsigned Index) const {
  return FirstTrip(Steps[Index].Id);
}

bool Program::mentions(unsigned Index, llvm::function_ref<bool(unsigned)> Test,
                       bool ThroughLoads) const {
  llvm::SmallSetVector<unsigned, 16> Work;
  Work.insert(Index);
  for (size_t Next = 0; Next < std::min(Work.size(), MaxSearched); ++Next) {
    const Step &Each = Steps[Work[Next]];
    if (Work[Next] && Test(Work[Next]))
      return true;
    if (ThroughLoads || (Each.What != Term::Load && Each.What != Term::Fetch))
      Work.insert_range(Each.Inputs);
  }
  return false;
}

} // namespace tl_atomic

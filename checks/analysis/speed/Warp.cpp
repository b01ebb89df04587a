//===- Warp.cpp - What the lanes of a warp have in common -----------------===//

#include "analysis/speed/Warp.h"

using namespace clang;

namespace tl_atomic {

using Search = Terms::Search;

constexpr int64_t UsualBlock = 256;
constexpr int64_t ManyLanes = 8;

static bool isOwnCoordinate(const Term &T) {
  return T.What == Term::Builtin &&
         (T.Number < BlockIndex || T.Number == LaneIndex);
}

static bool isTest(const Term &T) {
  return T.What == Term::Binary && (BinaryOperator::isComparisonOp(T.Op) ||
                                    BinaryOperator::isLogicalOp(T.Op));
}

Warp::Warp(const EventGraph &Kernel, const Launch &Shape)
    : Kernel(Kernel), Table(Kernel.terms()), Shape(Shape) {
  int64_t Threads = 1;
  for (const int64_t Extent : Shape.Block)
    Threads *= Extent ? Extent : WarpSize;
  if (Shape.MaxThreads)
    Threads = std::min(Threads, Shape.MaxThreads);
  for (int64_t Lane = 0; Lane < std::min(Threads, WarpSize); ++Lane)
    Lanes.emplace_back(Table, [this, Lane](Symbol, const Term &T, Evaluator &) {
      return ask(Lane, T);
    });
}

Evaluator::Result Warp::ask(int64_t Lane, const Term &T) const {
  if (T.What != Term::Builtin ||
      (T.Number >= GridSize && T.Number != LaneIndex))
    return std::nullopt;
  if (T.Number == LaneIndex)
    return Lane;
  const unsigned Dimension = T.Number % 3;
  const auto Extent = [&](unsigned Each) {
    return Shape.Block[Each] ? Shape.Block[Each] : UsualBlock;
  };
  if (T.Number >= BlockSize)
    return Extent(Dimension);
  if (T.Number >= BlockIndex)
    return 0;
  // A row of unknown length may be shorter than a warp.
  if (Dimension > 0 && !Shape.Block[0])
    return std::nullopt;
  for (unsigned Each = 0; Each < Dimension; ++Each)
    Lane /= Extent(Each);
  return Lane % Extent(Dimension);
}

bool Warp::agreesOn(Symbol Id, unsigned At) {
  const auto IsAround = [&](const Term &T) {
    return llvm::any_of(Kernel.loops(), [&](const EventGraph::Loop &Each) {
      return Each.Id == T.Number && Each.contains(At);
    });
  };
  return !Table.find(Id, [&](Symbol Part, const Term &T) {
    if (const Evaluator::Result First = Lanes.front()(Part))
      return llvm::all_of(Lanes,
                          [&](Evaluator &Lane) { return Lane(Part) == First; })
                 ? Search::Skip
                 : Search::Found;
    if (T.What == Term::Exchange) {
      const bool IsWhole =
          !T.Operands[2] || Lanes.front()(T.Operands[2]) == WarpSize;
      const bool IsSame =
          T.Number >= WarpTotal ||
          (T.Number == Broadcast && IsWhole && Lanes.front()(T.Operands[1]) &&
           agreesOn(T.Operands[1], At));
      return IsSame ? Search::Skip : Search::Found;
    }
    // Lanes may leave a loop after different trips.
    return T.isObscure() || isOwnCoordinate(T) || T.What == Term::Fetch ||
                   (T.What == Term::Loop && !IsAround(T))
               ? Search::Found
               : Search::Enter;
  });
}

/// Whether \p T is an equality that may well hold for one lane alone.
bool Warp::elects(const Term &T, unsigned At) {
  if (T.What != Term::Binary || !BinaryOperator::isEqualityOp(T.Op) ||
      isTest(Table[T.Operands[0]]))
    return false;
  const ArrayRef<Symbol> Sides = ArrayRef(T.Operands).take_front(2);
  if (llvm::all_of(Sides, [&](Symbol Side) { return agreesOn(Side, At); }))
    return false;
  if (T.Type.isFloating())
    return true;
  return llvm::any_of(Sides, [&](Symbol Side) {
    return Table.find(Side, [](Symbol, const Term &Part) {
      if (isOwnCoordinate(Part))
        return Search::Found;
      return Part.What == Term::Load || isTest(Part) ? Search::Skip
                                                     : Search::Enter;
    });
  });
}

bool Warp::crowds(unsigned At) {
  const Symbol Guard = Kernel[At].Guard;
  // What is not seen into can be an election. In a bound it seldom is, unless
  // it is a ticket or a vote.
  const auto FindUnseen = [&](Symbol Root, bool IsBound,
                              const auto &Self) -> bool {
    return Table.find(Root, [&](Symbol Id, const Term &T) {
      if (T.What == Term::Load || T.Type.isFloating())
        return Search::Skip;
      if (!IsBound && isTest(T) && BinaryOperator::isRelationalOp(T.Op))
        return Self(Id, true, Self) ? Search::Found : Search::Skip;
      if (T.What != Term::Fetch && T.What != Term::Exchange &&
          (IsBound || T.What != Term::Opaque || T.IsPure))
        return Search::Enter;
      return agreesOn(Id, At) ? Search::Skip : Search::Found;
    });
  };
  if (FindUnseen(Guard, false, FindUnseen))
    return false;

  const auto Arrives = [&](size_t Lane) {
    const auto Ask = [&](Symbol Id, const Term &T,
                         Evaluator &World) -> Evaluator::Result {
      if (const Evaluator::Result Known = Lanes[Lane](Id))
        return Known;
      if (T.What == Term::Loop)
        return World(T.Operands[0]);
      if (!elects(T, At) || (World(T.Operands[0]) && World(T.Operands[1])))
        return std::nullopt;
      return T.Op == BO_NE;
    };
    return Evaluator(Table, Ask).holds(Guard) != false;
  };
  return llvm::count_if(llvm::seq(Lanes.size()), Arrives) >= ManyLanes;
}

bool mayDivergeForCompiler(Symbol Id, const Terms &Table) {
  return Table.find(Id, [](Symbol, const Term &T) {
    if (isOwnCoordinate(T))
      return Search::Found;
    return T.What == Term::Exchange ? Search::Skip : Search::Enter;
  });
}

} // namespace tl_atomic

//===- Expectation.cpp - The launch that a kernel expects -----------------===//

#include "analysis/sync/Expectation.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p E changes a global cell that is the same for all threads, by what
/// that holds.
static bool isCommonUpdate(const Program &Code, unsigned Node, const Event &E) {
  return E.writes() && E.Spaces != Shared &&
         !Code[Code.operands(Node).Address].Diverges &&
         (E.reads() || Code.rewrites(Node));
}

/// Whether y and z of the index that begins with \p First are only tested for
/// zero or made into a rank, as code does that suits any shape.
static bool hasIdleDimensions(const Program &Code, Coordinate First) {
  return llvm::all_of(Code.steps(), [&](const Program::Step &Each) {
    const auto IsLater = [&](unsigned Input) {
      const Program::Step &Read = Code[Code.peel(Input)];
      return Read.isMemberOf(First) && !Read.is(First);
    };
    const auto IsZero = [&](unsigned Input) {
      return Input && Code.firstValue(Input) == 0;
    };
    const auto IsExtent = [&](unsigned Input) {
      return Code.mentions(Input, [&](unsigned Part) {
        return Code[Part].isMemberOf(Coordinate(First + BlockSize));
      }) && (First == BlockIndex || !Code.usesBlockIndex(Input));
    };
    return Each.What == Term::Cast || llvm::none_of(Each.Inputs, IsLater) ||
           ((Each.Op == BO_Mul || Each.Op == BO_Add) &&
            llvm::any_of(Each.Inputs, IsExtent)) ||
           (BinaryOperator::isEqualityOp(Each.Op) &&
            llvm::any_of(Each.Inputs, IsZero));
  });
}

/// The least n for which all threads store to both "s[threadIdx.x]" and
/// "s[n + threadIdx.x]" in shared memory; or zero.
static int64_t leastRow(const EventGraph &Graph, const Program &Code) {
  const auto IsThread = [&](unsigned Index) {
    return Code[Code.peel(Index)].is(ThreadIndex);
  };
  llvm::SmallDenseSet<Symbol> Filled;
  int64_t Least = 0;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const Program::Step &Address = Code[Code.operands(Node).Address];
    if (E.What != Event::Write || E.Spaces != Shared ||
        Address.What != Term::Offset || !Code.isForWholeBlock(Node))
      return;
    const Symbol Array =
        symbol(Address.Inputs[0], Address.Number, Code.operands(Node).Guard);
    if (IsThread(Address.Inputs[1]))
      Filled.insert(Array);
    const Program::Step &Sum = Code[Code.peel(Address.Inputs[1])];
    const unsigned Start = Sum.Inputs[IsThread(Sum.Inputs[0])];
    if (Sum.Op != BO_Add || llvm::none_of(Sum.Inputs, IsThread) ||
        Code[Start].Carrier || !Filled.contains(Array))
      return;
    if (const int64_t Row = Code.firstValue(Start).value_or(0); Row >= WarpSize)
      Least = Least ? std::min(Least, Row) : Row;
  });
  return Least;
}

Expectation::Expectation(const EventGraph &Graph, const Program &Code,
                         const Launch &Shape)
    : Stride(leastRow(Graph, Code)) {
  const auto Is = [&](Coordinate Which) {
    return [&Code, Which](unsigned Index) { return Code[Index].is(Which); };
  };
  // A small step is a block's size only as one of a template's many.
  const int64_t LeastStride =
      Graph.root().Function->isTemplateInstantiation() ? 1 : WarpSize;
  llvm::SmallSetVector<int64_t, 4> Added;
  bool HasFirstLanes = false;
  for (const Program::Step &Each : Code.steps()) {
    if (Each.What == Term::Builtin)
      Reads.set(Each.Number == LaneIndex ? 0 : Each.Number);
    Halves |= (Each.Op == BO_Div || Each.Op == BO_Shr) &&
              Code.firstValue(Each.Inputs[1]) == 1 + (Each.Op == BO_Div) &&
              !Code[Each.Inputs[0]].Diverges &&
              Code.mentions(Each.Inputs[0], Is(BlockSize));
    if (const Program::Step &Next = Code[Code.peel(Each.Inputs[1])];
        Each.What == Term::Loop && Is(ThreadIndex)(Code.peel(Each.Inputs[0])) &&
        Next.Op == BO_Add && &Code[Code.peel(Next.Inputs[0])] == &Each &&
        !Code[Code.loops()[Each.Loop - 1].Entered].Diverges)
      if (const int64_t Step = Code.firstValue(Next.Inputs[1]).value_or(0);
          Step >= LeastStride)
        Stride = Stride ? std::min(Stride, Step) : Step;
    // Such as "threadIdx.x + 1 == 1024".
    if (const Program::Step &Sum = Code[Code.peel(Each.Inputs[0])];
        Each.Op == BO_EQ && Sum.Op == BO_Add &&
        Is(ThreadIndex)(Code.peel(Sum.Inputs[0])))
      Size = std::max(Size, Code.firstValue(Each.Inputs[1]).value_or(0));
    if (const Program::Step &Lane = Code[Code.peel(Each.Inputs[0])];
        BinaryOperator::isEqualityOp(Each.Op) &&
        Is(ThreadIndex)(Code.peel(Lane.Inputs[0])))
      HasFirstLanes |=
          (Lane.Op == BO_Rem || Lane.Op == BO_And) &&
          Code.firstValue(Lane.Inputs[1]) == WarpSize - (Lane.Op == BO_And);
    // Such as the total of a scan, in "sums[blockDim.x - 1]".
    if (const Program::Step &Place = Code[Code.peel(Each.Inputs[1])];
        Each.What == Term::Offset && Place.Op == BO_Sub)
      SinglesOutLast |= Is(BlockSize)(Code.peel(Place.Inputs[0])) &&
                        Code.firstValue(Place.Inputs[1]) == 1;
    SinglesOutLastLane |= Each.Op == BO_EQ && Code[Each.Inputs[0]].Diverges &&
                          Code.firstValue(Each.Inputs[1]) == WarpSize - 1;
    for (const unsigned Side : {0, 1}) {
      const Program::Step &Product = Code[Code.peel(Each.Inputs[Side])];
      if (Each.Op != BO_Add || Product.Op != BO_Mul ||
          !Is(ThreadIndex)(Code.peel(Each.Inputs[!Side])))
        continue;
      for (const unsigned Factor : {0, 1})
        HasRowsOfWarps |= Is(Coordinate(ThreadIndex + 1))(
                              Code.peel(Product.Inputs[Factor])) &&
                          Code.firstValue(Product.Inputs[!Factor]) == WarpSize;
    }
    // A library adds the ranks of the other dimensions, which may be zero.
    if (const Program::Step &Rank = Code[Code.peel(Each.Inputs[0])];
        Each.Op == BO_Div && Rank.Op == BO_Add &&
        Code.firstValue(Each.Inputs[1]) == WarpSize)
      HasWarps |=
          Is(ThreadIndex)(Code.peel(Rank.Inputs[1])) &&
          (Code.firstValue(Rank.Inputs[0]) == 0 ||
           (Shape.Block[1] == 1 && !Code.usesBlockIndex(Rank.Inputs[0])));
    if (Each.What != Term::Binary ||
        !Is(ThreadIndex)(Code.peel(Each.Inputs[0])))
      continue;
    const bool Compares = BinaryOperator::isComparisonOp(Each.Op);
    SinglesOutLast |= Compares &&
                      Code.mentions(Each.Inputs[1], Is(BlockSize)) &&
                      BinaryOperator::isEqualityOp(Each.Op);
    const std::optional<int64_t> Right = Code.firstValue(Each.Inputs[1]);
    // Such as the first step of a tree.
    HasWarps |= Compares && Right > WarpSize && !Code[Each.Inputs[1]].Diverges;
    if (!Right || Code[Each.Inputs[1]].Carrier)
      continue;
    if (Compares)
      Size = std::max(Size, *Right + BinaryOperator::isEqualityOp(Each.Op));
    HasWarps |= (Each.Op == BO_Shr && *Right == 5) ||
                ((Compares || Each.Op == BO_Div) && *Right >= WarpSize);
    SplitsRows |= llvm::is_contained<std::pair<BinaryOperatorKind, int64_t>>(
        {{BO_Shr, 5},
         {BO_Div, WarpSize},
         {BO_Rem, WarpSize},
         {BO_And, WarpSize - 1}},
        std::pair(Each.Op, *Right));
    if (BinaryOperator::isEqualityOp(Each.Op) || Each.Op == BO_LT ||
        Each.Op == BO_GE)
      Bounds.insert(*Right);
    if (Each.Op == BO_EQ)
      Named.insert(*Right);
    SkipsFirst |=
        (Each.Op == BO_GT && *Right == 0) || (Each.Op == BO_GE && *Right == 1);
    if (*Right > WarpSize && (Each.Op == BO_Add || Each.Op == BO_Div))
      (Each.Op == BO_Add ? Added : Partners).insert(*Right);
  }
  for (const Coordinate First : {ThreadIndex, BlockIndex})
    if (const auto &Extent = First == ThreadIndex ? Shape.Block : Shape.Grid;
        !Extent[1] && !Extent[2] && Reads[First + 1] && Reads[First + 2] &&
        hasIdleDimensions(Code, First))
      Reads.reset(First + 1).reset(First + 2);
  Partners.insert_range(llvm::make_filter_range(
      Added, [&](int64_t Each) { return Bounds.contains(Each); }));
  // The first lane of each warp is not the block's first thread.
  HasWarps |= HasFirstLanes && Named.contains(0);
  llvm::SmallDenseSet<unsigned> Tickets;
  const bool HasNoIndex = Reads.none();
  bool GoesByTickets = false, IsWorker = false;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const Program::Operands &Uses = Code.operands(Node);
    const bool IsTicket =
        E.Spaces == Global &&
        (E.performs(Operation::Add) || E.performs(Operation::Inc)) &&
        E.Type.isInteger();
    if (IsTicket && Uses.Result)
      Tickets.insert(Uses.Result);
    IsWorker |= Graph.nodes()[Node].Loop != EventGraph::None ||
                (E.What == Event::Atomic && E.Visibility == Scope::Block);
    GoesByTickets |=
        HasNoIndex && Code.mentions(Uses.Address, [&](unsigned Index) {
          return Tickets.contains(Index);
        });
    // A ticket may stand for the block's index, and does if the block shares
    // it.
    Reads[BlockIndex] =
        Reads[BlockIndex] || Reads[GridSize] ||
        (Shape.Where && !Reads[BlockIndex + 1] && !Reads[BlockIndex + 2] &&
         (IsTicket || (!Shape.MayBeSingle && isCommonUpdate(Code, Node, E)))) ||
        (E.Spaces == Shared && !Code[Uses.Address].Diverges &&
         Tickets.contains(Code.peel(Uses.Operand)));
    // The last thread is the nearest to the next block's cells.
    SinglesOutLast |= Reads[ThreadIndex] && E.What == Event::Atomic &&
                      E.Spaces == Global && E.Visibility >= Scope::Block;
    SyncsWarp |= E.What == Event::Barrier && E.Visibility == Scope::Warp;
    ActsAsWarp |= E.Visibility == Scope::Warp;
    HasBarrier |= E.What == Event::Barrier && E.Visibility == Scope::Block;
  });
  // Workers that have no use for their indices go by tickets alone.
  if (GoesByTickets && IsWorker && isKernel(Graph.root().Function))
    Reads.set(ThreadIndex).set(BlockIndex);
  // Where a block has rows, those may be its warps.
  HasWarps |= Reads[BlockSize] && HasBarrier &&
              (!Reads[ThreadIndex + 1] || Shape.Block[1]);
}

} // namespace tl_atomic

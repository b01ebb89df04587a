//===- Crowd.cpp - The threads that stand for a launch --------------------===//

#include "analysis/sync/Crowd.h"
#include "analysis/sync/Expectation.h"
#include "analysis/sync/Wraps.h"

using namespace clang;

namespace tl_atomic {

// The BlockIds after those of block zero and its three neighbours.
constexpr unsigned WrappedBlock = 4, ThirdBlock = 5, DiagonalBlock = 6;

/// Whether one thread waits for its block on a global flag that the kernel also
/// sets, and so for another block.
static bool waitsForBlocks(const EventGraph &Graph, const Program &Code,
                           const Roles &Role) {
  const auto NamesThread = [&](unsigned Index) {
    const Program::Step &Left = Code[Code.peel(Code[Index].Inputs[0])];
    return BinaryOperator::isEqualityOp(Code[Index].Op) &&
           Left.is(ThreadIndex) && Code.firstValue(Code[Index].Inputs[1]);
  };
  llvm::SmallDenseSet<Symbol> Awaited;
  bool Waits = false;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    // At system scope it may wait for a peer.
    if (E.Spaces == Shared || !Role.isFlag(Node) ||
        (E.What == Event::Atomic && E.Visibility == Scope::System) ||
        !Code.mentions(Code.operands(Node).Guard, NamesThread))
      return;
    if (Role.wait(Node) == Wait::Spin)
      Awaited.insert(Role.group(Node).id());
    else if (E.What == Event::Atomic && Role.updates(Node))
      Waits |= Awaited.contains(Role.group(Node).id());
  });
  return Waits;
}

SampleThread Crowd::at(std::array<int64_t, 3> Index, unsigned Block) const {
  SampleThread New;
  New.Index = Index;
  if (Block == ThirdBlock)
    New.Block[0] = 2;
  else if (Block == DiagonalBlock)
    New.Block = {1, 1, 0};
  else if (Block && Block != WrappedBlock)
    New.Block[Block - 1] = 1;
  const int64_t Rank =
      Index[0] + (BlockExtent[0] * (Index[1] + (BlockExtent[1] * Index[2])));
  New.BlockId = Block;
  New.WarpId = (Rank / WarpSize * (DiagonalBlock + 1)) + Block;
  New.Lane = Rank % WarpSize;
  return New;
}

void Crowd::insert(const SampleThread &New) {
  SampleThread *End =
      llvm::partition_point(Threads, [&](const SampleThread &Each) {
        return Each.BlockId <= New.BlockId;
      });
  if (End[-1].BlockId == New.BlockId &&
      llvm::none_of(Threads, [&](const SampleThread &Each) {
        return Each.BlockId == New.BlockId && Each.Index == New.Index;
      }))
    Threads.insert(End, New);
}

void Crowd::admit(std::array<int64_t, 3> Index, bool InNextBlockToo) {
  insert(at(Index, 0));
  if (InNextBlockToo)
    insert(at(Index, 1));
}

void Crowd::fillNextBlock() {
  for (size_t Who = 0; Who < Threads.size() && Threads[Who].BlockId == 0; ++Who)
    insert(at(Threads[Who].Index, 1));
}

void Crowd::addLaterBlocks(const Launch &Shape) {
  const auto Has = [&](unsigned Block) {
    return llvm::any_of(Threads, [&](const SampleThread &Each) {
      return Each.BlockId == Block;
    });
  };
  if (Has(1) && (!Shape.Grid[0] || Shape.Grid[0] > 2))
    Threads.push_back(at({}, ThirdBlock));
  if (Has(1) && Has(2))
    Threads.push_back(at({}, DiagonalBlock));
}

SampleThread Crowd::withRank(int64_t Rank) const {
  const int64_t Row = Rank / BlockExtent[0];
  return at({Rank % BlockExtent[0], Row % BlockExtent[1], Row / BlockExtent[1]},
            0);
}

Crowd::Crowd(const EventGraph &Graph, const Program &Code, const Roles &Role,
             const Launch &Shape) {
  Expectation Wants(Graph, Code, Shape);
  if (!Wants.Reads[BlockIndex] && Role.hasWaits())
    Wants.Reads[BlockIndex] = waitsForBlocks(Graph, Code, Role);
  // A block that leaves its waiting to one thread is more than a warp.
  Wants.HasWarps |=
      Wants.HasBarrier && Role.hasWaits() && !Wants.Reads[ThreadIndex + 1];
  // An extent that is no constant exceeds one if the code reads its index.
  const auto IsWide = [&](unsigned Which) {
    const int64_t Extent =
        (Which < BlockIndex ? Shape.Block : Shape.Grid)[Which % 3];
    return Extent != 1 && (Wants.Reads[Which] || (Extent && Which % 3 == 0));
  };
  BlockExtent = Shape.Block;
  for (const unsigned Which : {1, 2}) {
    if (BlockExtent[Which])
      continue;
    BlockExtent[Which] = IsWide(Which) ? 2 : 1;
    // A launch that shows its last extent has chosen to have rows.
    if (!Shape.Block[2])
      Doubtful |= 1 << Which;
  }
  const bool IsFlat = BlockExtent[1] * BlockExtent[2] == 1;
  int64_t Known = Shape.Block[0];
  if (!Known && IsFlat)
    Known = Shape.MaxThreads;
  // Then each row of the block is a warp.
  if (!Known && !IsFlat &&
      (Wants.HasRowsOfWarps || (Wants.SyncsWarp && !Wants.SplitsRows)))
    Known = WarpSize;
  constexpr int64_t Usual = 256, Most = 1024;
  // More threads than that would do the loop's work twice.
  if (!Shape.Block[0] && Wants.Stride && Wants.Stride < (Known ? Known : Usual))
    Known = Wants.Stride;
  const int64_t Likely = std::clamp(Wants.Size, Usual, Most);
  BlockExtent[0] = IsFlat || Wants.HasWarps ? Likely : WarpSize;
  if (Known)
    BlockExtent[0] = Known;

  llvm::SmallSetVector<int64_t, 8> Leaders, All;
  Leaders.insert(0);
  if (Known || Wants.SinglesOutLast)
    Leaders.insert(BlockExtent[0] - 1);
  constexpr size_t MaxLeaders = 4;
  for (const int64_t Named : Wants.Named)
    if (Named > 1 && Named < BlockExtent[0] && Leaders.size() < MaxLeaders)
      Leaders.insert(Named);
  for (const int64_t Bound : Wants.Bounds)
    if (Bound > 1 && Bound < Known && Leaders.size() < MaxLeaders)
      Leaders.insert(Bound);
  if (Wants.SinglesOutLastLane && BlockExtent[0] >= WarpSize)
    Leaders.insert(WarpSize - 1);
  All.insert_range(Leaders);
  if (IsWide(ThreadIndex) && Known != 1)
    All.insert(1);
  if (Wants.SkipsFirst && All.contains(1) && Known != 2)
    All.insert(2);
  if (Known ? Known > WarpSize : Wants.HasWarps)
    All.insert(WarpSize);
  if (Wants.SinglesOutLastLane && All.contains(WarpSize) &&
      BlockExtent[0] >= 2 * WarpSize)
    All.insert((2 * WarpSize) - 1);
  IsOfAnySize =
      !Known && !Wants.HasWarps && Wants.Reads[BlockSize] && !Wants.ActsAsWarp;
  HasUnseenWarps = !Known && !Wants.HasWarps && Wants.HasBarrier;

  for (const int64_t Partner : Wants.Partners.getArrayRef().take_front(2))
    if (!Known && Partner < BlockExtent[0])
      All.insert(Partner);
  // The partner of the first thread, in the first step of a tree.
  if ((Known || Wants.Halves) && BlockExtent[0] > 2 * WarpSize &&
      Wants.HasBarrier)
    All.insert(BlockExtent[0] / 2);

  Certain = Known ? Known : 1 + (Wants.HasWarps * WarpSize);
  for (const int64_t Partner : Wants.Partners)
    if (!Known && IsFlat && Partner < BlockExtent[0])
      Certain = std::max(Certain, Partner + 1);
  for (const int64_t Rows : llvm::drop_begin(Shape.Block))
    if (Known && Rows)
      Certain = std::min(std::min(Certain, Most) * Rows, Most);

  const auto Add = [&](std::array<int64_t, 3> Index, unsigned Block) {
    Threads.push_back(at(Index, Block));
  };
  SmallVector<int64_t> Sorted = All.takeVector();
  llvm::sort(Sorted);
  for (const int64_t X : Sorted)
    Add({X, 0, 0}, 0);
  if (IsWide(1))
    Add({0, 1, 0}, 0);
  if (IsWide(2))
    Add({0, 0, 1}, 0);
  // Each layer may have a role of its own, and warps to share that.
  if (IsWide(2) && llvm::is_contained(Sorted, WarpSize))
    Add({WarpSize, 0, 1}, 0);
  // Where rows are short, the second warp begins in a later one.
  if (Certain > WarpSize && (IsWide(1) || IsWide(2)) &&
      llvm::all_of(Threads,
                   [](const SampleThread &Each) { return Each.WarpId == 0; }))
    Threads.push_back(withRank(WarpSize));
  if (IsWide(BlockIndex))
    for (const int64_t X : Sorted)
      if (Leaders.contains(X) || X == WarpSize)
        Add({X, 0, 0}, 1);
  for (const unsigned Which : {1, 2}) {
    if (!IsWide(BlockIndex + Which))
      continue;
    Add({}, Which + 1);
    // It may be handed what a later warp has written.
    if (Role.hasWaits() && llvm::is_contained(Sorted, WarpSize))
      Add({WarpSize, 0, 0}, Which + 1);
    else if (Role.hasWaits() && IsWide(1))
      Add({0, 1, 0}, Which + 1);
  }

  // The first block whose index wraps around to that of block zero.
  const unsigned Wrap =
      IsWide(BlockIndex) ? findWrap(Graph, Code, BlockExtent[0]) : 0;
  const std::optional<int64_t> Period = periodOf(Code, Wrap);
  if (!Wrap || (Period && Shape.Grid[0] && Shape.Grid[0] <= Period))
    return;
  Add({}, WrappedBlock);
  SampleThread &Far = Threads.back();
  Far.Block[0] = Period.value_or(0);
  Far.IsInLaterBlock = !Period;
  Far.Period = Period ? 0 : Code[Wrap].Inputs[1];
}

} // namespace tl_atomic

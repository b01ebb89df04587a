//===- Crowd.h - The threads that stand for a launch ------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_CROWD_H
#define TL_ATOMIC_ANALYSIS_SYNC_CROWD_H

#include "analysis/events/Threads.h"
#include "analysis/sync/Roles.h"

namespace tl_atomic {

struct SampleThread : Thread {
  /// Equal for the threads of one block, and of one warp.
  unsigned BlockId = 0, WarpId = 0;
  unsigned Lane = 0;
  /// In a later block, the step that gives its blockIdx.x.
  unsigned Period = 0;
};

/// Threads on both sides of each boundary that the code or its launch shows.
struct Crowd {
  Crowd(const EventGraph &Graph, const Program &Code, const Roles &Role,
        const Launch &Shape);

  bool isOneBlock() const { return Threads.back().BlockId == 0; }
  /// Adds a thread after the others of the first block.
  void admit(std::array<int64_t, 3> Index, bool InNextBlockToo);
  /// Gives block 1 all the threads that the first has.
  void fillNextBlock();
  /// Adds the first thread of the blocks 2 and (1, 1), if the grid may have
  /// those.
  void addLaterBlocks(const Launch &Shape);
  /// The thread of the first block that has this place in it.
  SampleThread withRank(int64_t Rank) const;

  /// Those of the first block come first.
  llvm::SmallVector<SampleThread, 8> Threads;
  /// The launch's, or else a likely one.
  std::array<int64_t, 3> BlockExtent{};
  /// How many threads the launch or the code shows a block to have.
  int64_t Certain = 1;
  /// The Origin bits of the coordinates in which a block may have one thread.
  uint16_t Doubtful = 0;
  /// A barrier suggests more warps, but nothing shows where they begin.
  bool HasUnseenWarps = false;

  /// The code suits a block of any size, and shows nothing of its warps.
  bool IsOfAnySize = false;

private:
  SampleThread at(std::array<int64_t, 3> Index, unsigned Block) const;
  /// After the others of its block, unless the crowd has it or lacks that
  /// block.
  void insert(const SampleThread &New);
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_CROWD_H

//===- Expectation.h - The launch that a kernel expects ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_EXPECTATION_H
#define TL_ATOMIC_ANALYSIS_SYNC_EXPECTATION_H

#include "analysis/events/Launch.h"
#include "analysis/sync/Program.h"
#include "llvm/ADT/SetVector.h"
#include <bitset>

namespace tl_atomic {

/// What the code shows of the shape that it expects.
struct Expectation {
  Expectation(const EventGraph &Graph, const Program &Code,
              const Launch &Shape);

  std::bitset<CoordinateCount> Reads;
  bool HasWarps = false, HasBarrier = false;
  /// Whether it has __syncwarp, and finds a warp or a lane from threadIdx.x.
  bool SyncsWarp = false, SplitsRows = false;
  /// It has __syncwarp, a shuffle or a vote.
  bool ActsAsWarp = false;
  bool SinglesOutLast = false, SinglesOutLastLane = false, Halves = false;
  /// It has "threadIdx.x > 0".
  bool SkipsFirst = false;
  /// It has "threadIdx.y * 32 + threadIdx.x".
  bool HasRowsOfWarps = false;
  /// A block has at least so many threads, if it has all that the code names.
  int64_t Size = 0;
  /// The least step of a loop by which all threads share out work, or the least
  /// row of which each fills one cell; or zero.
  int64_t Stride;
  /// The numbers that threadIdx.x is compared with.
  llvm::SmallSetVector<int64_t, 4> Bounds;
  /// The threads that it takes for granted, as in "threadIdx.x / 64", or in
  /// "threadIdx.x + 64" below that bound.
  llvm::SmallSetVector<int64_t, 4> Partners;
  /// Those of the bounds that single out one thread.
  llvm::SmallSetVector<int64_t, 4> Named;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_EXPECTATION_H

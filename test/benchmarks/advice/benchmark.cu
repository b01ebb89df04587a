// Each sample before and after the advice. run.py makes the fixed copy, builds
// this and judges its output.

#include "benchmarks/runtime/measure.cuh"

// First, so that the fixed copy's include does nothing inside its namespace.
#include <tl_atomic/atomic.cuh>

namespace before {
#include "Inputs/samples.cuh"
} // namespace before
namespace after {
#if __has_include(<samples.fixed.cuh>)
#include <samples.fixed.cuh>
#else
using namespace before;
#endif
} // namespace after

template <class T> using sample = void (*)(T *, unsigned);

template <class T> launcher launcher_of(sample<T> kernel, unsigned skew) {
  return [=](void *cells, unsigned slots, unsigned updates) {
    kernel<<<updates / block_size, block_size>>>(static_cast<T *>(cells) + skew,
                                                 slots);
  };
}

struct shape {
  std::vector<unsigned> slot_counts;
  unsigned width = 1;
  /// How many cells past an aligned address the slots start.
  unsigned skew = 0;
};

template <class T>
void time_sample(stopwatch &watch, const char *name, const shape &cells,
                 sample<int> oracle, sample<T> slow, sample<T> fast) {
  watch.run<T>(
      {name,
       cells.slot_counts,
       [=](unsigned slots) { return (slots * cells.width / 64 + 1) * 64; },
       launcher_of(oracle, cells.skew),
       {{"before", launcher_of(slow, cells.skew)},
        {"after", launcher_of(fast, cells.skew)}}});
}

int main(int argc, char **argv) try {
  stopwatch watch(argc > 1 ? argv[1] : "");
  const auto rows = [](unsigned width, unsigned skew = 0) {
    return shape{{1U << 20, 4096, 64}, width, skew};
  };
  // At 64 slots the slow versions of these take seconds.
  const auto narrow = [](unsigned width) {
    return shape{{1U << 20, 4096, 512}, width};
  };
  const shape cells = {{all_updates, 4096, 64}};
  const shape warps = {{1U << 17, 1024, 1}};
  const shape nines = {{1U << 17, 1024, 64}, 9};

#define TIME(NAME, SHAPE, KERNEL, TYPE, ...)                                   \
  time_sample<TYPE>(watch, NAME, SHAPE, before::KERNEL<int, ##__VA_ARGS__>,    \
                    before::KERNEL<TYPE, ##__VA_ARGS__>,                       \
                    after::KERNEL<TYPE, ##__VA_ARGS__>)
  TIME("2 floats", rows(2), two, float);
  TIME("3 floats", rows(3), three, float);
  TIME("4 floats", rows(4), four, float);
  TIME("8 floats", rows(8), looped, float, 8);
  TIME("4 misaligned floats", rows(4, 1), four, float);
  TIME("2 halves", narrow(2), two, __half);
  TIME("3 halves", narrow(3), three, __half);
  TIME("4 halves", narrow(4), four, __half);
  TIME("8 halves", narrow(8), looped, __half, 8);
  TIME("8 bf16", narrow(8), looped, __nv_bfloat16, 8);

  TIME("double add", cells, summed, double);
  TIME("float add", cells, summed, float);
  TIME("int32 add", cells, summed, int);
  TIME("int32 max", cells, raised, int);
  TIME("float max", cells, raised, float);
  TIME("double max", cells, raised, double);
  TIME("int16 max", cells, raised, short);
  TIME("half max", cells, raised, __half);

  TIME("float by warp", warps, by_warp, float);
  TIME("double by warp", warps, by_warp, double);
  TIME("int32 by warp", warps, by_warp, int);
  TIME("half by warp", (shape{{1U << 17, 1024}}), by_warp, __half);
  TIME("1 add in 2 lanes", warps, some, float, 2);
  TIME("1 add in 7 lanes", warps, some, float, 7);
  TIME("1 add in 15 lanes", warps, some, float, 15);
  TIME("9 adds in 2 lanes", nines, nine, float, 2);
  TIME("9 adds in 7 lanes", nines, nine, float, 7);
  TIME("9 adds in 15 lanes", nines, nine, float, 15);
  TIME("9 adds in 25 lanes", nines, nine, float, 25);
  TIME("helper by warp", warps, helped, float, 32);
  TIME("helper by thread", cells, helped, float, 1);
#undef TIME
} catch (const std::exception &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

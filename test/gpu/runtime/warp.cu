// warp_add: every thread's value arrives, whichever threads call it together
// and whichever of their addresses agree.

#include "device.cuh"

#include <random>
#include <tl_atomic/atomic.cuh>

constexpr unsigned row_length = 16;
constexpr unsigned rows_a_warp = 2;

/// What one thread does.
struct turn {
  bool takes_part;
  unsigned first_row, second_row;
  int value;
};

template <class T>
__global__ void add_to_rows(T *cells, const turn *turns, unsigned *unseen) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const turn own = turns[thread];
  if (!own.takes_part)
    return;
  T *rows = cells + thread / 32 * rows_a_warp * row_length;
  T *first = rows + own.first_row * row_length;
  T *second = rows + own.second_row * row_length;
  tl_atomic::warp_add(first, own.value);
  if (own.value != 0 && static_cast<float>(tl_atomic::load(first)) == 0)
    atomicAdd(unseen, 1);
  tl_atomic::warp_add(first + 1, own.value, second + 2, own.value);
  tl_atomic::warp_add<3>(first + 3, {own.value, 1, own.value});
  tl_atomic::warp_add<10>(second + 6, [&](int i) { return own.value + i % 2; });
}

/// Warps with any number of threads that take part, anywhere among the lanes.
/// In three of five warps they agree on both rows.
static std::vector<turn> draw_turns(unsigned warps) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must be repeatable.
  std::mt19937 random;
  std::vector<turn> turns;
  for (unsigned warp = 0; warp < warps; ++warp)
    for (unsigned lane = 0; lane < 32; ++lane)
      turns.push_back({random() % 32 < warp % 34,
                       warp % 5 == 0 && random() % 16 == 0,
                       warp % 5 == 1 && random() % 16 == 0,
                       static_cast<int>(random() % 3)});
  return turns;
}

template <class T>
static void test_type(report &tests, const char *name, unsigned warps) {
  const std::vector<turn> turns = draw_turns(warps);
  std::vector<int> expected(size_t{warps} * rows_a_warp * row_length);
  for (size_t thread = 0; thread < turns.size(); ++thread) {
    const turn own = turns[thread];
    for (unsigned i = 0; own.takes_part && i < row_length; ++i) {
      const unsigned row = i == 2 || i >= 6 ? own.second_row : own.first_row;
      expected[(thread / 32 * rows_a_warp + row) * row_length + i] +=
          i == 4 ? 1 : own.value + (i >= 6 && i % 2 == 1);
    }
  }
  const device_array<T> cells(expected.size());
  const device_array<turn> device_turns(turns);
  const device_array<unsigned> unseen(1);
  add_to_rows<<<warps / 4, 128>>>(cells.data(), device_turns.data(),
                                  unseen.data());
  const std::vector<T> got = cells.read();
  bool is_right = true;
  for (size_t i = 0; i < got.size(); ++i)
    is_right &= static_cast<float>(got[i]) ==
                static_cast<float>(static_cast<T>(expected[i]));
  tests.expect(is_right, "result", name);
  tests.expect(unseen.read()[0] == 0, "order", name);
}

int main(int argc, char **argv) {
  const unsigned warps = argc > 1 ? std::stoul(argv[1]) / 8 : 1U << 14;
  report tests;
  test_type<float>(tests, "float", warps);
  test_type<double>(tests, "double", warps);
  test_type<__half>(tests, "half", warps);
  test_type<__nv_bfloat16>(tests, "bf16", warps);
  test_type<int8_t>(tests, "int8", warps);
  test_type<int>(tests, "int32", warps);
  test_type<int64_t>(tests, "int64", warps);
  return tests.finish();
}

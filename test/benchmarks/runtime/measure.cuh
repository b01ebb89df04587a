// Times contenders on the same updates, and checks what each leaves in memory.
// Prints one CSV line for each case, contender and number of slots.
#pragma once

#include "gpu/runtime/device.cuh"

#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <functional>
#include <numeric>
#include <regex>
#include <type_traits>

constexpr unsigned all_updates = 1U << 22;
constexpr unsigned block_size = 256;

__host__ __device__ inline unsigned hash(unsigned x) {
  x = (x ^ x >> 16) * 0x85ebca6bU;
  x = (x ^ x >> 13) * 0xc2b2ae35U;
  return x ^ x >> 16;
}

/// Which values a case uses, and how they combine. They are small integers, so
/// that every type and every order of arrival gives the same result.
enum class rule { sum, uneven_sum, walk, count, max, min, bits, mark };

template <rule Rule, class T>
__device__ int value_of(unsigned random, unsigned slot) {
  if constexpr (Rule == rule::sum && std::is_integral_v<T>)
    return static_cast<int>(random & 7);
  else if constexpr (Rule == rule::sum || Rule == rule::uneven_sum)
    return static_cast<int>(random & 14) - 7;
  else if constexpr (Rule == rule::walk)
    return static_cast<int>(random & 2) - 1;
  else if constexpr (Rule == rule::count)
    return 1;
  else if constexpr (Rule == rule::bits)
    return 1 << (random % 7);
  else if constexpr (Rule == rule::mark)
    return static_cast<int>(slot % 100 + 1);
  else
    return static_cast<int>(random) >> (sizeof(T) < 4 ? 20 : 8);
}

/// How many of those values a cell can sum without rounding, with seven
/// standard deviations to spare. Where the timed runs exceed it, a shorter one
/// is checked.
template <class T>
constexpr size_t exact_updates =
    std::is_same_v<T, __half>          ? 4096
    : std::is_same_v<T, __nv_bfloat16> ? 64
                                       : all_updates;

/// The oracle: CUDA's own 32-bit atomics.
template <rule Rule> __device__ void combine(int *cell, int value) {
  if constexpr (Rule <= rule::count)
    atomicAdd(cell, value);
  else if constexpr (Rule == rule::max)
    atomicMax(cell, value);
  else if constexpr (Rule == rule::min)
    atomicMin(cell, value);
  else
    atomicOr(cell, value);
}

template <class T>
__global__ void compare(const T *cells, const int *expected, unsigned *wrong) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (!(cells[i] == static_cast<T>(expected[i])))
    *wrong = 1;
}

/// Makes some updates on some slots.
using launcher = std::function<void(void *, unsigned slots, unsigned updates)>;

struct contender {
  std::string name;
  launcher launch;
};

struct trial {
  std::string name;
  std::vector<unsigned> slot_counts;
  /// How many cells there are to compare, for a number of slots.
  std::function<unsigned(unsigned)> cell_count;
  launcher oracle;
  std::vector<contender> contenders;
};

class stopwatch {
public:
  /// Only the cases whose names match the expression `filter` are run.
  explicit stopwatch(const std::string &filter) : filter(filter) {
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
  }

  template <class T> void run(const trial &test) {
    if (!std::regex_search(test.name, filter))
      return;
    for (const unsigned slots : test.slot_counts)
      run<T>(test, slots);
  }

private:
  static constexpr float budget_ms = 300;
  static constexpr int most_runs = 101;

  template <class T> void run(const trial &test, unsigned slots) {
    const unsigned checked =
        std::min<size_t>(all_updates, slots * exact_updates<T>);
    const unsigned count = test.cell_count(slots);
    const device_array<int> expected(count);
    const device_array<T> cells(count);
    test.oracle(expected.data(), slots, checked);
    const auto time = [&](const contender &one, unsigned updates) {
      check(cudaMemsetAsync(cells.data(), 0, count * sizeof(T)));
      return milliseconds([&] { one.launch(cells.data(), slots, updates); });
    };

    struct record {
      const contender *who;
      bool right;
      std::vector<float> times;
    };
    std::vector<record> records;
    for (const contender &one : test.contenders) {
      time(one, 16 * block_size); // Loads the kernel.
      const float first = time(one, checked);
      const device_array<unsigned> wrong(1);
      compare<<<count / 64, 64>>>(cells.data(), expected.data(), wrong.data());
      records.push_back({&one, wrong.read()[0] == 0, {}});
      if (checked == all_updates)
        records.back().times.push_back(first);
    }
    // Taking turns spreads any drift of the card over all contenders.
    for (int turn = 0; turn < most_runs; ++turn)
      for (record &next : records)
        if (std::accumulate(next.times.begin(), next.times.end(), 0.0F) <
            budget_ms)
          next.times.push_back(time(*next.who, all_updates));

    for (record &next : records) {
      std::sort(next.times.begin(), next.times.end());
      std::printf("%s,%s,%u,%.5f,%s\n", test.name.c_str(),
                  next.who->name.c_str(), slots,
                  next.times[next.times.size() / 2],
                  next.right ? "right" : "wrong");
    }
    std::fflush(stdout);
  }

  template <class Launch> float milliseconds(const Launch &launch) {
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(stop));
    finish_kernels();
    float elapsed = 0;
    check(cudaEventElapsedTime(&elapsed, start, stop));
    return elapsed;
  }

  std::regex filter;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
};

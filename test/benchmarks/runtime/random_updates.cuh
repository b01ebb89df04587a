// The pattern of most cases: each thread updates one slot, picked at random.
#pragma once

#include "measure.cuh"

/// One update of `Lanes` cells.
template <class T, int Lanes> struct update {
  T *base;
  unsigned index;
  unsigned size;
  int values[Lanes];

  __device__ T *at() const { return base + index; }
  __device__ T value() const { return static_cast<T>(values[0]); }
  __device__ float real(int lane) const {
    return static_cast<float>(values[lane]);
  }

  /// Keeps an old value alive. It never holds what is looked for.
  template <class Old> __device__ void use(Old old) const {
    if (old == static_cast<Old>(0x7ffffff1) && size == 1)
      *base = value();
  }
};

template <rule Rule, class Kind, int Lanes, class T, class Update>
__device__ void update_one(T *cells, unsigned slots, unsigned id, Update run) {
  const unsigned random = hash(id + 1);
  // Squaring makes the first of n slots get 1 / sqrt(n) of the updates.
  const unsigned slot =
      Rule == rule::uneven_sum
          ? hash(__umulhi(__umulhi(random, random), slots)) & (slots - 1)
          : random & (slots - 1);
  update<T, Lanes> one = {cells, slot * Lanes, slots * Lanes, {}};
  for (int lane = 0; lane < Lanes; ++lane)
    one.values[lane] = value_of<Rule, Kind>(hash(random) >> lane, slot);
  run(one);
}

template <rule Rule, class Kind, int Lanes, class T, class Update>
__global__ void in_global(T *cells, unsigned slots, Update run) {
  update_one<Rule, Kind, Lanes>(cells, slots,
                                blockIdx.x * blockDim.x + threadIdx.x, run);
}

/// In shared memory each block has slots of its own, and makes this many
/// rounds.
constexpr unsigned rounds = 16;

template <rule Rule, class Kind, int Lanes, class T, class Update>
__global__ void in_shared(T *cells, unsigned slots, Update run) {
  alignas(16) __shared__ unsigned char bytes[4096 * Lanes * sizeof(T)];
  T *tile = reinterpret_cast<T *>(bytes);
  for (unsigned i = threadIdx.x; i < slots * Lanes; i += blockDim.x)
    tile[i] = static_cast<T>(0);
  __syncthreads();
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round)
    update_one<Rule, Kind, Lanes>(
        tile, slots, (blockIdx.x * rounds + round) * blockDim.x + threadIdx.x,
        run);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < slots * Lanes; i += blockDim.x)
    cells[blockIdx.x * slots * Lanes + i] = tile[i];
}

template <rule Rule, int Lanes> struct oracle_update {
  __device__ void operator()(const update<int, Lanes> &one) const {
    for (int lane = 0; lane < Lanes; ++lane)
      combine<Rule>(one.at() + lane, one.values[lane]);
  }
};

/// Collects the contenders of a case, and runs them.
template <rule Rule, class T, int Lanes = 1, bool Shared = false>
class random_case {
public:
  explicit random_case(const std::string &name) {
    test.name = name;
    test.slot_counts = {all_updates, 4096, 64};
    if (Shared)
      test.slot_counts = {4096, 64};
    if (Rule == rule::uneven_sum)
      test.slot_counts = {all_updates};
    test.cell_count = [](unsigned slots) {
      return slots * Lanes * (Shared ? all_updates / block_size / rounds : 1);
    };
    test.oracle = launcher_of<int>(oracle_update<Rule, Lanes>());
  }

  template <class Update> random_case &add(const char *name, Update run) {
    test.contenders.push_back({name, launcher_of<T>(run)});
    return *this;
  }

  void run(stopwatch &watch) const { watch.run<T>(test); }

private:
  template <class Cell, class Update> static launcher launcher_of(Update run) {
    return [run](void *cells, unsigned slots, unsigned updates) {
      if constexpr (Shared)
        in_shared<Rule, T, Lanes>
            <<<updates / block_size / rounds, block_size>>>(
                static_cast<Cell *>(cells), slots, run);
      else
        in_global<Rule, T, Lanes><<<updates / block_size, block_size>>>(
            static_cast<Cell *>(cells), slots, run);
    };
  }

  trial test;
};

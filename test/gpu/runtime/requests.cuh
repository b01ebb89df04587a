// Runs a list of atomic calls on the GPU, all at once. Operation, order, scope
// and address space are known only at run time, so one kernel covers them all.
#pragma once

#include "device.cuh"
#include "reference.cuh"

#include <cstring>
#include <tl_atomic/atomic.cuh>

/// One lane of a call. A call of N lanes takes N requests in a row.
struct request {
  uint64_t value;
  uint64_t expected;
  unsigned cell;
  cuda::memory_order order;
  cuda::thread_scope scope;
  /// The run of unguarded cells that the cell lies in.
  unsigned run_start = 0;
  unsigned run_length = 0;
};

/// `cluster` is the shared memory of one block, updated by it and another.
enum class space { global, shared, cluster };

struct job {
  operation op;
  bool fetch;
  space where;
  unsigned char *cells = nullptr;
  unsigned bytes = 0;
  const request *requests = nullptr;
  unsigned request_count = 0;
  uint64_t *results = nullptr;
  /// Cells that no request names. Threads watch them between their calls.
  const unsigned *guards = nullptr;
  unsigned guard_count = 0;
  unsigned *disturbances = nullptr;
};

constexpr unsigned shared_bytes = 44 << 10;

/// In 16 bits and more, a NaN with a payload: adding zero would change it.
constexpr uint64_t guard_bits = 0xfffffffffff1ff81;

template <class T> __device__ T as(uint64_t bits) {
  T value;
  memcpy(static_cast<void *>(&value), &bits, sizeof(T));
  return value;
}

template <class T> __device__ uint64_t bits_of(const T &value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T> __device__ bool is_guard(const T *cell) {
  const auto *bytes = reinterpret_cast<const volatile unsigned char *>(cell);
  bool intact = true;
  for (unsigned i = 0; i < sizeof(T); ++i)
    intact &= bytes[i] == static_cast<unsigned char>(guard_bits >> 8 * i);
  return intact;
}

__device__ inline void synchronize([[maybe_unused]] space where) {
#if __CUDA_ARCH__ >= 900
  if (where == space::cluster)
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
  __syncthreads();
}

/// Call has a `type`, a number of `lanes` and a function that makes the call.
template <class Call> __global__ __launch_bounds__(512) void serve(job work) {
  using type = typename Call::type;
  alignas(32) __shared__ unsigned char tile[shared_bytes];
  const bool copies = work.where != space::global && blockIdx.x == 0;
  unsigned char *memory = work.where == space::global ? work.cells : tile;
#if __CUDA_ARCH__ >= 900
  if (work.where == space::cluster)
    asm("mapa.u64 %0, %0, 0;" : "+l"(memory));
#endif
  auto *cells = reinterpret_cast<type *>(memory);

  for (unsigned i = threadIdx.x; copies && i < work.bytes; i += blockDim.x)
    tile[i] = work.cells[i];
  synchronize(work.where);
  for (unsigned call = blockIdx.x * blockDim.x + threadIdx.x;
       call * Call::lanes < work.request_count;
       call += gridDim.x * blockDim.x) {
    const unsigned first = call * Call::lanes;
    Call::run(work, cells, work.requests + first, work.results + first);
    if (!is_guard(cells + work.guards[call % work.guard_count]))
      atomicAdd(work.disturbances, 1);
  }
  synchronize(work.where);
  for (unsigned i = threadIdx.x; copies && i < work.bytes; i += blockDim.x)
    work.cells[i] = tile[i];
}

/// A way to call the runtime, with its types erased.
struct subject {
  std::string name;
  format type;
  unsigned lanes;
  /// In cells: what the first cell of a call must be a multiple of.
  unsigned alignment;
  void (*kernel)(job);
};

template <class Call>
subject subject_of(const std::string &name, unsigned alignment = 1) {
  const format type = format_of<typename Call::type>();
  return {type.name + name, type, Call::lanes, alignment, serve<Call>};
}

struct outcome {
  std::vector<uint64_t> cells;
  std::vector<uint64_t> results;
  unsigned disturbances;
};

inline std::vector<unsigned char> to_bytes(const format &type,
                                           const std::vector<uint64_t> &cells) {
  // Narrow operations access whole words.
  std::vector<unsigned char> bytes((cells.size() * type.bytes + 3) / 4 * 4);
  for (size_t i = 0; i < cells.size(); ++i)
    std::memcpy(&bytes[i * type.bytes], &cells[i], type.bytes);
  return bytes;
}

inline std::vector<uint64_t> to_cells(const format &type,
                                      const std::vector<unsigned char> &bytes) {
  std::vector<uint64_t> cells(bytes.size() / type.bytes);
  for (size_t i = 0; i < cells.size(); ++i)
    std::memcpy(&cells[i], &bytes[i * type.bytes], type.bytes);
  return cells;
}

inline outcome execute(const subject &what, job work,
                       const std::vector<uint64_t> &cells,
                       const std::vector<request> &requests,
                       const std::vector<unsigned> &guards) {
  const std::vector<unsigned char> bytes = to_bytes(what.type, cells);
  const device_array<unsigned char> device_cells(bytes);
  const device_array<request> device_requests(requests);
  const device_array<unsigned> device_guards(guards);
  const device_array<uint64_t> results(requests.size());
  const device_array<unsigned> disturbances(1);
  work.cells = device_cells.data();
  work.bytes = bytes.size();
  work.requests = device_requests.data();
  work.request_count = requests.size();
  work.results = results.data();
  work.guards = device_guards.data();
  work.guard_count = guards.size();
  work.disturbances = disturbances.data();

  cudaLaunchAttribute pair = {};
  pair.id = cudaLaunchAttributeClusterDimension;
  pair.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t launch = {};
  launch.blockDim = work.where == space::global ? 128 : 512;
  launch.gridDim = work.where == space::global   ? 256
                   : work.where == space::shared ? 1
                                                 : 2;
  launch.attrs = &pair;
  launch.numAttrs = work.where == space::cluster;
  check(cudaLaunchKernelEx(&launch, what.kernel, work));
  return {to_cells(what.type, device_cells.read()), results.read(),
          disturbances.read()[0]};
}

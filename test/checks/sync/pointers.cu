// RUN: %python %S/../check.py %s %t
// However a kernel comes by its pointers, it has the same races.

struct Batch { int *bins; const int *keys; };

__global__ void loaded_by_block(const Batch *all) {
  const Batch &own = all[blockIdx.y];
  atomicAdd_block(own.bins + own.keys[blockIdx.x * blockDim.x + threadIdx.x], 1); // expect: scope
  // FIXED: atomicAdd(own.bins + own.keys
}

__global__ void each_block_has_a_batch(const Batch *all, const int *keys) {
  atomicAdd(all[blockIdx.x].bins + keys[threadIdx.x], 1);
}

__device__ void finish(float *parts, unsigned *done, float *out) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = blockIdx.x;
  if (atomicAdd(done, 1u) != gridDim.x - 1) // expect: fence
    return;
  // FIXED: __threadfence();
  __threadfence();
  float sum = 0;
  for (unsigned b = 0; b < gridDim.x; ++b)
    sum += parts[b];
  *out = sum;
}

__global__ void from_integers(unsigned long long parts, unsigned long long done, float *out) {
  finish((float *)parts, (unsigned *)done, out);
}

__global__ void chosen(float *even, float *odd, unsigned *done, float *out, int round) {
  float *parts = round % 2 ? odd : even;
  parts[blockIdx.x] = blockIdx.x;
  if (atomicAdd(done, 1u) != gridDim.x - 1) // expect: fence
    return;
  __threadfence();
  *out = parts[0] + parts[1];
}

__global__ void from_own_array(int *even, int *odd, int round) {
  int *both[2] = {even, odd};
  atomicAdd_block(both[round & 1] + 4, blockIdx.x); // expect: scope
}

// Only blocks have a use for a ticket that a block shares.
__global__ void persistent(int *next, int *total, const int *in, int count) {
  __shared__ int tile;
  for (;;) {
    if (threadIdx.x == 0)
      tile = atomicAdd(next, 1);
    __syncthreads();
    const int own = tile;
    __syncthreads();
    if (own >= count)
      return;
    atomicAdd_block(total, in[own * blockDim.x + threadIdx.x]); // expect: scope
  }
}

struct Inner { int *total; };
struct Outer { Inner inner; };
struct Agent {
  int first;
  Outer outer;
  __device__ void add() const { atomicAdd_block(outer.inner.total, first); } // expect: scope (unsafe)
};
__global__ void copied_into_a_structure(Outer outer) { Agent{(int)blockIdx.x, outer}.add(); }

struct Params { const int *in; int *total; int stride; };
__global__ void one_member_advanced(Params params) {
  if (params.stride)
    params.in += blockIdx.x * params.stride;
  atomicAdd_block(params.total, params.in[threadIdx.x]); // expect: scope
}

// A member that only one path changes is no longer the argument.
__global__ void member_changed_on_one_path(Params params) {
  if (params.stride)
    params.total += blockIdx.x;
  atomicAdd_block(params.total, 1);
}

struct Worker : Params {
  int lane;
  __device__ Worker(const Params &given) : Params(given), lane(threadIdx.x) {}
};
__global__ void copied_into_a_base(Params params) {
  const Worker own(params);
  atomicAdd_block(own.total, own.lane + blockIdx.x); // expect: scope
}

// The two blocks have different buffers, so nothing passes between them.
__global__ void chosen_by_block(int *sent, int *received, volatile int *turn) {
  int *own = blockIdx.y ? received : sent;
  if (blockIdx.y) {
    own[threadIdx.x] = 1;
    atomicAdd((int *)turn, 1);
    return;
  }
  while (*turn == 0) {}
  __threadfence();
  turn[1 + threadIdx.x] = own[threadIdx.x];
}

__global__ void row_that_no_lambda_captures(const int *in) {
  __shared__ int tables[2][256];
  auto &bins = tables[1];
  const auto count = [&](int value) { atomicAdd(&bins[value & 255], 1); }; // expect: barrier (unsafe): may add to 'tables'
  bins[threadIdx.x] = 0;
  count(in[threadIdx.x]);
}

struct Scratch {
  int *cells;
};

// Each warp keeps a pointer to its own scratch, which the count of idle warps does not pass on.
__global__ void __launch_bounds__(64) idles_with_own_scratch(const Scratch *all, const int *picks, int *idle, int *out) {
  __shared__ Scratch own[2];
  if (threadIdx.x % 32 != 0)
    return;
  Scratch &mine = own[threadIdx.x / 32];
  mine = all[blockIdx.x * 2 + threadIdx.x / 32];
  mine.cells[picks[threadIdx.x]] = picks[blockIdx.x];
  atomicAdd(idle, 1);
  while (atomicAdd(idle, 0) < 8) {
  }
  __threadfence();
  out[blockIdx.x * 64 + threadIdx.x] = mine.cells[picks[threadIdx.x + 1]];
}

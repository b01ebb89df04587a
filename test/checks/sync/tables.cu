// RUN: %python %S/../check.py %s %t
// Tables that data indexes, and the trips and blocks that reach them late.

__global__ void gathers_too_soon(const int *from, const int *to, int n, float *out) {
  __shared__ float dense[256];
  dense[threadIdx.x] = 0;
  __syncthreads();
  for (int at = threadIdx.x; at < n; at += blockDim.x)
    atomicAdd(&dense[from[at]], 1);
  out[threadIdx.x] = dense[to[threadIdx.x]]; // expect: barrier (unsafe): may read 'dense' before thread 0 of block 0 adds to it
}

__device__ int segmentOf(const int *starts, int count, int at) {
  int low = 0, high = count;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (starts[middle] <= at)
      low = middle + 1;
    else
      high = middle;
  }
  return low - 1;
}

__global__ void counts_by_search(const int *starts, int count, int *out) {
  __shared__ int sizes[256];
  sizes[threadIdx.x] = 0;
  atomicAdd(&sizes[segmentOf(starts, count, threadIdx.x)], 1); // expect: barrier (unsafe): may add to 'sizes' before thread 0 of block 0 clears it
  __syncthreads();
  out[threadIdx.x] = sizes[threadIdx.x];
}

__global__ void bins_a_vector(const float *in, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  float own[4];
  for (int at = 0; at < 4; ++at)
    own[at] = in[threadIdx.x * 4 + at];
  for (int at = 0; at < 4; ++at)
    bins[int(own[at])] += 1; // expect: lost-update (unsafe): may update 'bins' between the read and the write of thread 0 of block 0
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void votes_for_two_bins(const float *in, float scale, float *bins) {
  const int row = scale * threadIdx.x, column = in[threadIdx.x];
  atomicAdd(&bins[row * 16 + column], 0.5f);
  bins[row * 16 + column + 1] += 0.5f; // expect: lost-update (unsafe): may update 'bins' between the read and the write of thread 0 of block 0
}

__global__ void reads_a_match_too_soon(const int *keys, int key, int *out) {
  __shared__ bool found;
  if (threadIdx.x == 0)
    found = false;
  __syncthreads();
  for (int at = threadIdx.x; at < 1024 && !found; at += blockDim.x)
    if (keys[at] == key)
      found = true;
  out[threadIdx.x] = found; // expect: barrier (unsafe): may read 'found' before thread 0 of block 0 writes it
}

__global__ void counts_on_the_last_trip(const int *in, const int *stop, int *out) {
  __shared__ int left;
  if (threadIdx.x == 0)
    left = 0;
  for (int round = 0; round < 16; ++round) {
    __syncthreads();
    if (stop[round])
      break;
    if (round == 15)
      left += in[threadIdx.x]; // expect: lost-update (unsafe): may update 'left' between the read and the write of thread 0 of block 0
      // FIXED: atomicAdd(&left, in[threadIdx.x]);
  }
  __syncthreads();
  out[threadIdx.x] = left;
}

__global__ void splits_later_rows(const float *in, float *y) {
  if (blockIdx.x == 0)
    atomicAdd(&y[threadIdx.x], in[blockIdx.y]);
  else
    y[blockIdx.x * 32 + threadIdx.x] += in[blockIdx.y]; // expect: lost-update (unsafe): thread 0 of block (1, 1, 0) may update
}

__global__ void counts_into_its_slot(const int *slots, const int *tokens, int *counts, int *out) {
  int *own = counts + slots[blockIdx.x] * 1024;
  own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[tokens[threadIdx.x]], 1);
  out[blockIdx.x * blockDim.x + threadIdx.x] = own[threadIdx.x]; // expect: barrier (unsafe): may read 'counts' before thread 32 of block 0 adds to it
}

__global__ void __launch_bounds__(256) looks_up_offsets(const unsigned *keys, unsigned *out) {
  __shared__ unsigned offsets[256];
  offsets[threadIdx.x] = keys[threadIdx.x + 256];
  __syncthreads();
  if (threadIdx.x % 32)
    offsets[threadIdx.x] += 7;
  if (threadIdx.x >= 32)
    out[threadIdx.x] = offsets[keys[threadIdx.x] & 255]; // expect: barrier (unsafe): before thread 1 of block 0 writes it
}

__global__ void __launch_bounds__(256) tests_bitmap_too_soon(const unsigned *keys, int n, int *out) {
  __shared__ unsigned seen[256];
  seen[threadIdx.x] = 0;
  __syncthreads();
  for (int at = threadIdx.x; at < n; at += 256)
    atomicOr(&seen[keys[at] / 32 % 256], 1u << keys[at] % 32);
  out[threadIdx.x] = seen[keys[n + threadIdx.x] % 256]; // expect: barrier (unsafe): 'seen'
}

__global__ void __launch_bounds__(256) sums_from_the_top(const float *scores, int *out) {
  __shared__ int bins[2048];
  for (int at = threadIdx.x; at < 2048; at += 256)
    bins[at] = 0;
  __syncthreads();
  atomicAdd(&bins[min(int(scores[threadIdx.x] * 2048), 2047)], 1);
  int sum = 0;
  if (threadIdx.x < 32)
    for (int row = 63; row >= 0; --row)
      sum += bins[row * 32 + threadIdx.x]; // expect: barrier (unsafe): 'bins'
  out[threadIdx.x] = sum;
}

__global__ void __launch_bounds__(256) clears_volatile_count(const int *in, int rounds, int *out) {
  __shared__ volatile int count;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0)
      count = 0; // expect: barrier (unsafe): 'count'
    __syncthreads();
    if (in[round * 256 + threadIdx.x])
      atomicAdd((int *)&count, 1);
    __syncthreads();
    out[round * 256 + threadIdx.x] = count;
  }
}

__global__ void __launch_bounds__(256) each_warp_fills_all(const int *in, int n, int *out) {
  struct Entry {
    int first, second;
  };
  __shared__ Entry entries[64];
  for (int at = threadIdx.x % 32; at < n; at += 32)
    entries[at] = ((const Entry *)in)[at];
  __syncwarp();
  if (threadIdx.x < n)
    out[threadIdx.x] = entries[threadIdx.x].second;
}

__global__ void __launch_bounds__(256) counts_lengths_too_soon(const unsigned *in, int *out) {
  __shared__ int lengths[33];
  if (threadIdx.x < 33)
    lengths[threadIdx.x] = 0;
  atomicAdd(&lengths[in[threadIdx.x] ? 32 - __clz(in[threadIdx.x]) : 0], 1); // expect: barrier (unsafe): 'lengths'
  __syncthreads();
  out[threadIdx.x] = lengths[threadIdx.x % 33];
}

// RUN: %python %S/../check.py %s %t
// The second thread of each witness is not one of those on a boundary.
#include <cub/block/block_reduce.cuh>

__global__ void transposed(float *out) {
  __shared__ volatile float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.x];
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect: barrier (unsafe): thread 2 of block 0 may read 'tile' before thread (0, 2, 0) of block 0 writes it
  // FIXED: tile[threadIdx.y][threadIdx.x] = out[threadIdx.x];
  // FIXED-NEXT: __syncthreads();
}

__global__ void transposed_in_one_warp(float *out) {
  __shared__ volatile float tile[4][5];
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.x];
  out[threadIdx.y * 4 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void launch(float *out) {
  transposed<<<1, dim3(16, 16)>>>(out);
  transposed_in_one_warp<<<1, dim3(4, 4)>>>(out);
}

__global__ void __launch_bounds__(256) blocked_then_striped(const float *in, float *out, int rounds) {
  __shared__ float cells[1024];
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < 4; ++i)
      cells[threadIdx.x * 4 + i] = in[round + i]; // expect: barrier (unsafe): may write 'cells'
    __syncthreads();
    for (int i = 0; i < 4; ++i)
      out[i * 256 + threadIdx.x] = cells[i * 256 + threadIdx.x];
  }
}

__global__ void __launch_bounds__(256) shifted(int *out) {
  __shared__ int cells[257];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  const int next = cells[threadIdx.x + 1];
  cells[threadIdx.x] = next * 2; // expect: barrier (unsafe): thread 32 of block 0 may write 'cells' before thread 31 of block 0 reads it
  __syncthreads();
  out[threadIdx.x] = cells[255 - threadIdx.x];
}

__global__ void __launch_bounds__(256) rotated_in_each_warp(int *out) {
  __shared__ int cells[256];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  const int next = cells[(threadIdx.x & ~31) | ((threadIdx.x + 1) & 31)];
  __syncwarp();
  cells[threadIdx.x] = next * 2;
  __syncthreads();
  out[threadIdx.x] = cells[255 - threadIdx.x];
}

__global__ void __launch_bounds__(512) fifth_warp_produces(float *out) {
  __shared__ float value;
  if (threadIdx.x / 32 == 5 && threadIdx.x % 32 == 0)
    value = out[0];
  if (threadIdx.x / 32 == 1)
    out[threadIdx.x] = value; // expect: barrier (unsafe): before thread 160 of block 0 writes it
  __syncthreads();
}

struct Routing {
  unsigned char ranks[8];
  float weights[8];
};

__global__ void __launch_bounds__(256) members_of_few_tokens(const float *in, int tokens) {
  __shared__ Routing routing;
  if (threadIdx.x < tokens) {
    routing.ranks[threadIdx.x] = threadIdx.x;
    routing.weights[threadIdx.x] = in[threadIdx.x];
  }
  __syncthreads();
}

__global__ void reuses_the_storage_of_a_reduction(float *out) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  const float first = Reduce(storage).Sum(out[threadIdx.x]);
  const float second = Reduce(storage).Sum(out[threadIdx.x + 256]); // expect: barrier (unsafe): thread 32 of block 0 may write 'storage'
  if (threadIdx.x == 0)
    atomicAdd(out + 512, first + second);
}

__global__ void second_layer(int *out) {
  __shared__ int last;
  if (threadIdx.z != 1)
    return;
  if (threadIdx.x == 0)
    last = out[0];
  out[1 + threadIdx.x / 32] = last; // expect: barrier (no fix): thread (32, 0, 1) of block 0 may read
}

__global__ void skips_a_later_barrier(const float *in, float *out) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 256)
    sums[threadIdx.x] += sums[threadIdx.x + 256];
  __syncthreads();
  if (threadIdx.x < 128)
    sums[threadIdx.x] += sums[threadIdx.x + 128];
  if (threadIdx.x < 64)
    sums[threadIdx.x] += sums[threadIdx.x + 64]; // expect: barrier (unsafe): thread 64 of block 0
  __syncthreads();
  out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void __launch_bounds__(64) halves_in_one_warp(const int *in, int *out) {
  __shared__ int least[64];
  least[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 16) {
    least[threadIdx.x] = min(least[threadIdx.x], least[threadIdx.x + 16]);
    out[threadIdx.x] = min(least[threadIdx.x], least[threadIdx.x + 8]); // expect: barrier (no fix): thread 8 of block 0
  }
}

__global__ void carries_total_of_tile(int *numbers, int size) {
  extern __shared__ int scanned[];
  int carry = 0;
  for (int base = 0; base < size; base += blockDim.x) {
    scanned[threadIdx.x] = numbers[base + threadIdx.x]; // expect: barrier (unsafe): thread 255 of block 0
    __syncthreads();
    numbers[base + threadIdx.x] = scanned[threadIdx.x] + carry;
    carry += scanned[blockDim.x - 1];
  }
}

// RUN: %python %S/../check.py %s %t
// Buffers that one side fills and the other gives back.

__global__ void between_warps(const float *in, float *out, int n) {
  __shared__ float slot[32];
  __shared__ volatile int filled, drained;
  if (threadIdx.x == 0) {
    filled = 0;
    drained = 0;
  }
  __syncthreads();
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (warp == 0) {
    for (int step = 0; step < n; ++step) {
      while (drained < step) {}
      slot[lane] = in[step * 32 + lane];
      __syncwarp();
      __threadfence_block();
      if (lane == 0)
        filled = step + 1;
    }
  } else if (warp == 1) {
    for (int step = 0; step < n; ++step) {
      while (filled <= step) {}
      __threadfence_block();
      out[step * 32 + lane] = slot[lane];
      __syncwarp();
      if (lane == 0)
        drained = step + 1;
    }
  }
}

__global__ void flag_is_polled_before_it_is_cleared(int *out) {
  __shared__ volatile int go;
  if (threadIdx.x == 0)
    go = 0;
  if (threadIdx.x == 64)
    go = 1; // expect: barrier (unsafe): may write 'go' before thread 0 of block 0 clears it
  if (threadIdx.x / 32 == 1) {
    while (!go) {}
    out[threadIdx.x] = 1;
  }
}

template <bool WaitsForRoom, bool WaitsForReaders>
__device__ void pass(float *fifo, float *out, volatile int *head, volatile int *tail, int n) {
  for (int step = 0; step < n; ++step) {
    float *const slot = fifo + step % 4 * 256 + threadIdx.x;
    if (blockIdx.x == 0) {
      if (threadIdx.x == 0)
        while (step - *head >= 4) {}
      if (WaitsForRoom)
        __syncthreads();
      *slot = step; // expect: barrier (unsafe): may write 'fifo' while thread 0 of block 0 still waits on 'head'
      __threadfence();
      __syncthreads();
      if (threadIdx.x == 0)
        *tail = step + 1;
    } else {
      if (threadIdx.x == 0) {
        while (*tail <= step) {}
        __threadfence();
      }
      __syncthreads();
      out[step * 256 + threadIdx.x] = *slot;
      if (WaitsForReaders)
        __syncthreads();
      if (threadIdx.x == 0)
        *head = step + 1; // expect: barrier (unsafe): may write 'head' before thread 32 of block 1 reads 'fifo'
    }
  }
}

__global__ void refills_too_early(float *fifo, float *out, int *head, int *tail, int n) {
  pass<false, true>(fifo, out, head, tail, n);
}

__global__ void frees_too_early(float *fifo, float *out, int *head, int *tail, int n) {
  pass<true, false>(fifo, out, head, tail, n);
}

__global__ void between_blocks(float *fifo, float *out, volatile int *head, volatile int *tail, int n) {
  for (int step = 0; step < n; ++step) {
    float *const slot = fifo + step % 4 * 256 + threadIdx.x;
    if (threadIdx.x == 0) {
      if (blockIdx.x == 0)
        while (step - *head >= 4) {}
      else
        while (*tail <= step) {}
      __threadfence();
    }
    __syncthreads();
    if (blockIdx.x == 0)
      *slot = step;
    else
      out[step * 256 + threadIdx.x] = *slot;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && blockIdx.x == 0)
      *tail = step + 1;
    if (threadIdx.x == 0 && blockIdx.x != 0)
      *head = step + 1;
  }
}

// The wait is for another flag than any that follows the write.
__global__ void unrelated_wait(volatile int *start, int *done, int *out) {
  __shared__ int total;
  if (threadIdx.x == 64)
    *start = 1;
  while (!*start) {}
  if (threadIdx.x == 0) {
    total = 5;
    atomicExch(done, 1);
  }
  out[threadIdx.x] = total; // expect: barrier (unsafe): may read 'total' before thread 0 of block 0 writes it
  // FIXED: atomicExch(done, 1);
  // FIXED-NEXT: }
  // FIXED-NEXT: __syncthreads();
}

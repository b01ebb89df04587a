// RUN: %python %S/../check.py %s %t --arch=sm_90
#include <cuda/atomic>

__global__ void builtin(unsigned *bins, const unsigned char *in) {
  atomicAdd_block(&bins[in[blockIdx.x * blockDim.x + threadIdx.x]], 1u); // expect: scope: leaves out thread 0 of block 1
  // FIXED: atomicAdd(&bins[in[
}

__global__ void reference(int *peak) {
  cuda::atomic_ref<int, cuda::thread_scope_block> cell(*peak);
  // FIXED: cuda::atomic_ref<int, cuda::thread_scope_device> cell(*peak);
  cell.fetch_max(blockIdx.x); // expect: scope (unsafe)
}

__global__ void ptx(int *sum) {
  asm volatile("red.relaxed.cta.add.s32 [%0], %1;" ::"l"(sum), "r"(blockIdx.x)); // expect: scope
  // FIXED: "red.relaxed.gpu.add.s32 [%0], %1;"
}

__global__ void chain(int *prefix, int *ready) {
  int before = 0;
  if (blockIdx.x) {
    while (!atomicAdd(&ready[blockIdx.x - 1], 0)) {}
    __threadfence_block(); // expect: scope: this acquire has block scope
    // FIXED: {{^ *}}__threadfence();
    before = prefix[blockIdx.x - 1];
  }
  prefix[blockIdx.x] = before + 1;
  __threadfence_block(); // expect: scope: this release has block scope
  // FIXED: {{^ *}}__threadfence();
  atomicExch(&ready[blockIdx.x], 1);
}

__global__ void to_host(int *done) {
  atomicExch(done, 1); // expect: scope: the host waits
  // FIXED: atomicExch_system(done, 1);
}
void poll(int *mapped) {
  to_host<<<1, 1>>>(mapped);
  while (*(volatile int *)mapped == 0) {} // note: the host waits here
}

__global__ void to_peer(float *remote, int *flag) {
  *remote = 1;
  __threadfence_system();
  atomicAdd(flag, 1); // expect: scope: after a system fence
  // FIXED: atomicAdd_system(flag, 1);
}

__global__ void to_all_peers(float *remote, unsigned *flag) {
  *remote = 1;
  __threadfence_system();
#if __CUDA_ARCH__ >= 900
  asm volatile("multimem.red.add.u32 [%0], 1;" ::"l"(flag));
#endif
}

__global__ void own_slice(unsigned *bins, const unsigned char *in, const int *row) {
  atomicAdd_block(&bins[blockIdx.x * 256 + in[threadIdx.x]], 1u);
}

__global__ void own_row(unsigned *bins, const int *row) { atomicAdd_block(&bins[row[blockIdx.x]], 1u); }

__global__ void counts_then_tells(float *remote, unsigned *done, volatile int *flag) {
  remote[blockIdx.x] = 1;
  __threadfence_system();
  if (atomicAdd(done, 1u) == gridDim.x - 1)
    *flag = 1;
}

__global__ void waits_on_outsiders(int *ready, const int *in, int *out) {
  if (threadIdx.x == 0) {
    while (atomicAdd_block(ready + blockIdx.x, 0) == 0) {} // expect: scope: no thread in that scope writes it
    __threadfence_system();
  }
  __syncthreads();
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void __launch_bounds__(64) waits_on_its_own_block(int *ready) {
  if (threadIdx.x == 32)
    atomicExch_block(ready + blockIdx.x, 1);
  if (threadIdx.x == 0)
    while (atomicAdd_block(ready + blockIdx.x, 0) == 0) {}
}

__global__ void __launch_bounds__(64) flushes_to_its_task(int *bins, const int *task, const int *counts) {
  atomicAdd_block(&bins[task[blockIdx.x] * 64 + threadIdx.x], counts[threadIdx.x]); // expect: scope: may use the same element
}

__global__ void __launch_bounds__(64) warps_share_a_slice(int *bins, const int *slice, const int *counts) {
  atomicAdd_block(&bins[slice[blockIdx.x] * 32 + threadIdx.x % 32], counts[threadIdx.x]);
}

__global__ void all_but_the_first_block(float *sum, const float *in) {
  if (blockIdx.x != 0 && threadIdx.x == 0)
    atomicAdd_block(sum, in[blockIdx.x]); // expect: scope: leaves out thread 0 of block 2
}

__global__ void counts_down_what_others_await(int *pending, const int *own, const int *next) {
  while (((volatile int *)pending)[own[blockIdx.x]] != 0) {}
  atomicSub_block(&pending[next[blockIdx.x]], 1); // expect: scope
}

__global__ void block_fence_for_a_pointer(int *nodes, int *heads, const int *keys, int *out) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  nodes[own] = 1;
  __threadfence_block(); // expect: scope: thread 0 of block 0 hands 'nodes' to thread 0 of block 1 through 'heads'
  atomicExch(heads + keys[own], own);
  out[own] = *(volatile int *)(heads + keys[own + 1]) + atomicAdd(heads + keys[own + 2], 0);
}

__global__ void block_fence_acquires(int *flags, volatile int *sums, unsigned *done, int *out) {
  int *const own = flags + blockIdx.x * 64;
  own[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 32)
    atomicExch_block(own + 32, 1);
  if (threadIdx.x != 0)
    return;
  while (atomicAdd_block(own + 32, 0) != 1) {}
  __threadfence_block();
  sums[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(done, 1u) == gridDim.x - 1) {
    __threadfence();
    for (unsigned block = 0; block < gridDim.x; ++block)
      *out += sums[block];
  }
}

__global__ void other_block_waits_for_a_later_value(int *stage, int *value) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *value = 1;
    __threadfence_block();
    atomicExch(stage, 1);
  } else if (blockIdx.x == 0 && threadIdx.x == 32) {
    while (atomicAdd(stage, 0) != 1) {}
    __threadfence();
    atomicExch(stage, 2);
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    while (atomicAdd(stage, 0) != 2) {}
    __threadfence();
    *value += 1;
  }
}

// Nothing shows a second thread.
__global__ void may_have_one_thread(int *flags) {
  __nv_atomic_or(flags, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_THREAD);
}

__global__ void looks_back(unsigned *tickets, unsigned long long *status, unsigned long long *out) {
  __shared__ unsigned tile;
  if (threadIdx.x == 0)
    tile = atomicAdd(tickets, 1u);
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  unsigned long long before = 1;
  if (tile > 0)
    while ((before = atomicOr_block(&status[(int)tile - 1], 0ull)) == 0) {} // expect: scope
  atomicExch(&status[tile], before + 1);
}

__global__ void counts_after_unlock(int *lock, int *next, int *done) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *next += blockIdx.x;
  __threadfence();
  atomicExch(lock, 0);
  atomicAdd_block(done, 1); // expect: scope: 'done'
  while (atomicCAS(lock, 0, 1) != 0) {}
  atomicExch(lock, 0);
}

__global__ void __launch_bounds__(64) fences_shared_data(volatile int *finished) {
  __shared__ int marks[64];
  marks[threadIdx.x] = threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0 && marks[63])
    *finished = 1;
}

void waits_for_no_data(volatile int *finished) {
  fences_shared_data<<<1, 64>>>(finished);
  while (*finished == 0) {}
}

__global__ void takes_page_under_lock(int *locks, const int *owners, int *next, int *pages) {
  const int owner = owners[blockIdx.x];
  while (atomicCAS(&locks[owner], 0, 1) != 0) {}
  __threadfence();
  pages[owner] = atomicAdd_block(next, 1); // expect: scope: 'next'
  __threadfence();
  atomicExch(&locks[owner], 0);
}

__global__ void __launch_bounds__(64) pops_what_all_poll(int *sizes, const int *queues, int *out) {
  int *const size = sizes + queues[blockIdx.x];
  if (atomicAdd(size, 0) > 0)
    out[blockIdx.x * 64 + threadIdx.x] = atomicSub_block(size, 1); // expect: scope: 'sizes'
}

// Only the threads at a block's ends are heard by other blocks.
__global__ void marks_by_place(int *marks, int round) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0 || threadIdx.x == blockDim.x - 1)
    atomicExch(&marks[at], round);
  else
    atomicExch_block(&marks[at], round);
}

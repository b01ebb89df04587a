// RUN: %python %S/../check.py %s %t

__global__ void never(int *out) {
  __shared__ int sum, cleared;
  cleared = 0;
  __syncthreads();
  atomicAdd(&cleared, 1);
  atomicAdd(&sum, 1); // expect: uninitialized (no fix): shared memory does not start at zero
  __syncthreads();
  *out = sum + cleared;
}

__global__ void by_asm(int *out) {
  __shared__ int sum;
  asm volatile("st.shared.b32 [%0], 0;" ::"r"(unsigned(__cvta_generic_to_shared(&sum))) : "memory");
  __syncthreads();
  atomicAdd(&sum, 1);
}

__global__ void add(int *sum) { atomicAdd(sum, 1); } // expect: uninitialized (no fix): a new allocation
__global__ void add_to_cleared(int *sum) { atomicAdd(sum, 1); }
__global__ void add_to_filled(int *sum) { atomicAdd(sum, 1); }
void fill(int *);

void run() {
  int *fresh, *cleared, *filled;
  cudaMalloc(&fresh, 4); // note: it is allocated here
  cudaMalloc(&cleared, 4);
  cudaMalloc(&filled, 4);
  cudaMemset(cleared, 0, 4);
  fill(filled);
  add<<<1, 32>>>(fresh);
  add_to_cleared<<<1, 32>>>(cleared);
  add_to_filled<<<1, 32>>>(filled);
}

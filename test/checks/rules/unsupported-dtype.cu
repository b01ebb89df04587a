// RUN: %python %S/../check.py %s %t --nvcc=error
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
// FIXED: #include <cuda_fp8.h>
// FIXED-NEXT: #include <tl_atomic/atomic.cuh>

__global__ void integers(int64_t *a, uint64_t *b, size_t *c, long long *d, int16_t *e, uint16_t *f, int8_t *g, bool *h) {
  atomicAdd(a, 1); // expect: unsupported-dtype: CUDA has no atomicAdd for 'int64_t' (aka 'long')
  // FIXED: tl_atomic::store_add(a, 1);
  atomicMax(b, b[1]); // expect: unsupported-dtype: no built-in takes int64_t, uint64_t or size_t
  // FIXED: tl_atomic::store_max(b, b[1]);
  c[1] = atomicAdd(c, sizeof(int)); // expect: unsupported-dtype: use tl_atomic::fetch_add
  // FIXED: c[1] = tl_atomic::fetch_add(c, sizeof(int));
  atomicSub(d, 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_sub(d, 1);
  atomicAdd(e, 1); // expect: unsupported-dtype: int16 and uint16 destinations are unsupported
  // FIXED: tl_atomic::store_add(e, 1);
  f[1] = atomicAdd(f, 1); // expect: unsupported-dtype: int16 and uint16 destinations are unsupported
  // FIXED: f[1] = tl_atomic::fetch_add(f, 1);
  atomicOr(g, 4); // expect: unsupported-dtype: int8 and uint8
  // FIXED: tl_atomic::store_or(g, 4);
  if (atomicCAS(h, false, true)) // expect: unsupported-dtype
  // FIXED: if (tl_atomic::compare_and_swap(h, false, true))
    atomicExch(h + 1, true); // expect: unsupported-dtype
    // FIXED: tl_atomic::exchange(h + 1, true);
}

__global__ void floats(float *a, double *b, __half *c, __nv_bfloat16 *d, __nv_fp8_e4m3 *e, double2 *f) {
  atomicMin(a, 1.5f); // expect: unsupported-dtype: compare integers only
  // FIXED: tl_atomic::store_min(a, 1.5f);
  atomicSub(a, 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_sub(a, 1);
  atomicExch(b, 0.0); // expect: unsupported-dtype
  // FIXED: tl_atomic::exchange(b, 0.0);
  atomicMax(c, c[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_max(c, c[1]);
  atomicAdd_block(d, d[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(d, d[1], cuda::memory_order_relaxed, cuda::thread_scope_block);
  atomicAdd(e, e[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(e, e[1]);
  atomicAdd(f, f[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(f, f[1]);
}

enum class Phase : int { Idle, Busy };
enum Flag { Seen = 1 };
__global__ void others(Phase *phase, int *ring, int64_t *flags, volatile int16_t *level, int64_t *total, float x) {
  atomicExch(phase, Phase::Busy); // expect: unsupported-dtype
  // FIXED: tl_atomic::exchange(phase, Phase::Busy);
  atomicInc(ring, 7); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_inc(ring, 7);
  atomicOr(flags, Seen); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_or(flags, Seen);
  atomicAdd(level, 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(level, 1);
  // The runtime rounds, which the author may not expect.
  atomicAdd(total, x); // expect: unsupported-dtype (unsafe)
  // FIXED: tl_atomic::store_add(total, x);
}

__global__ void supported(int *a, unsigned long long *b, long long *c, __half2 *d, unsigned short *e) {
  atomicAdd(a, 1);
  atomicAdd_system(b, 1);
  atomicMin(c, -1);
  atomicAdd(d, d[1]);
  atomicCAS(e, 0, 1);
}

struct Node { Node *next; };
__global__ void pointers(Node **head, Node *node) {
  node->next = atomicExch(head, node); // expect: unsupported-dtype
  // FIXED: node->next = tl_atomic::exchange(head, node);
  atomicCAS(head, nullptr, node); // expect: unsupported-dtype
  // FIXED: tl_atomic::compare_and_swap(head, nullptr, node);
}

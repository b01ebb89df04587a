// RUN: %python %S/../check.py %s %t --arch=sm_90
// Each way in which a loop around a compare-and-swap goes wrong, and its twin.
#include <cstdint>
#include <cstring>
#include <cuda/atomic>
using u64 = unsigned long long;
using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void stale(int *p, double *d, int k) {
  {
    const int seen = *p;
    int got;
    do {
      got = atomicCAS(p, seen, seen * k);
    } while (got != seen); // expect: cas-loop (no fix): stale
  }
  {
    const int seen = atomicAdd(p, 0);
    for (;;)
      if (atomicCAS(p, seen, max(seen, k)) == seen) break; // expect: cas-loop (no fix): stale
  }
  {
    const double seen = d[threadIdx.x];
    while (atomicCAS((u64 *)&d[threadIdx.x], __double_as_longlong(seen), __double_as_longlong(seen * k)) != // expect: cas-loop (no fix): stale
           __double_as_longlong(seen)) {}
  }
  {
    int old = *p, assumed = old;
    do {
      old = atomicCAS(p, assumed, assumed * k);
    } while (assumed != old); // expect: cas-loop (no fix): stale
  }
  {
    const int seen = *p;
    while (seen < k && atomicCAS(p, seen, k) != seen) {} // expect: cas-loop (no fix): stale
  }
}
__device__ bool try_swap(int *p, int from, int to) { return atomicCAS(p, from, to) == from; } // note: the retry test is here
__global__ void stale_through_a_helper(int *p) {
  const int seen = *p;
  while (!try_swap(p, seen, seen + 2)) __nanosleep(20); // expect: cas-loop (no fix): stale
}

__global__ void fresh(int *p, int *lock, int k, int turn) {
  for (int seen = *p, got; (got = atomicCAS(p, seen, seen * k)) != seen;) seen = got;
  int seen;
  do seen = *(volatile int *)p;
  while (atomicCAS(p, seen, seen * k) != seen);
  seen = *p;
  while (atomicCAS(p, seen, seen * k) != seen) seen = atomicAdd(p, 0);
  seen = Ref(*p).load();
  while (!Ref(*p).compare_exchange_weak(seen, seen * k)) {}
  while (atomicCAS(lock, 0, 1) != 0) {}
  while (atomicCAS(lock, turn, turn + 1) != turn) {}
  seen = *p;
  while (*(volatile int *)lock == 0 && atomicCAS(p, seen, k) != seen) {}
  const long long start = clock64();
  while (clock64() - start < 1000 && atomicCAS(p, seen, k) != seen) {}
  for (int tries = 0; tries < 3 && atomicCAS(p, seen, k) != seen; ++tries) {}
}

__device__ float swap_if(float *p, float from, float to) {
  return __int_as_float(atomicCAS((int *)p, __float_as_int(from), __float_as_int(to)));
}
__device__ bool is_near(float a, float b) { return fabsf(a - b) < 1e-6f; } // note: the retry test is here

__global__ void tolerance(float *p, float k) {
  float old = *p, seen;
  do {
    seen = old;
    old = swap_if(p, seen, seen * k);
  } while (fabsf(old - seen) > 1e-6f); // expect: cas-loop (no fix): tolerance
  while (true) {
    seen = *(volatile float *)p;
    const float error = swap_if(p, seen, seen + k) - seen;
    if (error * error <= 1e-12f) break; // expect: cas-loop (no fix): tolerance
  }
  do {
    seen = old;
    old = swap_if(p, seen, seen * k); // expect: cas-loop (no fix): tolerance
  } while (!is_near(old, seen));
}

__global__ void exact(float *p, float k) {
  float old = *p, seen;
  do {
    seen = old;
    if (fabsf(seen - k) < 1e-6f) break;
    old = swap_if(p, seen, k);
  } while (__float_as_int(old) != __float_as_int(seen));
  do {
    seen = old;
    old = swap_if(p, seen, seen * k);
  } while (old != seen); // expect: cas-loop: NaN
  // FIXED: } while (__float_as_int(old) != __float_as_int(seen));
}

struct alignas(8) Gappy { float score; short index; }; // note: this type has padding
struct alignas(8) Full { float score; short index, spare; };
struct Tagged { char tag; };
struct alignas(8) Derived : Tagged { int value; };
struct alignas(8) Nested { Tagged tags[2]; int value; };
template <class T> __device__ u64 word_of(T value) {
  u64 word;
  memcpy(&word, &value, sizeof word);
  return word;
}

__global__ void padding(u64 *p, u64 to, float score) {
  atomicCAS(p, word_of(Gappy{score, 1}), to); // expect: cas-loop (no fix): padding of 'Gappy'
  Gappy empty;
  empty.score = 0;
  empty.index = -1;
  atomicCAS(p, *reinterpret_cast<u64 *>(&empty), to); // expect: cas-loop (no fix): padding
  atomicCAS(p, word_of(Derived{{1}, 2}), to); // expect: cas-loop (no fix): padding
  atomicCAS(p, word_of(Nested{{{1}, {2}}, 2}), to); // expect: cas-loop (no fix): padding

  atomicCAS(p, word_of(Full{score, 1, 0}), to);
  atomicCAS(p, *p, word_of(Gappy{score, 1}));
  Gappy zeroed;
  memset(&zeroed, 0, sizeof zeroed);
  zeroed.index = -1;
  atomicCAS(p, word_of(zeroed), to);
  union { u64 word; Gappy parts; } seen;
  seen.word = *p;
  atomicCAS(p, seen.word, to);
  seen.word = 0;
  seen.parts.index = -1;
  atomicCAS(p, seen.word, to);
}

__device__ uint16_t compares_late(uint16_t *p, uint16_t from, uint16_t to) {
  unsigned *word = (unsigned *)((char *)p - (size_t(p) & 2));
  const int shift = (size_t(p) & 2) * 8;
  unsigned old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, (assumed & ~(0xffffu << shift)) | unsigned(to) << shift);
  } while (old != assumed && uint16_t(old >> shift) == from); // expect: cas-loop (no fix): stores before it compares
  return old >> shift;
}
__device__ uint16_t compares_first(uint16_t *p, uint16_t from, uint16_t to) {
  unsigned *word = (unsigned *)((char *)p - (size_t(p) & 2));
  const int shift = (size_t(p) & 2) * 8;
  unsigned old = *word;
  while (uint16_t(old >> shift) == from) {
    const unsigned assumed = old;
    old = atomicCAS(word, assumed, (assumed & ~(0xffffu << shift)) | unsigned(to) << shift);
    if (old == assumed) break;
  }
  return old >> shift;
}
__device__ uint8_t compares_in_the_swap(uint8_t *p, uint8_t from, uint8_t to) {
  unsigned *word = (unsigned *)(size_t(p) & ~size_t(3));
  const int shift = (size_t(p) & 3) * 8;
  unsigned old = *word, assumed;
  do {
    const unsigned rest = old & ~(0xffu << shift);
    assumed = rest | unsigned(from) << shift;
    old = atomicCAS(word, assumed, rest | unsigned(to) << shift);
  } while (old != assumed && uint8_t(old >> shift) == from);
  return old >> shift;
}

__global__ void probing(float *keys, int *table, float key, int id, unsigned n) {
  for (unsigned slot = id % n;; slot = (slot + 1) % n) {
    const float old = swap_if(keys + slot, -1.0f, key);
    if (old == -1.0f || old == key) break;
  }
  float *at = keys;
  while (swap_if(at, 0.0f, key) != 0.0f) ++at;
  const int vacant = *table;
  for (int step = 0; atomicCAS(table + (id + step * step) % n, vacant, id) != vacant; ++step) {}
}

__global__ void operands(int *p, int from, int to) {
  int old;
  asm volatile("atom.cas.b32 %0, [%1], %0, %2;" : "=r"(old) : "l"(p), "r"(to)); // expect: cas-loop (no fix): reads operand %0
  asm volatile("atom.add.s32 %0, [%1], %0;" : "=r"(old) : "l"(p), "r"(to)); // expect: cas-loop (no fix): write-only
  old = from;
  asm volatile("atom.cas.b32 %0, [%1], %0, %2;" : "+r"(old) : "l"(p), "r"(to));
  asm volatile("mov.b32 %0, %3; atom.cas.b32 %0, [%1], %0, %2;" : "=&r"(old) : "l"(p), "r"(to), "r"(from));
  p[1] = old;
}

// RUN: %python %S/../check.py %s %t
#include <cstdint>
#include <cuda_fp16.h>
using ull = unsigned long long;

__device__ void multiply(double *p, double k) {
  double seen = *p;
  while (true) {
    const double got = __longlong_as_double(atomicCAS((ull *)p, __double_as_longlong(seen), __double_as_longlong(seen * k)));
    if (got == seen) return; // expect: cas-loop: never ends while the cell holds a NaN
    // FIXED: if (__double_as_longlong(got) == __double_as_longlong(seen)) return;
    seen = got;
  }
}

__device__ float swap_float(float *p, float a, float b) {
  return __int_as_float(atomicCAS((int *)p, __float_as_int(a), __float_as_int(b)));
}
__device__ void through_helper(float *p, float v) {
  float old = *p, assumed;
  do {
    assumed = old;
    if (assumed >= v) break;
    old = swap_float(p, assumed, v);
  } while (!(old == assumed)); // expect: cas-loop
}

__device__ void on_half(__half *p, __half v) {
  __half old = *p, assumed;
  do {
    assumed = old;
    old = __ushort_as_half(atomicCAS((unsigned short *)p, __half_as_ushort(assumed), __half_as_ushort(assumed * v)));
  } while (old != assumed); // expect: cas-loop (no fix)
}

__device__ void ends_on_nan(float *p, float v) {
  float old = *p;
  while (v > old) {
    const float got = swap_float(p, old, v);
    if (got == old) break;
    old = got;
  }
  float assumed;
  do {
    assumed = old;
    old = swap_float(p, assumed, assumed * v);
  } while (old != assumed && !isnan(old));
  do {
    assumed = old;
    old = swap_float(p, assumed, assumed * v);
  } while (__float_as_int(old) != __float_as_int(assumed));
}

template <class Update> __device__ void update_byte(int8_t *p, Update update) {
  unsigned *word = (unsigned *)((char *)p - (size_t(p) & 3));
  const unsigned shift = (size_t(p) & 3) * 8;
  unsigned old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, update(assumed, shift));
  } while (old != assumed);
}

__global__ void lanes(int8_t *p, int8_t v, uint8_t u) {
  update_byte(p, [=](unsigned w, unsigned s) {
    return (w & ~(0xffu << s)) | (v << s); // expect: cas-loop (unsafe): extends a negative lane's sign
    // FIXED: | ((v & 0xffu) << s);
  });
  update_byte(p, [=](unsigned w, unsigned s) {
    const unsigned sum = (w >> s & 0xff) + u; // note: can exceed the lane
    return sum << s | (w & ~(0xffu << s)); // expect: cas-loop (unsafe): carry
  });
  update_byte(p, [=](unsigned w, unsigned s) {
    return w + (unsigned(u) << s); // expect: cas-loop (no fix)
  });

  update_byte(p, [=](unsigned w, unsigned s) { return (w & ~(0xffu << s)) | uint8_t((w >> s) + v) << s; });
  update_byte(p, [=](unsigned w, unsigned s) { return (w & ~(0xffu << s)) | (v << s & 0xffu << s); });
  update_byte(p, [=](unsigned w, unsigned s) { return (w & ~(0xffu << s)) | ((w + (u << s)) & 0xffu << s); });
  update_byte(p, [=](unsigned w, unsigned s) {
    unsigned sum = (w >> s & 0xff) + u;
    if (sum > 255) sum = 255;
    return (w & ~(0xffu << s)) | sum << s;
  });
}

__device__ void add_short(int16_t *p, int16_t v) {
  unsigned *word = (unsigned *)(size_t(p) & ~size_t(3));
  unsigned old = *word, assumed;
  do {
    assumed = old;
    const int16_t sum = (size_t(p) & 2 ? old >> 16 : old & 0xffff) + v;
    // What exceeds the upper lane falls off the word.
    old = size_t(p) & 2 ? (old & 0xffff) | sum << 16
                        : (old & 0xffff0000) | sum; // expect: cas-loop (unsafe)
    old = atomicCAS(word, assumed, old);
  } while (old != assumed);
}

// The fields of a state word have bounds of their own.
__device__ void take_reference(unsigned *state) {
  unsigned old = *state, assumed;
  do {
    assumed = old;
    old = atomicCAS(state, assumed, (assumed & 0xffff0000) | ((assumed & 0xffff) + 1));
  } while (old != assumed);
}

__device__ void with_flag(float *p, float v) {
  for (bool done = false; !done;) {
    const float old = *p;
    done = swap_float(p, old, old + v) == old; // expect: cas-loop
  }
}

__device__ void indexed_max(int16_t *base, int i, int16_t v) {
  unsigned *word = (unsigned *)base + i / 2, old = *word, assumed;
  const unsigned s = i % 2 * 16;
  do {
    assumed = old;
    const int top = max(int16_t(old >> s), v);
    old = atomicCAS(word, assumed, (old & ~(0xffffu << s)) | top << s); // expect: cas-loop (unsafe)
  } while (old != assumed);
}

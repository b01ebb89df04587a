// RUN: %python %S/../check.py %s %t
// Facts survive members, references, closures and any depth of calls.
#include <cstdint>
using ull = unsigned long long;

struct Accessor {
  ull *base;
  __device__ explicit Accessor(void *p) : base(static_cast<ull *>(p)) {}
  __device__ ull &operator[](int i) const { return *base; }
};
struct Minimum : Accessor {
  using Accessor::Accessor;
  __device__ void operator()(ull v) const { atomicMin(base, v); }
};
__device__ void view_of(void *p, ull *&out) { out = static_cast<ull *>(p); }
template <class F> __device__ void twice(F f) { f(); f(); }

// Two to the power of forty paths, and forty summaries.
template <int N> __device__ void diamond(ull *p, unsigned path) {
  if constexpr (N == 0) {
    atomicMax(p, path);
  } else {
    diamond<N - 1>(p, 2 * path);
    diamond<N - 1>(p, 2 * path + 1);
  }
}
__device__ void recursive(ull *p, int depth) {
  if (depth > 0) recursive(p, depth - 1);
  atomicMax(p, 1);
}

__global__ void kernel(int64_t *s, uint64_t *u, int n) {
  atomicMin(&Accessor(s)[0], 1); // expect: minmax-sign (no fix)
  const Minimum lower(s);
  lower(1); // expect: minmax-sign (no fix)
  ull *view;
  view_of(s, view);
  atomicMax(view, 1); // expect: minmax-sign (no fix)
  twice([&] { atomicMax(view, 2); }); // expect: minmax-sign (no fix)
  recursive((ull *)s, n); // expect: minmax-sign (no fix)

  Minimum{u}(1);
  view_of(u, view);
  atomicMax(view, 1);
  recursive((ull *)u, n);
}

inline __device__ void unused(int64_t *s) {
  diamond<40>((ull *)s, 1); // expect: minmax-sign (no fix)
}

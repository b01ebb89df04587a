// RUN: %python %S/../check.py %s %t --nvcc=error -- -std=c++17 --extended-lambda
// Calls of which Clang keeps little or nothing.
#include <cstdint>

template <class T> __device__ auto deduced(T *p) { return atomicAdd(p, T(1)); } // expect: unsupported-dtype
// FIXED: template <class T> __device__ auto deduced(T *p) { return tl_atomic::compat::atomicAdd(p, T(1)); }
template <class T> __device__ auto deduced_twice(T *p) { return deduced(p); }
template <class T> __device__ void named(T *p) {
  auto old = atomicAdd_system(p, 1); // expect: unsupported-dtype
  // FIXED: auto old = tl_atomic::fetch_add(p, 1, cuda::memory_order_relaxed, cuda::thread_scope_system);
  p[1] = old;
}
template <class T> __device__ void in_lambda(T *p) {
  auto step = [&](int by) { return atomicMax(p, by); }; // expect: unsupported-dtype
  // FIXED: auto step = [&](int by) { return tl_atomic::fetch_max(p, by); };
  p[1] = step(1);
}
template <class... T> __device__ void each(T *...p) { (atomicOr(p, 1), ...); } // expect: unsupported-dtype
// FIXED: template <class... T> __device__ void each(T *...p) { (tl_atomic::fetch_or(p, 1), ...); }
template <class T> struct Counter {
  T *cell;
  __device__ auto next() { return atomicAdd(cell, 1); } // expect: unsupported-dtype
  // FIXED: __device__ auto next() { return tl_atomic::fetch_add(cell, 1); }
};

// Never instantiated, and wrong all the same.
template <int N> __global__ void fixed_type(short *p) { atomicAdd(p, N); } // expect: unsupported-dtype
// FIXED: template <int N> __global__ void fixed_type(short *p) { tl_atomic::store_add(p, N); }

__device__ auto plain(int16_t *p) { return atomicAdd(p, 1); } // expect: unsupported-dtype
// FIXED: __device__ auto plain(int16_t *p) { return tl_atomic::fetch_add(p, 1); }

__global__ void kernel(int16_t *s, int64_t *l, int *n) {
  n[0] = deduced_twice(n);
  s[0] = deduced_twice(s);
  s[1] = deduced(s);
  named(l);
  in_lambda(s);
  each(n, l);
  l[1] = Counter<int64_t>{l}.next();
  s[2] = plain(s);
  auto own = [&] { return atomicAdd(s, 2); }; // expect: unsupported-dtype
  // FIXED: auto own = [&] { return tl_atomic::fetch_add(s, 2); };
  s[3] = own();
  auto generic = [](auto *p) { return atomicXor(p, 1); }; // expect: unsupported-dtype
  // FIXED: auto generic = [](auto *p) { return tl_atomic::compat::atomicXor(p, 1); };
  s[4] = generic(s) + generic(n);
  auto was = atomicAdd(l, 1); // expect: unsupported-dtype
  // FIXED: auto was = tl_atomic::fetch_add(l, 1);
  l[2] = was;
  // The outer call is hidden until the inner one is mended.
  atomicAdd(l + atomicAdd(s, 1), 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(l + tl_atomic::fetch_add(s, 1), 1);
}

template <class T> __global__ void launched(T *p) { atomicAdd(p, 1); } // expect: unsupported-dtype: 'unsigned long'
// FIXED: template <class T> __global__ void launched(T *p) { tl_atomic::store_add(p, 1); }
template <class F> __global__ void apply(F f) { f(); }
void host(size_t *p) {
  launched<<<1, 1>>>(p); // note: in the instantiation of 'launched<unsigned long>'
  apply<<<1, 1>>>([=] __device__() { atomicMin(p, 1); }); // expect: unsupported-dtype
  // FIXED: apply<<<1, 1>>>([=] __device__() { tl_atomic::store_min(p, 1); });
}

// Samples for test_dialect.py. Those marked "again" need a second parse.

//--- single percent sign in asm
__global__ void k(int *p) {
  asm("mov.s32 %0, %laneid;" : "=r"(*p));
  FAULT;
}
//--- no comma between asm operands
__global__ void k(int *p, int v) {
  asm volatile("st.global.b32 [%0], %1;" ::"l"(p) "r"(v) : "memory");
  FAULT;
}
//--- typeof
__global__ void k(int *p) {
  typeof(p) q = p;
  FAULT;
}
//--- compiler macros
#if __CUDACC__ && __NVCC__ && __GNUC__ >= 5 && !defined(__clang__)
__global__ void k() { FAULT; }
#endif
//--- headers that nvcc includes by itself
__global__ void k(float x) {
#ifdef __CUDA_ARCH__
  assert(x < INT_MAX);
#endif
  FAULT;
}
//--- declared for both sides, defined for one
#ifdef __CUDA_ARCH__
__host__ __device__ void put();
__device__ inline void put() { FAULT; }
__device__ void use() { put(); }
#endif
//--- declared plainly, defined static
#ifdef __CUDA_ARCH__
__device__ void put();
static __device__ void put() { FAULT; }
__device__ void use() { put(); }
#endif
//--- defined without its execution space
struct Box {
  __device__ void put();
};
void Box::put() { FAULT; }
__global__ void k() { Box().put(); }
//--- overload that only the device pass has
#ifdef __CUDA_ARCH__
__device__ void put(int *) {}
#endif
__device__ void put(float *) {}
template <class T> __global__ void k(T *p) {
  [&] { put(p); }();
  FAULT;
}
#ifndef __CUDA_ARCH__
void hostOnly() {}
#endif
void launch(int *p) { k<<<1, 1>>>(p); }
//--- host function in decltype
template <class T> T &&fake();
template <class F> __device__ auto call(F f) -> decltype(f(fake<int>())) {
  FAULT;
  return f(1);
}
__global__ void k() { call([](int x) { return x; }); }
//--- host function called by one for both sides
inline int width() { return 1; }
template <class T> __host__ __device__ int both(T) { return width(); }
__global__ void k() { FAULT; }
int host() { return both(1); }
//--- no template keyword before a type
struct Ref {
  template <int S> struct With {};
};
template <class R> __global__ void k() {
  using Scoped = typename R::With<1>;
  FAULT;
}
template __global__ void k<Ref>();
//--- no template keyword before an operator, again
template <class T> struct Equal {
  template <int N> __device__ bool operator()(int a, int b) { return a == b; }
};
template <class T> struct Table {
  Equal<T> equal;
  __device__ void put() {
    if (this->equal.operator()<1>(1, 1))
      FAULT;
  }
};
__global__ void k() { Table<int>().put(); }
//--- no template keyword before a function, again
template <int N> struct Sums {
  template <int M> static __device__ int of(int a, int b) { return a + b; }
  template <int M> __device__ int one(int) { return M; }
};
template <int N> __global__ void k(Sums<N> sums) {
  Sums<N>::of<N>(1, 2);
  if (sums.one<N>(1))
    FAULT;
}
template __global__ void k(Sums<1>);
//--- constant through this, again
template <class T> struct Cell {
  static constexpr bool Wide = sizeof(T) > 2;
  __device__ void put() {
    if constexpr (this->Wide)
      FAULT;
  }
};
__global__ void k() { Cell<int>().put(); }
//--- constant through a reference, again
struct Tile {
  static constexpr int Size = 4;
};
template <class T> __device__ void put(const T &tile) {
  if constexpr (tile.Size == 4)
    FAULT;
}
__global__ void k() { put(Tile()); }
//--- arithmetic on a void pointer, again
template <class T> __global__ void k(void *base, T bytes) {
  void *end = base + bytes;
  end += 4;
  *(int *)(end - 4) = 0;
  FAULT;
}
template __global__ void k(void *, int);
//--- constexpr template that never is
struct Handle {
  __device__ ~Handle() {}
};
template <class T> __device__ constexpr void put(T) {
  Handle handle;
  FAULT;
}
__global__ void k() { put(1); }
//--- shared variable with a constructor
struct Tally {
  int count = 0;
};
__global__ void k() {
  __shared__ Tally tally;
  atomicExch(&tally.count, 1);
  FAULT;
}
//--- weaker alignment than the type's
#include <cuda.h>
__global__ void k() {
  alignas(64) CUtensorMap map;
  FAULT;
}
//--- deduction guide for one side
template <class T> struct View {
  __host__ __device__ View(T *) {}
};
__host__ View(void *) -> View<void>;
__global__ void k() { FAULT; }
//--- unroll before no loop
__global__ void k(int n) {
#pragma unroll
  if (n)
    FAULT;
}
//--- empty braces assigned to a half2, parsed again
#include <cuda_fp16.h>
__global__ void k(half2 *out) {
  half2 sum;
  sum = {};
  out[threadIdx.x] = {};
  FAULT;
}
//--- launches with spaces in their angles, parsed again
template <int N> __global__ void k(int) { FAULT; }
#define LAUNCH(n) k<n> << <1, n >> >(n)
void go(int n) {
  k<1> << <(n + 255) >> 8, 256 >> > (n);
  k<2><<<1, 1 >> >(n);
  k<3> << < dim3(1, n), 1>>>(n);
  LAUNCH(4);
}
//--- specialization beside a plain function for both sides
__host__ __device__ inline int flip(const int &x) { return -x; }
template <int Really> __device__ inline int flip(const int &x) { return -x; }
template <> __device__ inline int flip<0>(const int &x) { return FAULT + x; }
__global__ void k(int *p) { *p = flip<0>(*p); }
//--- pragma in a macro's body
#define UNROLL #pragma unroll 2
__global__ void k(int n) {
  UNROLL
  for (int i = 0; i < n; ++i) FAULT;
}
//--- extern shared object
struct Tally {
  int count;
};
extern __shared__ Tally tally;
__global__ void kernel() {
  if (threadIdx.x == 0) tally.count += blockIdx.x;
  FAULT;
}
//--- coordinates as vectors, parsed again
template <class V> __device__ unsigned area(V v) { return v.x * v.y; }
template <class V> __device__ uint3 operator+(V a, uint3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__global__ void k(unsigned *p) {
  auto place = blockIdx + threadIdx;
  auto extent = blockDim;
  p[area(place) + area(gridDim) + extent.x] = FAULT;
}
//--- braces for an extent, parsed again
template <int N> __global__ void k() { FAULT; }
void launch(unsigned n) { k<1><<<{n, 2}, {32, 4, 1}, 0>>>(); }
//--- parameters repeated in a definition, parsed again
struct Tally {
  template <class T, int N> __device__ void add(T *p);
};
template <class T, int N> __device__ void Tally::add<T, N>(T *p) { *p = N + FAULT; }
template <class T> __global__ void k(T *p);
template <class T> __global__ void k<T>(T *p) { Tally().add<T, 2>(p); }
template __global__ void k<int>(int *);
//--- specialisation for one side, parsed again
template <class T> __host__ __device__ int sign(T) { return 0; }
template <> inline int sign<char>(char) { return 1; }
template <> __device__ inline int sign<short>(short) { return 2; }
__global__ void k(int *p) { *p = sign<short>(1) + FAULT; }
//--- a nested class made with no typename, parsed again
template <class T> struct Cache {
  struct Pair {
    struct Sum {
      __device__ T operator()(T a, T b) const { return a + b; }
    };
  };
  template <class F> __device__ T apply(F f) { return f(1, 2); }
  __device__ T total() { return apply(Pair::Sum()) + FAULT; }
};
__global__ void k(int *p) { *p = Cache<int>().total(); }
//--- restrict on a number's alias
using Number = int;
__device__ void put(__restrict__ Number &to) { to = FAULT; }
__global__ void k(int *p) { put(*p); }
//--- a member of a dependent base, found late
template <class T> struct Store {
  __device__ T twice(T v) { return 2 * v; }
};
template <class T> struct Queue : Store<T> {
  __device__ T push(T v) { return twice(v) + FAULT; }
};
__global__ void k(int *p) { *p = Queue<int>().push(1); }
//--- auto for a parameter, parsed again
__device__ void put(auto &to, const auto from);
__device__ void put(auto &to, const auto from) { to = from + FAULT; }
__global__ void k(int *p) { put(*p, 1); }
//--- a function of the C library, declared for both sides
#include <assert.h>
extern "C" __host__ __device__ void __assert_fail(const char *, const char *, unsigned, const char *) __THROW;
__global__ void k(int *p) {
  if (!p)
    __assert_fail("p", "a.cu", 1, "k");
  FAULT;
}

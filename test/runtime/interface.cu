// The forms that destinations and values may take, and the types of results.
// RUN: %nvcc -I%runtime -std=c++20 --Werror=all-warnings -arch=sm_80 -cubin %s -o %t
// RUN: %clang --cuda-path=%cuda -isystem %cuda/include/cccl -I%runtime -std=c++20 \
// RUN:   -Wno-unknown-cuda-version -Werror --cuda-gpu-arch=sm_80 -fsyntax-only %s

// Users' files define such macros, often ahead of their includes.
#include <cuda/std/array>
#include <cuda/std/complex>
#define M 1
#define N 2
#define K 3
#define T float
#define V 4
#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/atomic.cuh>

using namespace tl_atomic;
#define RETURNS(TYPE, ...)                                                     \
  static_assert(cuda::std::is_same_v<decltype(__VA_ARGS__), TYPE>);            \
  __VA_ARGS__

template <class Cell> __global__ void spelling(Cell *p) {
  RETURNS(Cell, fetch_max(p, 1));
  RETURNS(Cell, fetch_or(static_cast<volatile Cell *>(p), 1));
  RETURNS(Cell, load(static_cast<const volatile Cell *>(p)));
  RETURNS(void, store_add(p, 1));
}
template __global__ void spelling(char *);
template __global__ void spelling(char8_t *);
template __global__ void spelling(char16_t *);
template __global__ void spelling(char32_t *);
template __global__ void spelling(wchar_t *);
template __global__ void spelling(long *);
template __global__ void spelling(long long *);
template __global__ void spelling(unsigned long long *);

struct MyHalf {
  __device__ explicit MyHalf(unsigned short bits) : bits(bits) {}
  unsigned short bits;
};
template <> struct tl_atomic::native_type<MyHalf> {
  using type = __half;
};

__global__ void own_wrapper(MyHalf *p, float *f) {
  RETURNS(MyHalf, fetch_add(p, 1.0));
  *p = fetch_add<2>(p, f).y;
  store_add(f, *p);
}

enum class State : unsigned char { idle, busy };
struct alignas(8) Entry {
  int key;
  float weight;
};

__global__ void bits_only(State *state, Entry *entry, Entry **link) {
  State expected = State::idle;
  RETURNS(bool, compare_exchange(state, expected, State::busy));
  RETURNS(State, exchange(state, 0));
  RETURNS(Entry, exchange(entry, {1, 2}));
  RETURNS(Entry *, compare_and_swap(link, nullptr, entry));
}

enum { Step = 2 };
constexpr int HostConstant = 3;
struct Proxy {
  __device__ operator double() const { return 1; }
};
struct HalfBox {
  __device__ operator __half() const { return {}; }
};
struct Fields {
  int small : 3;
};

__global__ void values(long *p, volatile float *f, Fields fields) {
  store_add(p, Step);
  store_add(p, HostConstant);
  store_add(p, Proxy());
  store_add(p, HalfBox());
  store_add(p, *f);
  store_add(p, fields.small);
  store_add(p, true);
}

__global__ void lane_values(float *p, __half2 *pairs, volatile short *shorts) {
  const cuda::std::array<double, 4> array = {};
  const int longer[5] = {};
  store_add<4>(p, array);
  store_add<4>(p, longer);
  store_add<8>(p, pairs);
  store_add<2>(p, shorts);
  store_add<3>(p, {1, 2.5, shorts[0]});
  store_add<19>(p, [&](int i) { return shorts[i]; });
  warp_add(p, 1, shorts, 2.5, pairs, *pairs);
  warp_add<2>(shorts, {1, 2});
  warp_add<2>(pairs, [&](unsigned i) { return pairs[i]; });
  store_add<2>(shorts, *pairs);
  RETURNS(__half2, fetch_min(pairs, make_int2(1, 2)));
}

__global__ void lane_results(__half *h, __nv_bfloat16 *b, float *f, int *i) {
  __half2 pair = fetch_add<2>(h, f);
  pair = fetch_add<2>(h, pair);
  const __nv_bfloat162 bfloats = fetch_add<2>(b, pair);
  const float2 two = fetch_add<2>(f, bfloats);
  const uint1 packed_pair = fetch_add<2>(h, two);
  const uint2 packed = fetch_add<4>(h, f);
  const float4 four = fetch_add<4>(f, unpack<__half>(packed));
  const int4 ints = fetch_add<4>(i, four);
  *i = ints.w + packed_pair.x;
}

__global__ void complex(cuda::std::complex<float> *p) {
  RETURNS(cuda::std::complex<float>, fetch_add(p, cuda::std::complex<double>()));
  store_sub(p, 1);
  store(p, make_float2(1, 2));
}

// The runtime beside its peers. run.py builds this and judges its output.

#include "epilogue.cuh"
#include "fixed_kernels.cuh"
#include "peers.cuh"
#include "random_updates.cuh"

#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/atomic.cuh>
#include <tl_atomic/extrema.cuh>

namespace ta = tl_atomic;
constexpr auto relaxed = cuda::memory_order_relaxed;
using ull = unsigned long long;

// clang-format off
template <class T> void time_add(stopwatch &watch, const std::string &type) {
  using update_type = update<T, 1>;
  using built_in = std::conditional_t<std::is_same_v<T, int64_t>, ull, T>;
  random_case<rule::sum, T>(type + " add")
      OURS(ta::store_add(u.at(), u.value()))
      BUILT_IN(atomicAdd(reinterpret_cast<built_in *>(u.at()), u.value()))
      ATOMIC_REF(ref(u.at()).fetch_add(u.value(), relaxed))
      PYTORCH(gpuAtomicAdd(u.at(), u.value()))
      TILELANG(AtomicAdd(u.at(), u.value()))
      .run(watch);
}

static void time_int32(stopwatch &watch) {
  using update_type = update<int, 1>;
  random_case<rule::sum, int>("int32 fetch_add")
      OURS(u.use(ta::fetch_add(u.at(), u.value())))
      BUILT_IN(u.use(atomicAdd(u.at(), u.value())))
      ATOMIC_REF(u.use(ref(u.at()).fetch_add(u.value(), relaxed)))
      TILELANG(u.use(AtomicAddRet(u.at(), u.value())))
      .run(watch);
  random_case<rule::max, int>("int32 max")
      OURS(ta::store_max(u.at(), u.value()))
      BUILT_IN(atomicMax(u.at(), u.value()))
      ATOMIC_REF(ref(u.at()).fetch_max(u.value(), relaxed))
      TILELANG(AtomicMax(u.at(), u.value()))
      .run(watch);
  random_case<rule::bits, int>("int32 or")
      OURS(ta::store_or(u.at(), u.value()))
      BUILT_IN(atomicOr(u.at(), u.value()))
      ATOMIC_REF(ref(u.at()).fetch_or(u.value(), relaxed))
      TILELANG(AtomicOr(u.at(), u.value()))
      .run(watch);
  random_case<rule::count, int>("int32 inc")
      OURS(ta::store_inc(u.at(), all_updates))
      BUILT_IN(atomicInc(reinterpret_cast<unsigned *>(u.at()), all_updates))
      .run(watch);
  random_case<rule::mark, int>("int32 exchange")
      OURS(u.use(ta::exchange(u.at(), u.value())))
      BUILT_IN(u.use(atomicExch(u.at(), u.value())))
      ATOMIC_REF(u.use(ref(u.at()).exchange(u.value(), relaxed)))
      .run(watch);
  random_case<rule::mark, int>("int32 compare_and_swap")
      OURS(u.use(ta::compare_and_swap(u.at(), 0, u.value())))
      BUILT_IN(u.use(atomicCAS(u.at(), 0, u.value())))
      .run(watch);
  random_case<rule::sum, int>("int32 release add")
      OURS(ta::store_add(u.at(), u.value(), cuda::memory_order_release))
      ATOMIC_REF(ref(u.at()).fetch_add(u.value(), cuda::memory_order_release))
      .run(watch);
  random_case<rule::sum, int>("int32 seq_cst fetch_add")
      OURS(u.use(ta::fetch_add(u.at(), u.value(), cuda::memory_order_seq_cst)))
      ATOMIC_REF(u.use(ref(u.at()).fetch_add(u.value())))
      .run(watch);
}

static void time_int64(stopwatch &watch) {
  using update_type = update<long long, 1>;
  random_case<rule::min, long long>("int64 min")
      OURS(ta::store_min(u.at(), u.value()))
      BUILT_IN(atomicMin(u.at(), u.value()))
      ATOMIC_REF(ref(u.at()).fetch_min(u.value(), relaxed))
      .run(watch);
}

template <rule Rule, class T> void time_extreme(stopwatch &watch, const std::string &type) {
  using update_type = update<T, 1>;
  constexpr bool is_max = Rule == rule::max;
  using extrema = std::conditional_t<is_max, ta::maxima<T>, ta::minima<T>>;
  random_case<Rule, T> test(type + (is_max ? " max" : " min"));
  test OURS(is_max ? ta::store_max(u.at(), u.value()) : ta::store_min(u.at(), u.value()))
      CONTENDER("extrema", extrema(u.base, u.size).add(u.index, u.value()))
      CONTENDER("early exit", early_exit<is_max>(u.at(), u.value()))
      PYTORCH(is_max ? gpuAtomicMax(for_torch(u.at()), u.real(0)) : gpuAtomicMin(for_torch(u.at()), u.real(0)))
      TILELANG(is_max ? AtomicMax(for_tilelang(u.at()), u.real(0)) : AtomicMin(for_tilelang(u.at()), u.real(0)));
  if constexpr (!std::is_same_v<T, __half>)
    test.add("atomic_ref", by_atomic_ref<is_max>());
  if constexpr (std::is_floating_point_v<T>)
    test.add("sign bit", by_sign_bit<is_max>());
  test.run(watch);
}

template <class T> void time_extrema(stopwatch &watch, const std::string &type) {
  using update_type = update<T, 1>;
  time_extreme<rule::max, T>(watch, type);
  time_extreme<rule::min, T>(watch, type);
  random_case<rule::max, T>(type + " fetch_max")
      OURS(u.use(ta::fetch_max(u.at(), u.value())))
      ATOMIC_REF(u.use(ref(u.at()).fetch_max(u.value(), relaxed)))
      .run(watch);
}

template <class T> void time_narrow(stopwatch &watch, const std::string &type) {
  using update_type = update<T, 1>;
  random_case<rule::sum, T>(type + " add")
      OURS(ta::store_add(u.at(), u.value()))
      CONTENDER("accumulator", ta::accumulator<T>(u.base, u.size).add(u.index, u.value()))
      ATOMIC_REF(ref(u.at()).fetch_add(u.value(), relaxed))
      PYTORCH(gpuAtomicAdd(u.at(), u.value()))
      .run(watch);
  random_case<rule::bits, T>(type + " or")
      OURS(ta::store_or(u.at(), u.value()))
      ATOMIC_REF(ref(u.at()).fetch_or(u.value(), relaxed))
      .run(watch);
  random_case<rule::mark, T>(type + " exchange")
      OURS(u.use(ta::exchange(u.at(), u.value())))
      ATOMIC_REF(u.use(ref(u.at()).exchange(u.value(), relaxed)))
      .run(watch);
  random_case<rule::mark, T>(type + " store")
      OURS(ta::store(u.at(), u.value()))
      ATOMIC_REF(ref(u.at()).store(u.value(), relaxed))
      .run(watch);
}

template <class T, class Pair> void time_half(stopwatch &watch, const std::string &type) {
  {
    using update_type = update<T, 1>;
    random_case<rule::sum, T>(type + " add")
        OURS(ta::store_add(u.at(), u.value()))
        CONTENDER("accumulator", ta::accumulator<T>(u.base, u.size).add(u.index, u.value()))
        BUILT_IN(atomicAdd(u.at(), u.value()))
        PYTORCH(gpuAtomicAdd(for_torch(u.at()), u.real(0)))
        PYTORCH_FAST(at::native::fastAtomicAdd(for_torch(u.base), u.index, u.size, {u.real(0)}, true))
        TILELANG(AtomicAdd(for_tilelang(u.at()), u.real(0)))
        .run(watch);
  }
  using update_type = update<T, 2>;
  random_case<rule::sum, T, 2>(type + " x2 add")
      OURS(ta::store_add<2>(u.at(), make_float2(u.real(0), u.real(1))))
      BUILT_IN(atomicAdd(reinterpret_cast<Pair *>(u.at()), Pair(u.real(0), u.real(1))))
      TILELANG(AtomicAddx2(for_tilelang(u.at()), make_float2(u.real(0), u.real(1))))
      .run(watch);
}

/// A swap's luck depends on the values, and on how the updates are spread.
template <rule Rule> void time_half_add_of(stopwatch &watch, const char *data) {
  using update_type = update<__half, 1>;
  random_case<Rule, __half>(std::string("half add of ") + data)
      OURS(ta::store_add(u.at(), u.value()))
      CONTENDER("accumulator", ta::accumulator<__half>(u.base, u.size).add(u.index, u.value()))
      BUILT_IN(atomicAdd(u.at(), u.value()))
      .run(watch);
}

static void time_eight_halves(stopwatch &watch) {
  using update_type = update<__half, 8>;
#define FLOATS float f[8]; for (int i = 0; i < 8; ++i) f[i] = u.real(i)
  random_case<rule::sum, __half, 8>("half x8 add")
      OURS(FLOATS; ta::store_add<8>(u.at(), f))
      BUILT_IN(FLOATS; for (int i = 0; i < 8; i += 2)
        atomicAdd(reinterpret_cast<__half2 *>(u.at() + i), __floats2half2_rn(f[i], f[i + 1])))
      TILELANG(FLOATS; for (int i = 0; i < 8; i += 4) AtomicAddx4(for_tilelang(u.at() + i), f + i))
      .run(watch);
}

__device__ static float4 floats_of(const update<float, 4> &u) {
  return make_float4(u.real(0), u.real(1), u.real(2), u.real(3));
}

static void time_float_vectors(stopwatch &watch) {
  {
    using update_type = update<float, 4>;
    random_case<rule::sum, float, 4>("float x4 add")
        OURS(ta::store_add<4>(u.at(), floats_of(u)))
        BUILT_IN(atomicAdd(reinterpret_cast<float4 *>(u.at()), floats_of(u)))
        TILELANG(AtomicAddx4(u.at(), floats_of(u)))
        .run(watch);
  }
  using update_type = update<float, 2>;
  random_case<rule::sum, float, 2>("complex add")
      OURS(ta::store_add(reinterpret_cast<float2 *>(u.at()), u.values))
      BUILT_IN(atomicAdd(reinterpret_cast<float2 *>(u.at()), make_float2(u.real(0), u.real(1))))
      PYTORCH(gpuAtomicAdd(reinterpret_cast<c10::complex<float> *>(u.at()), c10::complex<float>(u.real(0), u.real(1))))
      .run(watch);
}

template <class T> void time_shared_add(stopwatch &watch, const std::string &type) {
  using update_type = update<T, 1>;
  random_case<rule::sum, T, 1, true>("shared " + type + " add")
      OURS(ta::store_add(u.at(), u.value()))
      BUILT_IN(atomicAdd(u.at(), u.value()))
      .run(watch);
}

template <rule Rule, class T> void time_shared(stopwatch &watch, const std::string &name) {
  using update_type = update<T, 1>;
  random_case<Rule, T, 1, true>("shared " + name)
      OURS(Rule == rule::sum ? ta::store_add(u.at(), u.value()) : ta::store_max(u.at(), u.value()))
      ATOMIC_REF(Rule == rule::sum ? ref(u.at()).fetch_add(u.value(), relaxed) : ref(u.at()).fetch_max(u.value(), relaxed))
      PYTORCH(Rule == rule::sum ? void(gpuAtomicAdd(u.at(), u.value())) : void(gpuAtomicMax(u.at(), u.value())))
      .run(watch);
}
// clang-format on

int main(int argc, char **argv) try {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  std::fprintf(stderr, "%s, CUDA %d.%d\n", card.name, CUDART_VERSION / 1000,
               CUDART_VERSION % 1000 / 10);
  stopwatch watch(argc > 1 ? argv[1] : "");

  time_add<int32_t>(watch, "int32");
  time_add<int64_t>(watch, "int64");
  time_add<float>(watch, "float");
  time_add<double>(watch, "double");
  time_int32(watch);
  time_int64(watch);
  time_extrema<float>(watch, "float");
  time_extrema<double>(watch, "double");
  time_extrema<int16_t>(watch, "int16");
  time_narrow<int8_t>(watch, "int8");
  time_narrow<int16_t>(watch, "int16");
  time_half<__half, __half2>(watch, "half");
  time_half<__nv_bfloat16, __nv_bfloat162>(watch, "bf16");
  time_extreme<rule::max, __half>(watch, "half");
  time_extreme<rule::min, __half>(watch, "half");
  time_half_add_of<rule::walk>(watch, "+-1");
  time_half_add_of<rule::uneven_sum>(watch, "uneven slots");
  time_eight_halves(watch);
  time_float_vectors(watch);
  time_shared_add<int>(watch, "int32");
  time_shared_add<float>(watch, "float");
  time_shared_add<__half>(watch, "half");
  time_shared<rule::sum, int16_t>(watch, "int16 add");
  time_shared<rule::max, float>(watch, "float max");
  time_epilogue<__half>(watch, "half");
  time_epilogue<float>(watch, "float");
  time_fixed_kernels(watch);
} catch (const std::exception &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

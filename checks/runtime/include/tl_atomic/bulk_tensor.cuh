// Reduces a tile from shared memory into a tensor, through a descriptor whose
// element type the compiler knows. The instruction itself carries none, and
// faults at run time on a type that it does not support.

#ifndef TL_ATOMIC_BULK_TENSOR_CUH
#define TL_ATOMIC_BULK_TENSOR_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "bulk.cuh"

#ifndef __CUDACC_RTC__
#include <cuda.h>
#include <cuda_runtime_api.h>
#endif

namespace tl_atomic {
namespace detail {

template <bulk_op Op, class Type, int Rank>
__host__ __device__ constexpr bool check_tensor() {
  if constexpr (Rank < 1 || Rank > 5)
    static_assert(never<Type>, "tl_atomic: a tensor has 1 to 5 dimensions");
  else if constexpr (Op == bulk_op::add && is_same_v<lane_t<Type>, double>)
    static_assert(never<Type>, "tl_atomic: PTX does not define a tensor add of "
                               "double; use the plain bulk_reduce");
  else
    return detail::check_bulk<Op, Type>();
  return false;
}

#ifndef __CUDACC_RTC__
template <class Type>
inline constexpr CUtensorMapDataType tensor_type =
    is_same_v<Type, __half>                 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16
    : is_same_v<Type, __nv_bfloat16>        ? CU_TENSOR_MAP_DATA_TYPE_BFLOAT16
    : is_same_v<Type, float>                ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32
    : is_same_v<Type, uint32_t>             ? CU_TENSOR_MAP_DATA_TYPE_UINT32
    : is_same_v<Type, uint64_t>             ? CU_TENSOR_MAP_DATA_TYPE_UINT64
    : is_same_v<Type, ::cuda::std::int32_t> ? CU_TENSOR_MAP_DATA_TYPE_INT32
                                            : CU_TENSOR_MAP_DATA_TYPE_INT64;

/// cuTensorMapEncodeTiled, or null. Asking the runtime for it spares the user
/// from linking to the driver.
__host__ inline auto find_encoder() {
  const char *name = "cuTensorMapEncodeTiled";
  void *function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(
      name, &function, 12000, cudaEnableDefault);
#else
  const cudaError_t status =
      cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(
      status == cudaSuccess ? function : nullptr);
}
#endif

// These read the caller's Op, Rank, `map`, `tile` and `at`.
#define TL_ATOMIC_TENSOR_RANK(RANK, TEXT, COORDINATES, ...)                    \
  if constexpr (Rank == (RANK))                                                \
    asm volatile("cp.reduce.async.bulk.tensor." #RANK                          \
                 "d.global.shared::cta" TEXT                                   \
                 ".tile.bulk_group [%0, {" COORDINATES "}], [%1];"             \
                 :                                                             \
                 : "l"(map), "l"(__cvta_generic_to_shared(tile)), __VA_ARGS__  \
                 : "memory");
#define TL_ATOMIC_TENSOR_OP(OP, TEXT)                                          \
  if constexpr (Op == bulk_op::OP) {                                           \
    TL_ATOMIC_TENSOR_RANK(1, TEXT, "%2", "r"(at[0]))                           \
    TL_ATOMIC_TENSOR_RANK(2, TEXT, "%2, %3", "r"(at[0]), "r"(at[1]))           \
    TL_ATOMIC_TENSOR_RANK(3, TEXT, "%2, %3, %4", "r"(at[0]), "r"(at[1]),       \
                          "r"(at[2]))                                          \
    TL_ATOMIC_TENSOR_RANK(4, TEXT, "%2, %3, %4, %5", "r"(at[0]), "r"(at[1]),   \
                          "r"(at[2]), "r"(at[3]))                              \
    TL_ATOMIC_TENSOR_RANK(5, TEXT, "%2, %3, %4, %5, %6", "r"(at[0]),           \
                          "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]))      \
  }

template <bulk_op Op, int Rank>
TL_ATOMIC_DEVICE void start_tensor(const void *map, const void *tile,
                                   const int (&at)[Rank]) {
  TL_ATOMIC_TENSOR_OP(add, ".add")
  TL_ATOMIC_TENSOR_OP(min, ".min")
  TL_ATOMIC_TENSOR_OP(max, ".max")
  TL_ATOMIC_TENSOR_OP(bit_and, ".and")
  TL_ATOMIC_TENSOR_OP(bit_or, ".or")
  TL_ATOMIC_TENSOR_OP(bit_xor, ".xor")
}

} // namespace detail

/// A CUtensorMap for doing Op on elements of one Type. Pass it to a kernel as a
/// `const __grid_constant__` parameter. Dimension 0 is the contiguous one.
template <bulk_op Op, class Type, int Rank> class tensor_map {
public:
  using element_type = Type;
  static constexpr bool valid = detail::check_tensor<Op, Type, Rank>();

#ifndef __CUDACC_RTC__
  /// Describes a tensor at `data`, updated in tiles of extent `box`. Everything
  /// is counted in elements, and strides[0] must be 1. The driver's other
  /// limits are those of cuTensorMapEncodeTiled.
  [[nodiscard]] __host__ CUresult
  encode(Type *data, const size_t (&extents)[Rank],
         const size_t (&strides)[Rank], const unsigned (&box)[Rank],
         CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
    if (strides[0] != 1)
      return CUDA_ERROR_INVALID_VALUE;
    const auto encode_tiled = detail::find_encoder();
    if (encode_tiled == nullptr)
      return CUDA_ERROR_NOT_SUPPORTED;

    cuuint64_t sizes[Rank];
    cuuint64_t byte_strides[Rank];
    cuuint32_t steps[Rank];
    for (int i = 0; i < Rank; ++i) {
      sizes[i] = extents[i];
      byte_strides[i] = strides[i] * sizeof(Type);
      steps[i] = 1;
    }
    return encode_tiled(
        reinterpret_cast<CUtensorMap *>(descriptor),
        detail::tensor_type<detail::engine_t<Op, Type>>, Rank, data, sizes,
        byte_strides + 1, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  }
#endif

private:
  // Bytes, because NVRTC has no <cuda.h>.
  alignas(128) unsigned char descriptor[128] = {};

  // Checks the type as soon as a map of it is declared.
  static_assert(valid || !valid);
};

/// One thread starts reducing a tile, in shared memory and aligned to 128
/// bytes, into the tensor at `origin`. What lies outside the tensor is left
/// out.
template <bulk_op Op, class Type, int Rank>
TL_ATOMIC_DEVICE void bulk_reduce(
    [[maybe_unused]] const tensor_map<Op, Type, Rank> &map,
    [[maybe_unused]] const typename tensor_map<Op, Type, Rank>::element_type
        *tile,
    [[maybe_unused]] const int (&origin)[Rank]) {
  if constexpr (tensor_map<Op, Type, Rank>::valid) {
#if TL_ATOMIC_ARCH >= 900
    detail::start_tensor<Op>(&map, tile, origin);
    detail::commit_bulk();
#else
    static_assert(detail::never<Type>,
                  "tl_atomic: a tensor reduce needs sm_90 or "
                  "later; guard it with __CUDA_ARCH__");
#endif
  }
}

} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_BULK_TENSOR_CUH

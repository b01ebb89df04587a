// Reduces a tile from shared memory into a tensor, through a descriptor whose
// element type the compiler knows. The instruction itself carries none, and
// faults at run time on a type that it does not support.

#ifndef TL_ATOMIC_BULK_TENSOR_CUH
#define TL_ATOMIC_BULK_TENSOR_CUH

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
#endif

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
    // Asking the runtime for it spares the user from linking to the driver.
    void *function = nullptr;
    if (cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function,
                                         12000,
                                         cudaEnableDefault) != cudaSuccess ||
        function == nullptr)
      return CUDA_ERROR_NOT_SUPPORTED;

    cuuint64_t sizes[Rank];
    cuuint64_t byte_strides[Rank];
    cuuint32_t steps[Rank];
    for (int i = 0; i < Rank; ++i) {
      sizes[i] = extents[i];
      byte_strides[i] = strides[i] * sizeof(Type);
      steps[i] = 1;
    }
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function)(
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
TL_ATOMIC_DEVICE void
bulk_reduce(const tensor_map<Op, Type, Rank> &map,
            const typename tensor_map<Op, Type, Rank>::element_type *tile,
            const int (&origin)[Rank]) {
  if constexpr (tensor_map<Op, Type, Rank>::valid) {
#if TL_ATOMIC_ARCH >= 900
    ::cuda::ptx::cp_reduce_async_bulk_tensor(
        ::cuda::ptx::space_global, ::cuda::ptx::space_shared,
        typename detail::bulk_names<Op>::ptx(), &map, origin, tile);
    ::cuda::ptx::cp_async_bulk_commit_group();
#else
    static_assert(detail::never<Type>,
                  "tl_atomic: a tensor reduce needs sm_90 or "
                  "later; guard it with __CUDA_ARCH__");
#endif
  }
}

} // namespace tl_atomic

#endif // TL_ATOMIC_BULK_TENSOR_CUH

// Plain and tensor bulk reductions of every supported type and operation.

#include "requests.cuh"

#include <tl_atomic/bulk_tensor.cuh>

using tl_atomic::bulk_op;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GRID_CONSTANT
#else
#define GRID_CONSTANT __grid_constant__
#endif

constexpr unsigned width = 32;
constexpr unsigned height = 24;
constexpr unsigned tile_size = width * height;

/// Where a tile goes: a run of cells, or a rectangle in rows of `pitch`.
struct placement {
  unsigned offset;
  unsigned count;
  unsigned pitch;
};
constexpr placement in_tensor = {2 * 48 + 8, tile_size, 48};
constexpr unsigned tensor_rows = height + 4;

template <class T> static __device__ const T *stage(const uint64_t *values) {
  alignas(128) __shared__ unsigned char bytes[tile_size * sizeof(T)];
  T *tile = reinterpret_cast<T *>(bytes);
  for (unsigned i = threadIdx.x; i < tile_size; i += blockDim.x)
    tile[i] = as<T>(values[i]);
  tl_atomic::bulk_fence();
  __syncthreads();
  return tile;
}

template <bulk_op Op, class T>
static __global__ void plain(T *cells, const uint64_t *values, unsigned count) {
  const T *tile = stage<T>(values);
  if (threadIdx.x == 0) {
    tl_atomic::bulk_reduce<Op>(cells, tile, count);
    tl_atomic::bulk_wait_read();
  }
}

template <bulk_op Op, class T>
static __global__ void
tensor([[maybe_unused]] const GRID_CONSTANT tl_atomic::tensor_map<Op, T, 2> map,
       [[maybe_unused]] const uint64_t *values) {
#if __CUDA_ARCH__ >= 900
  const T *tile = stage<T>(values);
  if (threadIdx.x == 0) {
    tl_atomic::bulk_reduce(map, tile, {8, 2});
    tl_atomic::bulk_wait();
  }
#endif
}

/// Puts each pair of edge values through `launch`, from several blocks.
template <class Launch>
static void test_placement(report &tests, const format &type, operation op,
                           placement where, const Launch &launch) {
  constexpr unsigned blocks = 5;
  std::vector<uint64_t> edges = type.edge_values();
  // What a bulk add does with a subnormal float is left open.
  for (uint64_t &bits : edges)
    if (type.is_floating() && type.bytes == 4 &&
        (bits & ~type.sign()) <= type.smallest_normal())
      bits &= type.sign();

  std::vector<uint64_t> cells(in_tensor.pitch * tensor_rows,
                              guard_bits & type.mask());
  std::vector<uint64_t> values(tile_size);
  std::vector<uint64_t> expected = cells;
  for (unsigned i = 0; i < where.count; ++i) {
    const unsigned cell = where.offset + i / width * where.pitch + i % width;
    values[i] = edges[i % edges.size()];
    cells[cell] = expected[cell] = edges[i / edges.size() % edges.size()];
    for (unsigned block = 0; block < blocks; ++block)
      expected[cell] = reference(type, op, expected[cell], values[i]);
  }

  const device_array<unsigned char> device_cells(to_bytes(type, cells));
  const device_array<uint64_t> device_values(values);
  launch(blocks, device_cells.data(), device_values.data());
  const std::vector<uint64_t> got = to_cells(type, device_cells.read());
  bool holds = true;
  for (size_t i = 0; i < got.size(); ++i)
    holds &= type.canonical(got[i]) == type.canonical(expected[i]);
  tests.expect(holds, "bulk",
               std::string(type.name) + " " + name_of(op) + " at " +
                   std::to_string(where.offset) + " of " +
                   std::to_string(where.count));
}

template <bulk_op Op, class T>
static void test_op(report &tests, operation op) {
  // Whole units, a tail, a misaligned start, and less than a unit.
  for (const placement where :
       {placement{8, tile_size, width}, placement{8, tile_size - 1, width},
        placement{9, tile_size, width}, placement{8, 1, width}})
    test_placement(tests, format_of<T>(), op, where,
                   [&](unsigned blocks, void *cells, const uint64_t *values) {
                     plain<Op><<<blocks, 128>>>(static_cast<T *>(cells) +
                                                    where.offset,
                                                values, where.count);
                   });

  if constexpr (!std::is_same_v<T, double>) {
    if (compiled_for(tensor<Op, T>) < 90)
      return;
    test_placement(tests, format_of<T>(), op, in_tensor,
                   [&](unsigned blocks, void *cells, const uint64_t *values) {
                     tl_atomic::tensor_map<Op, T, 2> map;
                     const CUresult status =
                         map.encode(static_cast<T *>(cells),
                                    {in_tensor.pitch, tensor_rows},
                                    {1, in_tensor.pitch}, {width, height});
                     tests.expect(status == CUDA_SUCCESS, "encode",
                                  name_of(op));
                     tensor<<<blocks, 128>>>(map, values);
                   });
  }
}

template <class T> static void test_type(report &tests) {
  test_op<bulk_op::add, T>(tests, operation::add);
  if constexpr (!std::is_floating_point_v<T>) {
    test_op<bulk_op::min, T>(tests, operation::min);
    test_op<bulk_op::max, T>(tests, operation::max);
  }
  if constexpr (std::is_integral_v<T>) {
    test_op<bulk_op::bit_and, T>(tests, operation::bit_and);
    test_op<bulk_op::bit_or, T>(tests, operation::bit_or);
    test_op<bulk_op::bit_xor, T>(tests, operation::bit_xor);
  }
}

template <int Rank> struct point {
  int at[Rank];
};

template <int Rank>
static __global__ void
add_row([[maybe_unused]] const GRID_CONSTANT
            tl_atomic::tensor_map<bulk_op::add, int, Rank>
                map,
        [[maybe_unused]] point<Rank> origin) {
#if __CUDA_ARCH__ >= 900
  alignas(128) __shared__ int tile[4];
  for (int i = 0; i < 4; ++i)
    tile[i] = i + 1;
  tl_atomic::bulk_fence();
  tl_atomic::bulk_reduce(map, tile, origin.at);
  tl_atomic::bulk_wait();
#endif
}

/// A row of four cells lands at an origin whose coordinates all differ.
template <int Rank> static void test_rank(report &tests) {
  if (compiled_for(add_row<Rank>) < 90)
    return;
  size_t extents[Rank];
  size_t strides[Rank];
  unsigned box[Rank];
  point<Rank> origin;
  size_t size = 1;
  size_t first = 0;
  for (int i = 0; i < Rank; ++i) {
    extents[i] = 12;
    strides[i] = size;
    box[i] = i == 0 ? 4 : 1;
    origin.at[i] = 4 + i;
    first += origin.at[i] * size;
    size *= extents[i];
  }
  std::vector<int> expected(size);
  for (int i = 0; i < 4; ++i)
    expected[first + i] = i + 1;

  const std::string name = "rank " + std::to_string(Rank);
  const device_array<int> cells(size);
  tl_atomic::tensor_map<bulk_op::add, int, Rank> map;
  tests.expect(map.encode(cells.data(), extents, strides, box) == CUDA_SUCCESS,
               "encode", name);
  add_row<<<1, 1>>>(map, origin);
  tests.expect(cells.read() == expected, "bulk", name);
}

int main() {
  report tests;
  test_type<int32_t>(tests);
  test_type<uint32_t>(tests);
  test_type<int64_t>(tests);
  test_type<uint64_t>(tests);
  test_type<__half>(tests);
  test_type<__nv_bfloat16>(tests);
  test_type<float>(tests);
  test_type<double>(tests);
  test_rank<1>(tests);
  test_rank<2>(tests);
  test_rank<3>(tests);
  test_rank<4>(tests);
  test_rank<5>(tests);
  return tests.finish();
}

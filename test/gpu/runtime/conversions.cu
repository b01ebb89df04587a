// Every value type into every destination type, with the values that a second
// rounding, a truncation or a wrap would get wrong.

#include "requests.cuh"

#include <random>
#include <tl_atomic/atomic.cuh>

template <class... T> struct types {};
using scalars = types<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t,
                      uint32_t, int64_t, uint64_t, __nv_fp8_e4m3, __nv_fp8_e5m2,
                      __half, __nv_bfloat16, float, double>;

template <class To, class From>
static __global__ void assign(uint64_t *cells, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const From value = as<From>(cells[i]);
    cells[i] = 0;
    tl_atomic::store(reinterpret_cast<To *>(cells + i), value);
  }
}

static std::vector<uint64_t> inputs(const format &from, const format &to) {
  std::vector<uint64_t> values = from.edge_values();
  if (from.category == kind::boolean)
    return values;
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): repeatable
  std::vector<uint64_t> targets = to.edge_values();
  for (int i = 0; i < 500; ++i) {
    values.push_back(random() & from.mask());
    targets.push_back(to.encode(from.decode(values.back())));
    targets.push_back(to.encode(static_cast<int>(random() % 200) - 100));
  }
  // Half way between two destination values, and just beside that.
  for (const uint64_t target : targets) {
    const uint64_t tie = from.encode(
        (to.decode(target) + to.decode((target + 1) & to.mask())) / 2);
    for (const uint64_t bits : {tie - 1, tie, tie + 1})
      values.push_back(bits & from.mask());
  }
  return values;
}

static uint64_t converted(const format &from, const format &to, uint64_t bits) {
  if (from.is_floating() || to.is_floating() || to.category == kind::boolean)
    return to.encode(from.decode(bits));
  return (from.decode(bits) < 0 ? bits | ~from.mask() : bits) & to.mask();
}

static void test_pair(report &tests, const format &to, const format &from,
                      void (*kernel)(uint64_t *, unsigned)) {
  const std::vector<uint64_t> values = inputs(from, to);
  const device_array<uint64_t> cells(values);
  kernel<<<1, 256>>>(cells.data(), values.size());
  const std::vector<uint64_t> got = cells.read();
  size_t i = 0;
  while (i < got.size() &&
         to.canonical(got[i]) == converted(from, to, values[i]))
    ++i;
  tests.expect(i == got.size(), "conversion",
               std::string(from.name) + " to " + to.name +
                   (i < got.size() ? ": " + std::to_string(values[i]) +
                                         " gave " + std::to_string(got[i])
                                   : ""));
}

template <class To, class... From>
static void test_into(report &tests, types<From...>) {
  (test_pair(tests, format_of<To>(), format_of<From>(), assign<To, From>), ...);
}

template <class... To> static void test_all(report &tests, types<To...> all) {
  (test_into<To>(tests, all), ...);
}

/// The forms that the value of a multi-lane add can take. Each adds 1.5, 2.5,
/// 3.5 ... to its row, and the last row receives an earlier one's old value.
static __global__ void add_forms(__half (*rows)[8], const float *pointer) {
  const double array[8] = {1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5};
  const float4 vectors[2] = {{1.5, 2.5, 3.5, 4.5}, {5.5, 6.5, 7.5, 8.5}};
  const uint2 packed_bf16 = {0x40203fc0, 0x40904060};
  tl_atomic::store_add<8>(rows[0], pointer);
  tl_atomic::store_add<8>(rows[1], array);
  tl_atomic::store_add<8>(rows[2], vectors);
  tl_atomic::store_add<4>(rows[3],
                          tl_atomic::unpack<__nv_bfloat16>(packed_bf16));
  tl_atomic::store_add(reinterpret_cast<__half2 *>(rows[3] + 4),
                       make_float2(5.5, 6.5));
  tl_atomic::store_add<2>(rows[3] + 6, __floats2bfloat162_rn(7.5, 8.5));

  const int zeros[4] = {};
  const uint2 low = tl_atomic::fetch_add<4>(rows[0], zeros);
  const float4 high = tl_atomic::fetch_add<4>(rows[0] + 4, zeros);
  tl_atomic::store_add<4>(rows[4], tl_atomic::unpack<__half>(low));
  tl_atomic::store_add<4>(rows[4] + 4, high);
}

static void test_forms(report &tests) {
  const device_array<float> values({1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5});
  const device_array<uint16_t> rows(5 * 8);
  add_forms<<<1, 1>>>(reinterpret_cast<__half(*)[8]>(rows.data()),
                      values.data());
  const std::vector<uint16_t> got = rows.read();
  for (size_t i = 0; i < got.size(); ++i)
    tests.expect(format_of<__half>().decode(got[i]) == 1.5 + i % 8, "lanes",
                 "row " + std::to_string(i / 8));
}

int main() {
  report tests;
  test_all(tests, scalars());
  test_forms(tests);
  return tests.finish();
}

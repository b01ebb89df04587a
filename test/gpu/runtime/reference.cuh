// The documented semantics, on the host. It shares no code with the runtime or
// with the toolkit's conversions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <limits>
#include <type_traits>
#include <vector>

/// Holds every 64-bit integer and every double exactly.
using exact = long double;
#ifndef __CUDA_ARCH__
static_assert(std::numeric_limits<exact>::digits >= 64);
#endif

enum class kind { boolean, unsigned_integer, signed_integer, floating };

/// A scalar type. Its values are handled as their bits.
struct format {
  const char *name;
  kind category;
  int bytes;
  int fraction_bits = 0;
  bool has_infinity = true;

  bool is_floating() const { return category == kind::floating; }
  uint64_t sign() const { return uint64_t(1) << (8 * bytes - 1); }
  uint64_t mask() const { return 2 * sign() - 1; }
  uint64_t nan() const { return sign() - 1; }
  int bias() const { return (1 << (8 * bytes - 2 - fraction_bits)) - 1; }
  uint64_t smallest_normal() const { return uint64_t(1) << fraction_bits; }
  uint64_t largest() const {
    return has_infinity ? sign() - smallest_normal() - 1 : sign() - 2;
  }

  exact decode(uint64_t bits) const {
    if (category == kind::signed_integer && (bits & sign()))
      return static_cast<int64_t>(bits | ~mask());
    if (!is_floating())
      return bits;
    const uint64_t magnitude = bits & ~sign();
    const int exponent = static_cast<int>(magnitude >> fraction_bits);
    const uint64_t digits =
        magnitude % smallest_normal() + (exponent ? smallest_normal() : 0);
    exact value = std::ldexp(static_cast<exact>(digits),
                             std::max(exponent, 1) - bias() - fraction_bits);
    if (magnitude > largest())
      value = has_infinity && magnitude == largest() + 1 ? INFINITY : NAN;
    return bits & sign() ? -value : value;
  }

  /// Rounds to nearest even. Integers and fp8 saturate.
  uint64_t encode(exact value) const {
    if (category == kind::boolean)
      return value != 0;
    if (std::isnan(value))
      return is_floating() ? nan() : 0;
    if (!is_floating()) {
      const bool is_signed = category == kind::signed_integer;
      value = std::clamp(std::nearbyint(value), decode(is_signed ? sign() : 0),
                         decode(is_signed ? sign() - 1 : mask()));
      return value < 0 ? static_cast<int64_t>(value) & mask()
                       : static_cast<uint64_t>(value);
    }
    const uint64_t negative = std::signbit(value) ? sign() : 0;
    if (std::isinf(value))
      return negative | (largest() + has_infinity);
    const int exponent = std::max(std::ilogb(value), 1 - bias());
    const exact magnitude =
        std::ldexp(static_cast<exact>(exponent + bias() - 1), fraction_bits) +
        std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
    return negative | static_cast<uint64_t>(std::min<exact>(
                          magnitude, largest() + (bytes == 1 ? 0 : 1)));
  }

  /// Payloads are not compared.
  uint64_t canonical(uint64_t bits) const {
    return is_floating() && (bits & ~sign()) > largest() + has_infinity ? nan()
                                                                        : bits;
  }

  /// Zeros, ones, extremes, subnormals, infinities and NaNs, of both signs.
  std::vector<uint64_t> edge_values() const {
    if (category == kind::boolean)
      return {0, 1};
    std::vector<uint64_t> values = {0, 1, 2, sign() - 2, sign() - 1};
    if (is_floating())
      values.insert(values.end(),
                    {smallest_normal() - 1, smallest_normal(), encode(1),
                     encode(1) + 1, encode(3), largest(), largest() + 1,
                     std::min(largest() + 2, nan())});
    for (size_t i = values.size(); i-- > 0;)
      values.push_back(values[i] | sign());
    return values;
  }
};

template <class T> format format_of() {
  if constexpr (std::is_same_v<T, bool>)
    return {"bool", kind::boolean, 1};
  else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>)
    return {"e4m3", kind::floating, 1, 3, false};
  else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>)
    return {"e5m2", kind::floating, 1, 2};
  else if constexpr (std::is_same_v<T, __half>)
    return {"half", kind::floating, 2, 10};
  else if constexpr (std::is_same_v<T, __nv_bfloat16>)
    return {"bf16", kind::floating, 2, 7};
  else if constexpr (std::is_same_v<T, float>)
    return {"float", kind::floating, 4, 23};
  else if constexpr (std::is_same_v<T, double>)
    return {"double", kind::floating, 8, 52};
  else {
    const char *names[2][4] = {{"uint8", "uint16", "uint32", "uint64"},
                               {"int8", "int16", "int32", "int64"}};
    return {names[std::is_signed_v<T>][std::ilogb(sizeof(T))],
            std::is_signed_v<T> ? kind::signed_integer : kind::unsigned_integer,
            sizeof(T)};
  }
}

enum class operation {
  add,
  sub,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  inc,
  dec,
  exchange,
  compare,
  load
};

inline const char *name_of(operation op) {
  const char *names[] = {"add", "sub", "min", "max",      "and",     "or",
                         "xor", "inc", "dec", "exchange", "compare", "load"};
  return names[static_cast<int>(op)];
}

/// `flush` is how the hardware adds floats in global memory.
inline uint64_t reference_sum(const format &type, uint64_t a, uint64_t b,
                              bool flush) {
  const auto flushed = [&](uint64_t bits) {
    return flush && (bits & ~type.sign()) < type.smallest_normal()
               ? bits & type.sign()
               : bits;
  };
  // Double is wide enough to round each of the narrower sums once.
  return flushed(type.encode(static_cast<double>(type.decode(flushed(a))) +
                             static_cast<double>(type.decode(flushed(b)))));
}

inline uint64_t reference_extremum(const format &type, uint64_t cell,
                                   uint64_t value, bool is_max) {
  const exact a = type.decode(cell);
  const exact b = type.decode(value);
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(b) ? cell : value;
  const bool is_greater = a == b ? std::signbit(a) : b > a;
  return is_greater == is_max ? value : cell;
}

/// What a cell holds after the operation.
inline uint64_t reference(const format &type, operation op, uint64_t cell,
                          uint64_t value, uint64_t expected = 0,
                          bool flush = false) {
  const auto wrap = [&](uint64_t bits) {
    return type.category == kind::boolean ? bits != 0 : bits & type.mask();
  };
  switch (op) {
  case operation::add:
    return type.is_floating() ? reference_sum(type, cell, value, flush)
                              : wrap(cell + value);
  case operation::sub:
    return type.is_floating()
               ? reference_sum(type, cell, value ^ type.sign(), flush)
               : wrap(cell - value);
  case operation::min:
  case operation::max:
    return reference_extremum(type, cell, value, op == operation::max);
  case operation::bit_and:
    return cell & value;
  case operation::bit_or:
    return cell | value;
  case operation::bit_xor:
    return cell ^ value;
  case operation::inc:
    return cell >= value ? 0 : cell + 1;
  case operation::dec:
    return cell == 0 || cell > value ? value : cell - 1;
  case operation::exchange:
    return value;
  case operation::compare:
    return cell == expected ? value : cell;
  case operation::load:
    break;
  }
  return cell;
}

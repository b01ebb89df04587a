//===- Gain.h - What a rewrite gains ----------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_GAIN_H
#define TL_ATOMIC_MODEL_GAIN_H

#include <cstdint>
#include <string>

namespace tl_atomic {

enum class Gain : uint8_t {
#define GAIN(Name, ...) Name,
#include "model/Gains.def"
};

/// Such as "measured 1.8 to 2.0 times as fast".
inline std::string describe(Gain Which) {
  static constexpr const char *Ranges[] = {
#define GAIN(Name, Least, Most) #Least " to " #Most,
#include "model/Gains.def"
  };
  return std::string("measured ") + Ranges[static_cast<unsigned>(Which)] +
         " times as fast";
}

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_GAIN_H

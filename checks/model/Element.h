//===- Element.h - The types that atomics work on ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_ELEMENT_H
#define TL_ATOMIC_MODEL_ELEMENT_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace tl_atomic {

enum class Scalar : uint8_t {
  Unknown,
  Bool,
  S8,
  U8,
  S16,
  U16,
  S32,
  U32,
  S64,
  U64,
  Int128,
  E4M3,
  E5M2,
  F16,
  BF16,
  F32,
  F64,
};

/// How C++ names an element. Overloads tell these apart; hardware does not.
enum class Spelling : uint8_t {
  Native,
  /// `long` or `unsigned long`, which no built-in takes.
  Long,
  /// A library's class around a floating type, such as cutlass::half_t.
  Wrapper,
  /// A wrapper that only an option names, so the runtime does not know it.
  Configured,
  Complex,
  Enum,
};

/// A scalar, or a short vector of them.
struct Element {
  Scalar Kind = Scalar::Unknown;
  uint8_t Lanes = 1;
  Spelling Spelled = Spelling::Native;

  bool isKnown() const { return Kind != Scalar::Unknown; }
  bool isInteger() const { return isKnown() && Kind <= Scalar::Int128; }
  bool isFloating() const { return Kind >= Scalar::E4M3; }
  bool isSignedInteger() const;
  unsigned laneBits() const;
  unsigned bits() const { return laneBits() * Lanes; }
  bool sameLayout(Element Other) const {
    return Kind == Other.Kind && Lanes == Other.Lanes;
  }
  /// Such as "int16" or "float32x4".
  std::string name() const;
};

/// The scalar that Element::name() calls \p Name.
std::optional<Scalar> parseScalar(llvm::StringRef Name);

/// The element that a class of CUDA, CUTLASS, TileLang or c10 stands for.
Element elementOfClass(llvm::StringRef QualifiedName);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_ELEMENT_H

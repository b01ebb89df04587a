//===- Outline.h - What one file's tokens show, with no parse ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_OUTLINE_H
#define TL_ATOMIC_TOOL_ENGINE_OUTLINE_H

#include "model/Target.h"
#include "support/Basics.h"
#include <cstdint>
#include <limits>

namespace tl_atomic::command {

struct Directive {
  enum class Kind : std::uint8_t {
    Include,
    /// An include that only the preprocessor can resolve.
    ComputedInclude,
    Macro,
    If,
    Else,
    EndIf,
    /// No bearing on what follows: an include guard, #error, a warning pragma.
    Inert,
    Other,
  };
  Kind What = Kind::Other;
  std::string Text;
  std::string Name; ///< The header or the macro.
  bool IsAngled = false;
  bool IsNext = false; ///< Whether it is an #include_next.
  bool FollowsCode = false;
};

struct Outline {
  std::vector<Directive> Directives;
  bool HasCode = false;
  /// Whether it has a device function, or an atomic that only CUDA has.
  bool HasDeviceCode = false;
  bool NamesAtomic = false;
  /// Whether it declares an atomic for all targets, which may be a polyfill.
  bool DeclaresAtomic = false;

  /// What the host pass may meet and no device pass does, in a build whose
  /// oldest target is at least this: an atomic, a type, or other code outside
  /// the bodies of device functions.
  Arch HostAtomicFrom = Never, HostTypeFrom = Never, HostCodeFrom = Never;
  static constexpr Arch Never = std::numeric_limits<Arch>::max();
};

/// \p Text must be followed by a null byte.
Outline outline(StringRef Text);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_OUTLINE_H

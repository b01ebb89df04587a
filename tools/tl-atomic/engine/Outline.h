//===- Outline.h - What one file's tokens show, with no parse ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_OUTLINE_H
#define TL_ATOMIC_TOOL_ENGINE_OUTLINE_H

#include "support/Basics.h"
#include <cstdint>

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
  /// Whether the host pass may meet an atomic that no device pass does.
  bool HasHostAtomic = false;
  /// Whether it may see other types.
  bool HasHostType = false;
  /// Whether it may see other code outside the bodies of device functions.
  bool HasHostCode = false;
};

/// \p Text must be followed by a null byte.
Outline outline(StringRef Text);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_OUTLINE_H

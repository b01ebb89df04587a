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
  bool FollowsCode = false;
};

struct Outline {
  std::vector<Directive> Directives;
  bool HasCode = false;
  bool MentionsAtomics = false;
  /// Whether the host pass may find what no device pass does.
  bool NeedsHostPass = false;
};

/// \p Text must be followed by a null byte.
Outline outline(StringRef Text);

/// Whether a name looks like that of an atomic or a bulk reduction.
bool suggestsAtomic(StringRef Name);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_OUTLINE_H

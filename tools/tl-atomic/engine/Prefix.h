//===- Prefix.h - The includes that a unit starts with ----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_PREFIX_H
#define TL_ATOMIC_TOOL_ENGINE_PREFIX_H

// A prefix is precompiled, and loaded before the unit. The unit is still parsed
// from its first line, so the checks see the same with and without a cache; the
// headers' own guards make their second inclusion free.

#include "support/Basics.h"

namespace tl_atomic::command {

/// Directives that end with an include, outside any #if.
struct PrefixStep {
  std::string Text;
  Strings Macros;

  /// Adds a user's #define or #undef, which the headers after it must see.
  void addMacro(const std::string &Name, const std::string &Line) {
    Text += "#pragma push_macro(\"" + Name + "\")\n" + Line + "\n";
    Macros.push_back(Name);
  }
};

/// A header that includes what \p Steps do, and undoes the user's macros.
inline std::string prefixHeader(ArrayRef<PrefixStep> Steps) {
  std::string Text;
  for (const PrefixStep &Step : Steps)
    Text += Step.Text;
  for (const PrefixStep &Step : Steps)
    for (const std::string &Name : Step.Macros)
      Text += "#pragma pop_macro(\"" + Name + "\")\n";
  return Text;
}

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_PREFIX_H

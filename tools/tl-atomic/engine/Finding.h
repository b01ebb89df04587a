//===- Finding.h - What an analysis reports ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_FINDING_H
#define TL_ATOMIC_TOOL_ENGINE_FINDING_H

#include "support/Basics.h"
#include <cstdint>
#include <tuple>

namespace tl_atomic::command {

/// A text about a place. Places are byte offsets into a file's real path.
struct Remark {
  std::string Text;
  std::string File; ///< Empty if it is about no place.
  unsigned Offset = 0;
  /// The source range to underline; it holds Offset.
  unsigned Begin = 0;
  unsigned End = 0;
  /// Whether it is about the whole file, and no place in it.
  bool IsAboutFile = false;

  template <class F> void fields(F &Visit) {
    Visit(Text, File, Offset, Begin, End, IsAboutFile);
  }
};

struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  template <class F> void fields(F &Visit) {
    Visit(File, Offset, Length, Text);
  }
  auto key() const { return std::tie(File, Offset, Length, Text); }
  bool operator<(const Edit &Other) const { return key() < Other.key(); }
};

/// What one thread does on the way to a race.
struct Flow {
  std::string Thread;
  std::vector<Remark> Steps;

  template <class F> void fields(F &Visit) { Visit(Thread, Steps); }
};

enum class FixSafety : std::uint8_t { NoFix, Unsafe, Safe };

/// A check's warning or, with no check, an error that stops the analysis.
struct Finding {
  std::string Check;
  Remark Main;
  std::vector<Remark> Notes;
  std::vector<Edit> Fix;
  FixSafety Safety = FixSafety::NoFix;
  /// The note that offers an unsafe fix.
  unsigned FixNote = 0;
  /// The passes that reported it: targets, oldest first, then "host".
  Strings Passes;
  /// The instantiations and callers that have the fault, sorted.
  Strings Contexts;
  /// Where the message says "target" and the name of its one pass; zero if it
  /// does not.
  unsigned TargetOffset = 0;
  std::vector<Flow> Flows;

  template <class F> void fields(F &Visit) {
    Visit(Check, Main, Notes, Fix, Safety, FixNote, Passes, Contexts,
          TargetOffset, Flows);
  }
};

/// Sorts findings by place, and makes one of those that several units or passes
/// share. A message that names its target then names them all.
std::vector<Finding> mergeFindings(ArrayRef<Finding> All);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_FINDING_H

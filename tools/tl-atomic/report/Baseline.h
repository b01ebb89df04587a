//===- Baseline.h - Findings that a project has accepted --------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_REPORT_BASELINE_H
#define TL_ATOMIC_TOOL_REPORT_BASELINE_H

#include "engine/Finding.h"
#include "support/Sources.h"

namespace tl_atomic::command {

/// An entry names a file, a check, the text of a call and the function or
/// caller that it is wrong in, and no line number. Files are named from the
/// baseline's folder. Version 1 has the call's first line, and no function.
class Baseline {
public:
  static Expected<Baseline> read(StringRef Path);
  /// Fails if there is a file at \p Path that is no baseline.
  static Error checkReplaceable(StringRef Path);
  static Error write(StringRef Path, ArrayRef<Finding> Findings,
                     Sources &Texts);

  /// Removes the accepted findings, and returns how many they were.
  size_t filter(std::vector<Finding> &Findings, Sources &Texts) const;

private:
  using Key = std::tuple<std::string, std::string, std::string, std::string>;

  explicit Baseline(StringRef Path);
  std::vector<Key> keysOf(const Finding &Found, Sources &Texts) const;

  std::string Folder;
  int64_t Version;
  std::map<Key, uint64_t> Counts;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_REPORT_BASELINE_H

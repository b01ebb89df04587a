//===- Baseline.h - Findings that a project has accepted --------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_REPORT_BASELINE_H
#define TL_ATOMIC_TOOL_REPORT_BASELINE_H

#include "engine/Finding.h"
#include "support/Sources.h"

namespace tl_atomic::command {

/// An entry names a file, a check and the text of a line, and no line number.
/// Files are named from the baseline's folder.
class Baseline {
public:
  static Expected<Baseline> read(StringRef Path);
  static Error write(StringRef Path, ArrayRef<Finding> Findings,
                     Sources &Texts);

  /// Removes the accepted findings, and returns how many they were.
  size_t filter(std::vector<Finding> &Findings, Sources &Texts) const;

private:
  using Key = std::tuple<std::string, std::string, std::string>;

  explicit Baseline(StringRef Path);
  Key keyOf(const Finding &Found, Sources &Texts) const;

  std::string Folder;
  std::map<Key, uint64_t> Counts;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_REPORT_BASELINE_H

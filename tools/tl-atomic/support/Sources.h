//===- Sources.h - The text of source files ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_SOURCES_H
#define TL_ATOMIC_TOOL_SUPPORT_SOURCES_H

#include "support/Basics.h"
#include <map>

namespace tl_atomic::command {

/// A line and a column, both counted from 1. The column counts bytes.
struct Position {
  unsigned Line = 1;
  unsigned Column = 1;
};

class SourceText {
public:
  explicit SourceText(std::string Bytes);

  StringRef bytes() const { return Bytes; }
  Position position(unsigned Offset) const;
  unsigned lineCount() const { return LineStarts.size(); }
  /// Where a line starts; the text's size for the line after the last.
  unsigned lineStart(unsigned Line) const;
  /// A line without its line end, and without a byte order mark.
  StringRef line(unsigned Line) const;

private:
  std::string Bytes;
  std::vector<unsigned> LineStarts;
};

/// Each source file as it was first read, and as fixes have changed it in
/// memory since. Paths are real paths.
class Sources {
public:
  /// Empty for a file that cannot be read.
  const SourceText &original(const std::string &Path);
  const SourceText &current(const std::string &Path);

  const std::map<std::string, SourceText> &edited() const { return Edited; }
  void edit(const std::string &Path, std::string Text);
  void revert(const std::string &Path) { Edited.erase(Path); }

private:
  std::map<std::string, SourceText> Originals;
  std::map<std::string, SourceText> Edited;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_SOURCES_H

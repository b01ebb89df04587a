//===- Sources.cpp - The text of source files -----------------------------===//

#include "support/Sources.h"
#include "support/Files.h"

namespace tl_atomic::command {

SourceText::SourceText(std::string Text) : Bytes(std::move(Text)) {
  for (size_t Start = 0; Start < Bytes.size();
       Start = std::min(Bytes.find('\n', Start), Bytes.size()) + 1)
    LineStarts.push_back(Start);
}

Position SourceText::position(unsigned Offset) const {
  const unsigned Line = std::max<unsigned>(
      1, llvm::upper_bound(LineStarts, Offset) - LineStarts.begin());
  if (Offset >= Bytes.size() && bytes().ends_with("\n"))
    return {Line + 1, 1};
  const unsigned Start = line(Line).data() - Bytes.data();
  return {Line, std::max(Offset, Start) - Start + 1};
}

unsigned SourceText::lineStart(unsigned Line) const {
  return Line > LineStarts.size() ? Bytes.size() : LineStarts[Line - 1];
}

StringRef SourceText::line(unsigned Line) const {
  const StringRef Text =
      bytes().slice(lineStart(Line), lineStart(Line + 1)).rtrim("\r\n");
  return Line == 1 ? withoutBom(Text) : Text;
}

const SourceText &Sources::original(const std::string &Path) {
  const auto Known = Originals.find(Path);
  if (Known != Originals.end())
    return Known->second;
  return Originals
      .emplace(Path, llvm::expectedToOptional(readFile(Path)).value_or(""))
      .first->second;
}

const SourceText &Sources::current(const std::string &Path) {
  const auto Changed = Edited.find(Path);
  return Changed != Edited.end() ? Changed->second : original(Path);
}

void Sources::edit(const std::string &Path, std::string Text) {
  Edited.insert_or_assign(Path, SourceText(std::move(Text)));
}

} // namespace tl_atomic::command

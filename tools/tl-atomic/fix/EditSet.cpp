//===- EditSet.cpp - Edits to many files, in memory -----------------------===//

#include "fix/EditSet.h"
#include "support/Files.h"
#include "clang/Tooling/Core/Replacement.h"

namespace tooling = clang::tooling;

namespace tl_atomic::command {

Edit fitted(Edit Change, StringRef Text) {
  if (Change.Offset == 0 && Change.Length == 0)
    Change.Offset = Text.size() - withoutBom(Text).size();
  // Files can mix line ends, so the nearest one counts.
  const size_t Next = Text.find('\n', Change.Offset);
  const size_t Nearest = Next != StringRef::npos ? Next : Text.rfind('\n');
  if (Nearest == StringRef::npos || !Text.take_front(Nearest).ends_with("\r"))
    return Change;
  std::string Converted;
  for (const char C : Change.Text) {
    if (C == '\n' && !StringRef(Converted).ends_with("\r"))
      Converted += '\r';
    Converted += C;
  }
  Change.Text = std::move(Converted);
  return Change;
}

bool EditSet::collides(const Edit &New) const {
  const auto File = Files.find(New.File);
  if (File == Files.end() || File->second.count(New))
    return false;
  // Two edits at one offset have no order. The later waits for the next round.
  const auto After = File->second.lower_bound({New.File, New.Offset, 0, {}});
  if (After != File->second.end() &&
      After->Offset < New.Offset + std::max(New.Length, 1U))
    return true;
  return After != File->second.begin() &&
         std::prev(After)->Offset + std::prev(After)->Length > New.Offset;
}

bool EditSet::add(ArrayRef<Edit> Fix) {
  if (llvm::any_of(Fix, [&](const Edit &Each) { return collides(Each); }))
    return false;
  for (const Edit &Each : Fix)
    Files[Each.File].insert(Each);
  return true;
}

template <class Range>
static tooling::Replacements toReplacements(const Range &Edits) {
  tooling::Replacements All;
  for (const Edit &Each : Edits)
    llvm::cantFail(All.add({Each.File, Each.Offset, Each.Length, Each.Text}));
  return All;
}

void EditHistory::add(const std::set<Edit> &Round) {
  const tooling::Replacements Merged =
      toReplacements(Edits).merge(toReplacements(Round));
  Edits.clear();
  for (const tooling::Replacement &Each : Merged)
    Edits.push_back({Each.getFilePath().str(), Each.getOffset(),
                     Each.getLength(), Each.getReplacementText().str()});
}

unsigned EditHistory::originalOffset(unsigned Offset) const {
  for (const Edit &Each : Edits) {
    if (Offset < Each.Offset)
      break;
    if (Offset < Each.Offset + Each.Text.size())
      return Each.Offset;
    Offset = Offset - Each.Text.size() + Each.Length;
  }
  return Offset;
}

std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits, unsigned Offset) {
  std::string Result;
  size_t Copied = 0;
  for (const Edit &Each : Edits) {
    Result += Text.slice(Copied, Each.Offset - Offset);
    Result += Each.Text;
    Copied = Each.Offset - Offset + Each.Length;
  }
  return Result += Text.substr(Copied);
}

} // namespace tl_atomic::command

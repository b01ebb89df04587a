//===- Report.cpp - The outcome of a run ----------------------------------===//

#include "report/Report.h"
#include "support/Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"

namespace tl_atomic::command {

Naming::Naming(ArrayRef<std::string> Typed) : Here(realPath(".")), Root(Here) {
  for (const std::string &Path : Typed)
    AsTyped.emplace(realPath(Path), Path);
  for (const std::string &Folder : ancestors(Here)) {
    if (llvm::sys::fs::exists(joinPath(Folder, ".git"))) {
      Root = Folder;
      break;
    }
  }
}

std::string Naming::shown(const std::string &File) const {
  if (const auto Typed = AsTyped.find(File); Typed != AsTyped.end())
    return Typed->second;
  return isInside(File, Here) ? relativePath(File, Here) : File;
}

std::string Naming::fromRoot(StringRef File) const {
  return isInside(File, Root) ? relativePath(File, Root) : File.str();
}

Position Report::characterPosition(const std::string &File,
                                   unsigned Offset) const {
  const Position At = position(File, Offset);
  const std::string Before =
      asUtf8(Texts.current(File).line(At.Line).take_front(At.Column - 1));
  const auto StartsCharacter = [](char Byte) { return (Byte & 0xC0) != 0x80; };
  return {At.Line,
          static_cast<unsigned>(llvm::count_if(Before, StartsCharacter)) + 1};
}

size_t Report::count(FixSafety Safety) const {
  return llvm::count_if(
      Findings, [&](const Finding &Each) { return Each.Safety == Safety; });
}

std::string codeOf(const Finding &Found, Sources &Texts) {
  const SourceText &Text = Texts.current(Found.Main.File);
  std::string Code = asUtf8(Text.line(Text.position(Found.Main.Offset).Line));
  llvm::erase_if(Code, llvm::isSpace);
  return Code;
}

Strings Report::fingerprints() const {
  Strings All;
  std::map<std::string, unsigned> Seen;
  for (const Finding &Each : Findings) {
    std::string Name = Names.fromRoot(Each.Main.File) + '\n' + Each.Check +
                       '\n' + codeOf(Each, Texts) + '\n';
    Name += std::to_string(Seen[Name]++);
    All.push_back(
        llvm::MD5::hash(llvm::arrayRefFromStringRef(Name)).digest().c_str());
  }
  return All;
}

} // namespace tl_atomic::command

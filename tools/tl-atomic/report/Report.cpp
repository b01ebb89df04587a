//===- Report.cpp - The outcome of a run ----------------------------------===//

#include "report/Report.h"
#include "project/Repository.h"
#include "support/Json.h"
#include "llvm/Support/MD5.h"

namespace tl_atomic::command {

Naming::Naming(ArrayRef<std::string> Typed)
    : Here(realPath(".")), Root(checkoutOf(Here)) {
  for (const std::string &Path : Typed)
    AsTyped.emplace(realPath(Path), Path);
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

static std::pair<StringRef, StringRef> wordsFor(SiteState State) {
  switch (State) {
  case SiteState::NoInstantiation:
    return {"no-instantiation", "nothing instantiates its template"};
  case SiteState::Error:
    return {"error", "an error hides it"};
  case SiteState::CompilerSpecific:
    return {"compiler-specific", "it is under an #if that Clang may decide "
                                 "otherwise than nvcc"};
  case SiteState::DepthLimit:
    return {"depth-limit", "it lies past the analysis's limit on depth"};
  case SiteState::KernelSize:
    return {"kernel-size", "it is too large to be searched for races"};
  case SiteState::UnknownApi:
    return {"unknown-api", "the checks have no table for its kind"};
  case SiteState::Judged:
    break;
  }
  llvm_unreachable("the site was judged");
}

StringRef reasonOf(const Site &Unjudged) {
  return wordsFor(Unjudged.State).first;
}

Remark describe(const Site &Unjudged) {
  const unsigned At = Unjudged.At.Offset;
  const std::string Subject =
      Unjudged.State == SiteState::KernelSize ? "kernel" : "atomic";
  return {"this " + Subject +
              " was not judged: " + wordsFor(Unjudged.State).second.str(),
          Unjudged.At.File, At, At, At};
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

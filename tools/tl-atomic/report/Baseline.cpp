//===- Baseline.cpp - Findings that a project has accepted ----------------===//

#include "report/Baseline.h"
#include "report/Report.h"
#include "support/Json.h"
#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace tl_atomic::command {

static constexpr int64_t FormatVersion = 2;

Baseline::Baseline(StringRef Path)
    : Folder(realPath(llvm::sys::path::parent_path(absolutePath(Path)))),
      Version(FormatVersion) {}

/// The lines that the underlined text is on, without white space.
static std::string callOf(const Finding &Found, Sources &Texts) {
  const SourceText &Text = Texts.current(Found.Main.File);
  std::string Code;
  for (unsigned Line = Text.position(Found.Main.Begin).Line;
       Line <= Text.position(Found.Main.End).Line; ++Line)
    Code += asUtf8(Text.line(Line));
  llvm::erase_if(Code, llvm::isSpace);
  return Code;
}

std::vector<Baseline::Key> Baseline::keysOf(const Finding &Found,
                                            Sources &Texts) const {
  const std::string File = asUtf8(relativePath(Found.Main.File, Folder));
  if (Version == 1)
    return {{File, Found.Check, codeOf(Found, Texts), ""}};
  std::vector<Key> Keys;
  for (const std::string &Context :
       Found.Contexts.empty() ? Strings{""} : Found.Contexts)
    Keys.emplace_back(File, Found.Check, callOf(Found, Texts), asUtf8(Context));
  return Keys;
}

Expected<Baseline> Baseline::read(StringRef Path) {
  Expected<std::string> Text = readFile(Path, MaxDataMiB);
  if (!Text)
    return Text.takeError();
  const auto Corrupt = [&](Error Why) {
    return failure("the baseline '" + Path +
                   "' is corrupt: " + toString(std::move(Why)));
  };
  Expected<json::Value> Value = parseJson(*Text);
  if (!Value)
    return Corrupt(Value.takeError());
  json::Path::Root Root("baseline");
  json::Path Top(Root);
  json::ObjectMapper Fields(*Value, Top);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return Corrupt(Root.getError());
  if (Version < 1 || Version > FormatVersion)
    return failure("the baseline '" + Path + "' has version " + Twine(Version) +
                   ", but this tl-atomic reads versions 1 to " +
                   Twine(FormatVersion));
  const json::Array *Entries = Value->getAsObject()->getArray("findings");
  if (!Entries)
    return Corrupt(failure("it has no list of findings"));

  Baseline Result(Path);
  Result.Version = Version;
  json::Path List = Top.field("findings");
  for (const auto [Index, Each] : llvm::enumerate(*Entries)) {
    json::ObjectMapper Entry(Each, List.index(Index));
    Key Name;
    auto &[File, Check, Code, Context] = Name;
    uint64_t Count = 0;
    if (!Entry || !Entry.map("file", File) || !Entry.map("check", Check) ||
        !Entry.map("code", Code) || !Entry.map("count", Count) ||
        (Version > 1 && !Entry.map("context", Context)))
      return Corrupt(Root.getError());
    Result.Counts[Name] = llvm::SaturatingAdd(Result.Counts[Name], Count);
  }
  return Result;
}

Error Baseline::checkReplaceable(StringRef Path) {
  const std::string Text =
      llvm::expectedToOptional(readFile(Path, MaxDataMiB)).value_or("");
  if (withoutBom(Text).trim().empty())
    return Error::success();
  const std::optional<json::Value> Value =
      llvm::expectedToOptional(parseJson(Text));
  const json::Object *Fields = Value ? Value->getAsObject() : nullptr;
  if (Fields && Fields->size() == 2 && Fields->getInteger("version") &&
      Fields->getArray("findings"))
    return Error::success();
  return failure(
      "'" + Path +
      "' is not a baseline, so --write-baseline does not replace it");
}

Error Baseline::write(StringRef Path, ArrayRef<Finding> Findings,
                      Sources &Texts) {
  Baseline New(Path);
  for (const Finding &Each : Findings)
    for (const Key &Name : New.keysOf(Each, Texts))
      ++New.Counts[Name];
  json::Array Entries;
  for (const auto &[Name, Count] : New.Counts) {
    const auto &[File, Check, Code, Context] = Name;
    Entries.push_back(json::Object{{"file", File},
                                   {"check", Check},
                                   {"code", Code},
                                   {"context", Context},
                                   {"count", Count}});
  }
  return writeAtomically(
      Path, prettyJson(json::Object{{"version", FormatVersion},
                                    {"findings", std::move(Entries)}}));
}

size_t Baseline::filter(std::vector<Finding> &Findings, Sources &Texts) const {
  std::map<Key, uint64_t> Left = Counts;
  std::vector<Finding> New;
  for (Finding &Each : Findings) {
    bool IsAccepted = true;
    for (const Key &Name : keysOf(Each, Texts)) {
      uint64_t &Count = Left[Name];
      IsAccepted &= Count > 0;
      Count -= Count > 0;
    }
    if (!IsAccepted)
      New.push_back(std::move(Each));
  }
  std::swap(Findings, New);
  return New.size() - Findings.size();
}

} // namespace tl_atomic::command

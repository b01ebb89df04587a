//===- Baseline.cpp - Findings that a project has accepted ----------------===//

#include "report/Baseline.h"
#include "report/Report.h"
#include "support/Json.h"
#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace tl_atomic::command {

static constexpr int64_t FormatVersion = 1;

Baseline::Baseline(StringRef Path)
    : Folder(realPath(llvm::sys::path::parent_path(absolutePath(Path)))) {}

Baseline::Key Baseline::keyOf(const Finding &Found, Sources &Texts) const {
  return {asUtf8(relativePath(Found.Main.File, Folder)), Found.Check,
          codeOf(Found, Texts)};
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
  if (Version != FormatVersion)
    return failure("the baseline '" + Path + "' has version " + Twine(Version) +
                   ", but this tl-atomic reads version " +
                   Twine(FormatVersion));
  const json::Array *Entries = Value->getAsObject()->getArray("findings");
  if (!Entries)
    return Corrupt(failure("it has no list of findings"));

  Baseline Result(Path);
  json::Path List = Top.field("findings");
  for (const auto [Index, Each] : llvm::enumerate(*Entries)) {
    json::ObjectMapper Entry(Each, List.index(Index));
    Key Name;
    auto &[File, Check, Code] = Name;
    uint64_t Count = 0;
    if (!Entry || !Entry.map("file", File) || !Entry.map("check", Check) ||
        !Entry.map("code", Code) || !Entry.map("count", Count))
      return Corrupt(Root.getError());
    Result.Counts[Name] = llvm::SaturatingAdd(Result.Counts[Name], Count);
  }
  return Result;
}

Error Baseline::write(StringRef Path, ArrayRef<Finding> Findings,
                      Sources &Texts) {
  Baseline New(Path);
  for (const Finding &Each : Findings)
    ++New.Counts[New.keyOf(Each, Texts)];
  json::Array Entries;
  for (const auto &[Name, Count] : New.Counts) {
    const auto &[File, Check, Code] = Name;
    Entries.push_back(json::Object{
        {"file", File}, {"check", Check}, {"code", Code}, {"count", Count}});
  }
  return writeAtomically(
      Path, prettyJson(json::Object{{"version", FormatVersion},
                                    {"findings", std::move(Entries)}}));
}

size_t Baseline::filter(std::vector<Finding> &Findings, Sources &Texts) const {
  std::map<Key, uint64_t> Left = Counts;
  std::vector<Finding> New;
  for (Finding &Each : Findings) {
    if (uint64_t &Count = Left[keyOf(Each, Texts)]; Count > 0)
      --Count;
    else
      New.push_back(std::move(Each));
  }
  std::swap(Findings, New);
  return New.size() - Findings.size();
}

} // namespace tl_atomic::command

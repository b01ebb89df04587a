//===- Repository.cpp - The files of a checkout ---------------------------===//

#include "project/Repository.h"
#include "support/Console.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace tl_atomic::command {

std::string checkoutOf(StringRef Folder) {
  for (const std::string &Above : ancestors(Folder))
    if (fs::exists(joinPath(Above, ".git")))
      return Above;
  return Folder.str();
}

void Repository::index() {
  constexpr size_t MaxEntries = 500000;
  ByName.emplace();
  size_t Count = 0;
  for (Strings Pending{Root}; !Pending.empty();) {
    std::error_code Failed;
    fs::directory_iterator It(Pending.back(), Failed,
                              /*follow_symlinks=*/false);
    Pending.pop_back();
    for (; !Failed && It != fs::directory_iterator(); It.increment(Failed)) {
      const StringRef Name = path::filename(It->path());
      if (++Count > MaxEntries)
        return printWarning("looking for headers among the first " +
                            Twine(MaxEntries) + " files of '" + Root + "'");
      if (It->type() != fs::file_type::directory_file)
        (*ByName)[Name].push_back(It->path());
      else if (!Name.starts_with(".") && !Name.ends_with("-packages"))
        Pending.push_back(It->path());
    }
  }
}

std::string Repository::folderWith(StringRef Header, StringRef Includer) {
  if (!ByName)
    index();
  Header = path::remove_leading_dotslash(Header);
  const std::string Tail = ("/" + Header).str();
  // The longest common path wins, then the shortest, then the first by name.
  std::optional<std::tuple<ptrdiff_t, size_t, StringRef>> Best;
  for (StringRef Folder : (*ByName)[path::filename(Header)]) {
    if (!Folder.consume_back(Tail))
      continue;
    const auto Fork = std::mismatch(path::begin(Folder), path::end(Folder),
                                    path::begin(Includer), path::end(Includer));
    const std::tuple Rank(-std::distance(path::begin(Folder), Fork.first),
                          Folder.size(), Folder);
    Best = std::min(Best.value_or(Rank), Rank);
  }
  return Best ? std::get<StringRef>(*Best).str() : "";
}

const Strings &Repository::scriptLines(StringRef Folder) {
  const auto [Entry, IsNew] = ScriptLines.try_emplace(Folder);
  Strings &Lines = Entry->second;
  if (!IsNew)
    return Lines;
  for (const StringRef Name :
       {"setup.py", "build.py", "CMakeLists.txt", "Makefile"}) {
    const std::string Text =
        llvm::expectedToOptional(readFile(joinPath(Folder, Name))).value_or("");
    for (const StringRef Line : llvm::split(Text, '\n'))
      Lines.push_back(Line.split('#').first.str());
  }
  if (Folder != Root)
    llvm::append_range(
        Lines,
        scriptLines(isInside(Folder, Root) ? path::parent_path(Folder) : Root));
  return Lines;
}

std::string Repository::definitionOf(StringRef Macro, StringRef File) {
  const llvm::Regex Definition(
      ("(-D|_definitions.*[ (])(" + Macro + "=[A-Za-z0-9_]+)").str());
  llvm::SmallVector<StringRef, 3> Parts;
  for (const std::string &Line : scriptLines(path::parent_path(File)))
    if (Definition.match(Line, &Parts))
      return "-D" + Parts[2].str();
  return "";
}

const Strings &Repository::scriptFlags(StringRef File) {
  const auto [Entry, IsNew] = ScriptFlags.try_emplace(path::parent_path(File));
  Strings &Flags = Entry->second;
  if (!IsNew)
    return Flags;
  const llvm::Regex Undefines("-U__CUDA_NO_[A-Z0-9_]+");
  const llvm::Regex Standard(
      R"((-std=c\+\+|CUDA_STANDARD |cuda_std_)(17|20|23))");
  std::string Newest;
  llvm::SmallVector<StringRef, 3> Parts;
  for (StringRef Line : scriptLines(path::parent_path(File))) {
    if (Standard.match(Line, &Parts))
      Newest = std::max(Newest, Parts[2].str());
    for (; Undefines.match(Line, &Parts);
         Line = Line.substr(Parts[0].end() - Line.begin()))
      if (!llvm::is_contained(Flags, Parts[0]))
        Flags.push_back(Parts[0].str());
  }
  if (Newest > "17")
    Flags.push_back("-std=c++" + Newest);
  return Flags;
}

} // namespace tl_atomic::command

//===- Inference.cpp - Flags for files that no build describes ------------===//

#include "Inference.h"
#include "project/Python.h"
#include "project/Torch.h"
#include "support/Files.h"

namespace tl_atomic::command {

static HeaderSearch searchOf(const Unit &Source) {
  return headerSearch(passFlags(Source, Source.Targets.front()));
}

static bool isInCheckout(const FoundHeader &Header) { return !Header.IsSystem; }

/// The macros that \p File refuses to go without: "#ifndef X", then "#error".
static Strings requiredMacros(const Outline &File) {
  Strings Names;
  for (const auto &[Test, Next] :
       llvm::zip(File.Directives,
                 llvm::drop_begin(File.Directives, !File.Directives.empty())))
    if (StringRef(Test.Text).starts_with("#ifndef") &&
        StringRef(Next.Text).ltrim("# ").starts_with("error"))
      Names.push_back(Test.Name);
  return Names;
}

void Inference::add(const Folder &New, HeaderSearch &Search) {
  const bool IsSystem = New.Flag == "-idirafter";
  const bool OnlyQuoted = New.Flag == "-iquote";
  const auto Next =
      llvm::find_if(Search.Folders, [&](const HeaderSearch::Folder &Each) {
        return !IsSystem && (OnlyQuoted ? !Each.OnlyQuoted : Each.IsSystem);
      });
  Search.Folders.insert(Next, {New.Path, OnlyQuoted, IsSystem});
}

std::vector<Inference::Folder> Inference::foldersWith(const Directive &Include,
                                                      StringRef From,
                                                      Repository &Checkout) {
  // Packages come last in the search, so that the toolkit's own headers win.
  std::vector<Folder> Found;
  if (isTorchHeader(Include.Name))
    for (const std::string &Path : torchFolders())
      Found.push_back({"-idirafter", Path});
  if (!Found.empty())
    return Found;
  // A folder for quoted includes cannot hide <math.h>.
  if (const std::string Path = Checkout.folderWith(Include.Name, From);
      !Path.empty())
    return {{Include.IsAngled ? "-I" : "-iquote", Path}};
  if (!PackageFolders)
    PackageFolders = packageIncludeFolders();
  for (const std::string &Path : *PackageFolders)
    if (!Graph.lookUp(joinPath(Path, Include.Name)).empty())
      return {{"-idirafter", Path}};
  return {};
}

void Inference::learn(const Unit &Plain, const std::string &Root) {
  const auto [Entry, IsNew] = ByFile.try_emplace(Plain.File);
  if (!IsNew)
    return;
  Needs &Own = Entry->second;
  Repository &Checkout = Checkouts.try_emplace(Root, Root).first->second;
  HeaderSearch Search = searchOf(Plain);
  Own.Files =
      Graph.walk(Plain.File, Search, isInCheckout,
                 [&](const Directive &Include, StringRef From) {
                   for (Folder &New : foldersWith(Include, From, Checkout)) {
                     if (llvm::is_contained(Own.Folders, New))
                       continue;
                     add(New, Search);
                     Own.Folders.push_back(std::move(New));
                   }
                 });
  for (const Folder &Each : Own.Folders)
    if (!llvm::is_contained(AllFolders, Each))
      AllFolders.push_back(Each);

  const auto Includes = [&](auto Test) {
    return llvm::any_of(Own.Files.Names.keys(), Test);
  };
  if (Includes(isTorchHeader)) {
    Own.Flags = torchFlags();
    ++TorchFiles;
  }
  if (Includes([](StringRef Name) { return Name.contains("nvshmem"); }))
    Own.Flags.emplace_back("-rdc=true");
  const Strings &Spelled = Checkout.scriptFlags(Plain.File);
  std::set<std::string> Scripted(Spelled.begin(), Spelled.end());
  for (const StringRef File : Own.Files.Files.keys())
    for (const std::string &Macro : requiredMacros(Graph.outlineOf(File.str())))
      Scripted.insert(Checkout.definitionOf(Macro, Plain.File));
  Scripted.erase("");
  llvm::append_range(Own.Flags, Scripted);
  ScriptFlags.merge(Scripted);
}

Strings Inference::flagsFor(const Unit &Plain) {
  const Needs &Own = ByFile.at(Plain.File);
  HeaderSearch Search = searchOf(Plain);
  for (const Folder &Each : AllFolders)
    add(Each, Search);
  const bool CanShare =
      Graph.walk(Plain.File, Search, isInCheckout).Files == Own.Files.Files;
  Strings Words = Own.Flags;
  for (const Folder &Each : CanShare ? AllFolders : Own.Folders)
    llvm::append_values(Words, Each.Flag,
                        llvm::join(llvm::split(Each.Path, ','), "\\,"));
  return Words;
}

std::string Inference::describe() const {
  const std::string Here = absolutePath(".");
  Strings Own, Parts;
  size_t Packages = 0;
  for (const Folder &Each : AllFolders) {
    const std::string Shown =
        isInside(Each.Path, Here) ? relativePath(Each.Path, Here) : Each.Path;
    if (Each.Flag == "-idirafter")
      ++Packages;
    else if (!llvm::is_contained(Own, "-I" + Shown))
      Own.push_back("-I" + Shown);
  }
  llvm::append_range(Own, ScriptFlags);
  if (!Own.empty())
    Parts.push_back(llvm::join(Own, " "));
  if (Packages)
    Parts.push_back(counted(Packages, "include folder") +
                    " of the Python environment");
  if (TorchFiles)
    Parts.push_back("torch's flags for " + counted(TorchFiles, "file"));
  return llvm::join(Parts, "; ");
}

} // namespace tl_atomic::command

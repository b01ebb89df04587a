//===- Survey.cpp - What a unit's own code holds, with no parse -----------===//

#include "engine/Survey.h"
#include "analysis/Library.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "engine/Invocation.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

using llvm::sys::path::parent_path;

namespace tl_atomic::command {

class Surveyor::Walk {
public:
  Walk(Surveyor &Owner, const Unit &Source, HeaderSearch Search)
      : Owner(Owner), Source(Source), Search(std::move(Search)) {}
  Survey run();

private:
  struct Header {
    std::string Path; ///< Empty if it was not found.
    bool IsUsers = false;
    bool IsSearched = false;
  };

  Header resolve(const Directive &Include, StringRef From);
  void visitFile(const std::string &Path);
  void visit(const Directive &Line, StringRef From);
  void visitInclude(const Directive &Include, StringRef From);
  void extendPrefix(const Directive &Line);

  Surveyor &Owner;
  const Unit &Source;
  HeaderSearch Search;
  Survey Result;
  PrefixStep Pending;
  bool PendingIncludes = false;
  bool InPrefix = true;
  int OpenConditions = 0;
};

Surveyor::Walk::Header Surveyor::Walk::resolve(const Directive &Include,
                                               StringRef From) {
  const auto InUserFolder = [&](const std::string &Path, bool IsSearched) {
    return Header{Path, isUserHeader(Path, Source.File), IsSearched};
  };
  if (!Include.IsAngled || llvm::sys::path::is_absolute(Include.Name)) {
    const std::string Beside = absolutePath(Include.Name, From);
    if (!Owner.lookUp(Beside).empty())
      return InUserFolder(Beside, /*IsSearched=*/false);
  }
  for (const HeaderSearch::Folder &Folder : Search.Folders) {
    const std::string Path = joinPath(Folder.Path, Include.Name);
    if ((Folder.OnlyQuoted && Include.IsAngled) || Owner.lookUp(Path).empty())
      continue;
    return Folder.IsSystem ? Header{Path, false, true}
                           : InUserFolder(Path, /*IsSearched=*/true);
  }
  return {};
}

void Surveyor::Walk::extendPrefix(const Directive &Line) {
  using Kind = Directive::Kind;
  InPrefix &= Line.What != Kind::Other && Line.What != Kind::ComputedInclude;
  if (!InPrefix || Line.What == Kind::Inert)
    return;

  PendingIncludes |= Line.What == Kind::Include;
  if (Line.What == Kind::Macro)
    Pending.addMacro(Line.Name, Line.Text);
  else
    Pending.Text += Line.Text + "\n";
  if (OpenConditions == 0 && std::exchange(PendingIncludes, false))
    Result.Prefix.push_back(std::exchange(Pending, {}));
}

void Surveyor::Walk::visitInclude(const Directive &Include, StringRef From) {
  const Header Found = resolve(Include, From);
  if (Found.IsUsers) {
    InPrefix &= OpenConditions == 0;
    return visitFile(Found.Path);
  }
  if (Found.Path.empty()) {
    Result.MissingIncludes.push_back(Include.Name);
    // <hip/hip_runtime.h> under an #if is for another platform.
    Result.NeedsPreprocessor |= !Include.IsAngled || OpenConditions == 0;
    InPrefix &= OpenConditions > 0;
  }
  Directive Copy = Include;
  if (!Found.Path.empty() && !Found.IsSearched)
    Copy.Text = "#include \"" + Found.Path + "\"";
  extendPrefix(Copy);
}

void Surveyor::Walk::visit(const Directive &Line, StringRef From) {
  InPrefix &= !Line.FollowsCode;
  OpenConditions += (Line.What == Directive::Kind::If) -
                    (Line.What == Directive::Kind::EndIf);
  Result.HasComputedInclude |= Line.What == Directive::Kind::ComputedInclude;
  if (Line.What == Directive::Kind::Include)
    visitInclude(Line, From);
  else
    extendPrefix(Line);
}

void Surveyor::Walk::visitFile(const std::string &Path) {
  const std::string &Real = Owner.lookUp(Path);
  if (Real.empty() || !Result.UserFiles.insert(Real).second)
    return;
  const Outline &File = Owner.outlineOf(Real);
  Result.MentionsAtomics |= File.MentionsAtomics;
  Result.NeedsHostPass |= File.NeedsHostPass;
  for (const Directive &Line : File.Directives)
    visit(Line, parent_path(Path));
  InPrefix &= !File.HasCode;
}

/// The names in the checks' options, which can declare any function an atomic.
static llvm::SmallVector<StringRef> configuredNames(const Unit &Source) {
  llvm::SmallVector<StringRef> Names;
  for (const auto &Option : Source.Config->CheckOptions)
    if (Option.getKey().contains_insensitive("atomic") ||
        !Option.getKey().contains('.'))
      llvm::SplitString(Option.getValue().Value, Names, ";,:=() \n");
  llvm::erase_if(Names, [](StringRef Name) {
    return llvm::is_contained({"true", "false"}, Name);
  });
  return Names;
}

Survey Surveyor::Walk::run() {
  for (const std::string &Name : Search.ForcedIncludes)
    visit({Directive::Kind::Include, "#include \"" + Name + "\"", Name}, {});
  visitFile(Source.File);

  for (const StringRef Flag : Source.Flags)
    Result.MentionsAtomics |=
        Flag.starts_with("-D") && suggestsAtomic(Flag.split('=').second);
  for (const StringRef Name : configuredNames(Source))
    for (const std::string &File : Result.UserFiles)
      Result.MentionsAtomics = Result.MentionsAtomics ||
                               Owner.Texts.current(File).bytes().contains(Name);
  // Nothing is known of a file that cannot be read, so it must be tried.
  Result.MentionsAtomics |=
      Owner.Texts.current(Source.RealFile).bytes().empty();
  Result.NeedsHostPass = !Source.IsDeviceOnly &&
                         (Result.NeedsHostPass || Result.HasComputedInclude);
  Result.NeedsPreprocessor |= Result.HasComputedInclude;
  return std::move(Result);
}

const Survey &Surveyor::survey(const Unit &Source) {
  const auto [Known, IsNew] = Surveys.try_emplace(&Source);
  if (IsNew)
    Known->second =
        Walk(*this, Source,
             headerSearch(passFlags(Source, Source.Targets.front())))
            .run();
  return Known->second;
}

void Surveyor::forget(const std::string &File) {
  Outlines.erase(File);
  for (auto It = Surveys.begin(); It != Surveys.end();)
    It = It->second.UserFiles.count(File) ? Surveys.erase(It) : std::next(It);
}

const Outline &Surveyor::outlineOf(const std::string &File) {
  const auto [Known, IsNew] = Outlines.try_emplace(File);
  if (IsNew)
    Known->second = outline(Texts.current(File).bytes());
  return Known->second;
}

const std::string &Surveyor::lookUp(StringRef Path) {
  const auto [Known, IsNew] = RealPaths.try_emplace(Path);
  if (IsNew && isFile(Path))
    Known->second = realPath(Path);
  return Known->second;
}

} // namespace tl_atomic::command

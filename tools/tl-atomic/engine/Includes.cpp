//===- Includes.cpp - Follows includes, with no preprocessor --------------===//

#include "engine/Includes.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"
#include <deque>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

Directive forcedInclude(const std::string &Name) {
  return {Directive::Kind::Include, "#include \"" + Name + "\"", Name};
}

const Outline &IncludeGraph::outlineOf(const std::string &RealFile) {
  const auto [Known, IsNew] = Outlines.try_emplace(RealFile);
  if (IsNew)
    Known->second = outline(Texts.current(RealFile).bytes());
  return Known->second;
}

const std::string &IncludeGraph::lookUp(StringRef Path) {
  const auto [Known, IsNew] = RealPaths.try_emplace(Path);
  if (IsNew && isFile(Path))
    Known->second = realPath(Path);
  return Known->second;
}

FoundHeader IncludeGraph::resolve(const Directive &Include, StringRef From,
                                  const HeaderSearch &Search) {
  if (!Include.IsAngled || path::is_absolute(Include.Name))
    if (const std::string Beside = absolutePath(Include.Name, From);
        !lookUp(Beside).empty())
      return {Beside};
  for (const HeaderSearch::Folder &Folder : Search.Folders)
    if (const std::string Path = joinPath(Folder.Path, Include.Name);
        !(Folder.OnlyQuoted && Include.IsAngled) && !lookUp(Path).empty())
      return {Path, Folder.IsSystem, true};
  return {};
}

Reach IncludeGraph::walk(
    const std::string &File, const HeaderSearch &Search,
    llvm::function_ref<bool(const FoundHeader &)> Enters,
    llvm::function_ref<void(const Directive &, StringRef)> OnMissing) {
  Reach Result;
  std::deque<std::string> Pending;
  const auto Enter = [&](const FoundHeader &Header) {
    if (const std::string &Real = lookUp(Header.Path);
        !Real.empty() && Result.Files.insert(Real).second && Enters(Header))
      Pending.push_back(Header.Path);
  };
  const auto Follow = [&](const Directive &Line, StringRef From) {
    if (Line.IsNext)
      for (const HeaderSearch::Folder &Folder : Search.Folders)
        Enter({joinPath(Folder.Path, Line.Name), Folder.IsSystem, true});
    Result.HasComputedInclude |=
        Line.What == Directive::Kind::ComputedInclude && !Line.IsNext;
    if (Line.What != Directive::Kind::Include)
      return;
    Result.Names.insert(Line.Name);
    FoundHeader Header = resolve(Line, From, Search);
    if (Header.Path.empty() && OnMissing) {
      OnMissing(Line, From);
      Header = resolve(Line, From, Search);
    }
    Enter(Header);
  };
  for (const std::string &Name : Search.ForcedIncludes)
    Follow(forcedInclude(Name), {});
  Enter({File});
  for (; !Pending.empty(); Pending.pop_front()) {
    const std::string &Path = Pending.front();
    for (const Directive &Line : outlineOf(lookUp(Path)).Directives)
      Follow(Line, path::parent_path(Path));
  }
  return Result;
}

} // namespace tl_atomic::command

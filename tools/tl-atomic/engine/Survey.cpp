//===- Survey.cpp - What a unit's own code holds, with no parse -----------===//

#include "engine/Survey.h"
#include "frontend/Library.h"
#include "llvm/Support/Path.h"

using llvm::sys::path::parent_path;

namespace tl_atomic::command {

using Kind = Directive::Kind;

namespace {

/// Takes directives for as long as they can run ahead of the unit.
class PrefixBuilder {
public:
  void add(const Directive &Line);
  void stopIf(bool Condition) { IsOpen &= !Condition; }
  bool isConditional() const { return OpenConditions > 0; }

  std::vector<PrefixStep> Steps;

private:
  PrefixStep Pending;
  bool PendingIncludes = false;
  bool IsOpen = true;
  int OpenConditions = 0;
};

} // namespace

void PrefixBuilder::add(const Directive &Line) {
  OpenConditions += (Line.What == Kind::If) - (Line.What == Kind::EndIf);
  stopIf(Line.FollowsCode || Line.What == Kind::Other ||
         Line.What == Kind::ComputedInclude);
  if (!IsOpen || Line.What == Kind::Inert)
    return;

  PendingIncludes |= Line.What == Kind::Include;
  if (Line.What == Kind::Macro)
    Pending.addMacro(Line.Name, Line.Text);
  else
    Pending.Text += Line.Text + "\n";
  if (OpenConditions == 0 && std::exchange(PendingIncludes, false))
    Steps.push_back(std::exchange(Pending, {}));
}

class Surveyor::Walk {
public:
  Walk(IncludeGraph &Graph, const Unit &Source)
      : Graph(Graph), Source(Source),
        Search(headerSearch(passFlags(Source, Source.Targets.front()))),
        Oldest(llvm::min_element(Source.Targets)->Number),
        Newest(llvm::max_element(Source.Targets)->Number) {}
  Survey run();

private:
  void visitFile(const std::string &Path);
  void visit(const Directive &Line, StringRef From);

  IncludeGraph &Graph;
  const Unit &Source;
  HeaderSearch Search;
  Arch Oldest, Newest;
  Survey Result;
  PrefixBuilder Libraries;
  bool NamesAtomic = false;
  bool HasHostType = false;
};

void Surveyor::Walk::visit(const Directive &Line, StringRef From) {
  Result.HasComputedInclude |= Line.What == Kind::ComputedInclude;
  if (Line.What != Kind::Include)
    return Libraries.add(Line);
  const FoundHeader Found = Graph.resolve(Line, From, Search);
  if (!Found.Path.empty() && !Found.IsSystem &&
      isUserHeader(Found.Path, Source.File)) {
    Libraries.stopIf(Line.FollowsCode || Libraries.isConditional());
    return visitFile(Found.Path);
  }
  // <hip/hip_runtime.h> under an #if is for another platform.
  Libraries.stopIf(Found.Path.empty() && !Libraries.isConditional());
  Directive Copy = Line;
  if (!Found.Path.empty() && !Found.IsSearched)
    Copy.Text = forcedInclude(Found.Path).Text;
  Libraries.add(Copy);
}

void Surveyor::Walk::visitFile(const std::string &Path) {
  const std::string &Real = Graph.lookUp(Path);
  if (Real.empty() || !Result.UserFiles.insert(Real).second)
    return;
  const Outline &File = Graph.outlineOf(Real);
  NamesAtomic |= File.NamesAtomic;
  HasHostType |= Oldest >= File.HostTypeFrom;
  // From sm_90 on, a device pass sees every built-in that the host pass does.
  Result.NeedsHostPass |=
      Oldest >= File.HostAtomicFrom || (File.DeclaresAtomic && Newest < 90);
  for (const Directive &Line : File.Directives)
    visit(Line, parent_path(Path));
  Libraries.stopIf(File.HasCode);
}

Survey Surveyor::Walk::run() {
  PrefixBuilder Own;
  for (const std::string &Name : Search.ForcedIncludes) {
    visit(forcedInclude(Name), {});
    Own.add(forcedInclude(Name));
  }
  visitFile(Source.File);
  const Outline &Main = Graph.outlineOf(Source.RealFile);
  for (const Directive &Line : Main.Directives)
    Own.add(Line);

  Result.Prefix = std::move(Libraries.Steps);
  Result.OwnPrefix = std::move(Own.Steps);
  Result.NeedsHostPass =
      !Source.IsDeviceOnly &&
      (Result.NeedsHostPass || Oldest >= Main.HostCodeFrom ||
       (HasHostType && NamesAtomic) || Result.HasComputedInclude);
  return std::move(Result);
}

const Survey &Surveyor::survey(const Unit &Source) {
  const auto [Known, IsNew] = Surveys.try_emplace(&Source);
  if (IsNew)
    Known->second = Walk(Graph, Source).run();
  return Known->second;
}

void Surveyor::forget(const std::string &File) {
  Graph.forget(File);
  for (auto It = Surveys.begin(); It != Surveys.end();)
    It = It->second.UserFiles.count(File) ? Surveys.erase(It) : std::next(It);
}

} // namespace tl_atomic::command

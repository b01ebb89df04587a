//===- Outline.cpp - What one file's tokens show, with no parse -----------===//

#include "engine/Outline.h"
#include "frontend/DirectiveLexer.h"
#include "model/Api.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace tok = clang::tok;

namespace tl_atomic::command {

namespace {

class Outliner {
public:
  Outline run(StringRef Text);

private:
  void advance(RawToken Next);
  void observeName(StringRef Name);
  void observeCode();
  void observeCondition(const Directive &Line);
  Directive readDirective(const RawDirective &Raw);
  void markGuard();

  RawToken Current, Previous;
  /// An open #if.
  struct Condition {
    bool HostMayEnter = true;
    /// The targets below these follow the host into this branch, and past all
    /// so far.
    Arch EnterBelow = Outline::Never, PassBelow = Outline::Never;
  };
  llvm::SmallVector<Condition> Conditions;
  Arch HostOnlyFrom = Outline::Never;
  bool FollowsTemplate = false, IsInTemplate = false;
  bool FollowsDeviceAttribute = false;
  /// Open braces, from the start of a device function.
  unsigned Braces = 0;
  Outline Result;
};

} // namespace

void Outliner::observeName(StringRef Name) {
  if (Name == "typedef" || Name == "using")
    Result.HostTypeFrom = std::min(Result.HostTypeFrom, HostOnlyFrom);
  Result.HasDeviceCode |= Name == "__device__" || Name == "__global__";
  if (!namesAtomic(Name))
    return;
  Result.NamesAtomic = true;
  Result.HasDeviceCode |= !findAtomicMember(Name);
  // After a type, the name is being declared: it may be a polyfill.
  const bool FollowsType =
      llvm::is_contained({tok::star, tok::amp, tok::greater}, Previous.Kind) ||
      (Previous.Kind == tok::raw_identifier &&
       !llvm::is_contained({"return", "else", "do"}, Previous.Text));
  if (FollowsType && Name.starts_with("atomic")) {
    Result.DeclaresAtomic = true;
    // Which built-ins it meets differs by pass.
    if (HostOnlyFrom != Outline::Never)
      Result.HostAtomicFrom = 0;
  } else if (!IsInTemplate) {
    // In its host pass nvcc instantiates no device code.
    Result.HostAtomicFrom = std::min(Result.HostAtomicFrom, HostOnlyFrom);
  }
}

void Outliner::observeCode() {
  Result.HasCode = true;
  if (Current.Kind == tok::raw_identifier) {
    FollowsDeviceAttribute |=
        llvm::is_contained({"__device__", "__global__"}, Current.Text);
    FollowsTemplate |= Current.Text == "template";
  } else if (Current.Kind == tok::l_brace) {
    if (Braces == 0)
      IsInTemplate = FollowsTemplate && FollowsDeviceAttribute;
    Braces += FollowsDeviceAttribute || Braces > 0;
  } else if (Current.Kind == tok::r_brace && Braces > 0) {
    IsInTemplate &= --Braces > 0;
  }
  if (llvm::is_contained({tok::l_brace, tok::r_brace, tok::semi}, Current.Kind))
    FollowsDeviceAttribute = FollowsTemplate = false;
  // A full specialisation is no template.
  FollowsTemplate &= Previous.Kind != tok::less || Current.Kind != tok::greater;
  if (Braces == 0)
    Result.HostCodeFrom = std::min(Result.HostCodeFrom, HostOnlyFrom);
}

/// The target that \p Test compares with by \p Operator, if it has no
/// \p Connective that could overrule the comparison.
static Arch boundIn(StringRef Test, StringRef Operator, char Connective) {
  llvm::SmallVector<StringRef, 2> Parts;
  Arch Bound = 0;
  if (!Test.contains(Connective) && !Test.contains("!(") &&
      llvm::Regex(("__CUDA_ARCH__ *" + Operator + " *([0-9]+)0").str())
          .match(Test, &Parts))
    Parts[1].getAsInteger(10, Bound);
  return Bound;
}

void Outliner::observeCondition(const Directive &Line) {
  using Kind = Directive::Kind;
  if (Line.What == Kind::If)
    Conditions.emplace_back();
  if (Conditions.empty())
    return;
  if (Line.What == Kind::EndIf) {
    Conditions.pop_back();
  } else if (Line.What == Kind::If || Line.What == Kind::Else) {
    const StringRef Test = Line.Text;
    const bool TestsTarget = Test.contains("CUDA_ARCH");
    Condition &Own = Conditions.back();
    // Only a test that asks for a GPU, or a new one, is false on the host.
    Own.HostMayEnter = !TestsTarget || Test.contains("ndef") ||
                       Test.contains("== 0") ||
                       Test.find_first_of("!<|") != StringRef::npos;
    Own.EnterBelow = Own.PassBelow;
    if (TestsTarget) {
      Own.EnterBelow = std::min(Own.EnterBelow, boundIn(Test, "<", '&'));
      Own.PassBelow = std::min(Own.PassBelow, boundIn(Test, ">=", '|'));
    }
  } else {
    return;
  }
  HostOnlyFrom = Outline::Never;
  if (llvm::all_of(Conditions, [](Condition C) { return C.HostMayEnter; }))
    for (const Condition &Each : Conditions)
      HostOnlyFrom = std::min(HostOnlyFrom, Each.EnterBelow);
}

void Outliner::advance(RawToken Next) {
  Previous = std::exchange(Current, Next);
  if (Current.Kind == tok::raw_identifier)
    observeName(Current.Text);
}

Directive Outliner::readDirective(const RawDirective &Raw) {
  using Kind = Directive::Kind;
  const StringRef Keyword = Raw.Name;
  // A macro may name or declare an atomic.
  advance({tok::raw_identifier, Keyword});
  for (const RawToken &Each : Raw.Arguments)
    advance(Each);
  advance({tok::eod, ""});

  Directive Read;
  Read.FollowsCode = Result.HasCode;
  Read.What =
      llvm::StringSwitch<Kind>(Keyword)
          .Cases({"include", "include_next", "import"}, Kind::ComputedInclude)
          .Cases({"define", "undef"}, Kind::Macro)
          .StartsWith("if", Kind::If)
          .StartsWith("el", Kind::Else)
          .Case("endif", Kind::EndIf)
          .Cases({"", "error", "warning"}, Kind::Inert)
          .Default(Kind::Other);
  Read.IsNext = Keyword == "include_next";
  Read.Text = Raw.Text;
  const RawToken First = Raw.Arguments.empty() ? RawToken() : Raw.Arguments[0];
  if (First.Kind == tok::header_name) {
    Read.What = Read.IsNext ? Kind::ComputedInclude : Kind::Include;
    Read.IsAngled = First.Text.starts_with("<");
    Read.Name = First.Text.drop_front().drop_back();
  } else if (!Keyword.starts_with("include")) {
    Read.Name = First.Text;
  }
  if (Keyword == "pragma" &&
      (Read.Name == "once" || StringRef(Read.Text).contains("diag")))
    Read.What = Kind::Inert;
  return Read;
}

void Outliner::markGuard() {
  using Kind = Directive::Kind;
  llvm::MutableArrayRef<Directive> All = Result.Directives;
  All =
      All.drop_while([](const Directive &D) { return D.What == Kind::Inert; });
  if (All.size() < 3 || !StringRef(All[0].Text).contains("ifndef") ||
      All[1].What != Kind::Macro || All[1].Name != All[0].Name ||
      !StringRef(All[1].Text).ends_with(All[1].Name))
    return;
  int Depth = 0;
  for (const Directive &Each : All.drop_back()) {
    Depth += (Each.What == Kind::If) - (Each.What == Kind::EndIf);
    if (Depth == 0 || (Depth == 1 && Each.What == Kind::Else))
      return;
  }
  if (All.back().What == Kind::EndIf)
    All[0].What = All[1].What = All.back().What = Kind::Inert;
}

Outline Outliner::run(StringRef Text) {
  lexDirectives(
      Text,
      [&](RawToken Next) {
        advance(Next);
        observeCode();
      },
      [&](const RawDirective &Raw) {
        observeCondition(Result.Directives.emplace_back(readDirective(Raw)));
      });
  markGuard();
  return std::move(Result);
}

Outline outline(StringRef Text) { return Outliner().run(Text); }

} // namespace tl_atomic::command

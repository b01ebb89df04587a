//===- Outline.cpp - What one file's tokens show, with no parse -----------===//

#include "engine/Outline.h"
#include "model/Api.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using clang::Token;
namespace tok = clang::tok;

namespace tl_atomic::command {

namespace {

class Outliner {
public:
  explicit Outliner(StringRef Text)
      : Text(Text),
        Lex({}, language(), Text.begin(), Text.begin(), Text.end()) {}
  Outline run();

private:
  static const clang::LangOptions &language();
  void advance();
  void observeName(StringRef Name);
  void observeCode();
  void observeCondition(const Directive &Line);
  StringRef spelling() const {
    return {Lex.getBufferLocation() - Current.getLength(), Current.getLength()};
  }
  Directive readDirective();
  void markGuard();

  StringRef Text;
  clang::Lexer Lex;
  Token Current{};
  Token Previous{};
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

const clang::LangOptions &Outliner::language() {
  static const clang::LangOptions Options = [] {
    clang::LangOptions Cxx;
    Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = Cxx.CPlusPlus17 = true;
    Cxx.LineComment = Cxx.RawStringLiterals = true;
    return Cxx;
  }();
  return Options;
}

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
      Previous.isOneOf(tok::star, tok::amp, tok::greater) ||
      (Previous.is(tok::raw_identifier) &&
       !llvm::is_contained({"return", "else", "do"},
                           Previous.getRawIdentifier()));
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
  if (Current.is(tok::raw_identifier)) {
    FollowsDeviceAttribute |=
        llvm::is_contained({"__device__", "__global__"}, spelling());
    FollowsTemplate |= spelling() == "template";
  } else if (Current.is(tok::l_brace)) {
    if (Braces == 0)
      IsInTemplate = FollowsTemplate && FollowsDeviceAttribute;
    Braces += FollowsDeviceAttribute || Braces > 0;
  } else if (Current.is(tok::r_brace) && Braces > 0) {
    IsInTemplate &= --Braces > 0;
  }
  if (Current.isOneOf(tok::l_brace, tok::r_brace, tok::semi))
    FollowsDeviceAttribute = FollowsTemplate = false;
  // A full specialisation is no template.
  FollowsTemplate &= !Previous.is(tok::less) || !Current.is(tok::greater);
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

void Outliner::advance() {
  Previous = Current;
  Lex.LexFromRawLexer(Current);
  if (Current.is(tok::raw_identifier))
    observeName(spelling());
}

Directive Outliner::readDirective() {
  using Kind = Directive::Kind;
  const char *Start = spelling().begin();
  Lex.setParsingPreprocessorDirective(true);
  advance();
  const StringRef Keyword = Current.is(tok::eod) ? "" : spelling();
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
  if (Keyword == "include" || Read.IsNext) {
    Lex.LexIncludeFilename(Current);
    if (Current.is(tok::header_name)) {
      Read.What = Read.IsNext ? Kind::ComputedInclude : Kind::Include;
      Read.IsAngled = spelling().starts_with("<");
      Read.Name = spelling().drop_front().drop_back();
    }
  } else if (Current.isNot(tok::eod)) {
    advance();
    Read.Name = spelling();
  }
  const char *End = Start;
  for (; !Current.isOneOf(tok::eod, tok::eof); advance())
    End = spelling().end();
  Read.Text = Keyword.empty() ? "" : std::string(Start, End);
  if (End == Start)
    Read.Text = "#" + Keyword.str();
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

Outline Outliner::run() {
  for (advance(); Current.isNot(tok::eof); advance()) {
    if (Current.is(tok::hash) && Current.isAtStartOfLine())
      observeCondition(Result.Directives.emplace_back(readDirective()));
    else
      observeCode();
  }
  markGuard();
  return std::move(Result);
}

Outline outline(StringRef Text) { return Outliner(Text).run(); }

} // namespace tl_atomic::command

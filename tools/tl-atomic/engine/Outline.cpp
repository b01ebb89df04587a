//===- Outline.cpp - What one file's tokens show, with no parse -----------===//

#include "engine/Outline.h"
#include "model/Api.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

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
  /// For each open #if, whether it tests the target and the host's answer.
  struct Condition {
    bool TestsTarget = false;
    bool HostMayEnter = true;
  };
  llvm::SmallVector<Condition> Conditions;
  bool MayBeHostOnly = false;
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
  Result.HasHostType |= MayBeHostOnly && (Name == "typedef" || Name == "using");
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
  Result.HasHostAtomic |=
      MayBeHostOnly || (FollowsType && Name.starts_with("atomic"));
}

void Outliner::observeCode() {
  Result.HasCode = true;
  if (Current.is(tok::raw_identifier))
    FollowsDeviceAttribute |=
        llvm::is_contained({"__device__", "__global__"}, spelling());
  else if (Current.is(tok::l_brace))
    Braces += std::exchange(FollowsDeviceAttribute, false) || Braces > 0;
  else if (Current.is(tok::r_brace) && Braces > 0)
    --Braces;
  else if (Current.is(tok::semi))
    FollowsDeviceAttribute = false;
  Result.HasHostCode |= MayBeHostOnly && Braces == 0;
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
    Conditions.back().TestsTarget |= TestsTarget;
    // Only a test that asks for a GPU, or a new one, is false on the host.
    Conditions.back().HostMayEnter =
        !TestsTarget || Test.contains("ndef") || Test.contains("== 0") ||
        Test.find_first_of("!<|") != StringRef::npos;
  } else {
    return;
  }
  MayBeHostOnly =
      llvm::any_of(Conditions, [](Condition C) { return C.TestsTarget; }) &&
      llvm::all_of(Conditions, [](Condition C) { return C.HostMayEnter; });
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

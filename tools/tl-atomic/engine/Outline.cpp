//===- Outline.cpp - What one file's tokens show, with no parse -----------===//

#include "engine/Outline.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using clang::Token;
namespace tok = clang::tok;

namespace tl_atomic::command {

bool suggestsAtomic(StringRef Name) {
  static constexpr StringRef Parts[] = {"atomic",       "tma_store_",
                                        "tma_red",      "bulk_red",
                                        "reduce_async", "red_async"};
  return llvm::any_of(
      Parts, [&](StringRef Part) { return Name.contains_insensitive(Part); });
}

/// Whether a string literal may be part of an atomic PTX instruction.
static bool suggestsAtomicPtx(StringRef Literal) {
  static const llvm::Regex Instruction(
      R"((^|[^a-zA-Z]|\\[nt])(atom|red)[."%]|cp\.reduce|reduce\.async)");
  return (Literal.contains("atom") || Literal.contains("red")) &&
         Instruction.match(Literal);
}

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
  StringRef spelling() const {
    return {Lex.getBufferLocation() - Current.getLength(), Current.getLength()};
  }
  Directive readDirective();
  void markGuard();

  StringRef Text;
  clang::Lexer Lex;
  Token Current{};
  Token Previous{};
  bool HasAsm = false;
  bool HasAtomicText = false;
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
  HasAsm |= Name.trim('_') == "asm";
  Result.NeedsHostPass |= Name.contains("CUDA_ARCH");
  const StringRef Before = Text.take_front(Name.data() - Text.data());
  const bool IsHostLibrary = Before.ends_with("std::") &&
                             !Before.ends_with("::std::") &&
                             !Name.ends_with("_ref");
  Result.MentionsAtomics |= !IsHostLibrary && suggestsAtomic(Name);
  // After a type, the name is being declared: it may be a polyfill.
  const bool FollowsType =
      Previous.isOneOf(tok::star, tok::amp, tok::greater) ||
      (Previous.is(tok::raw_identifier) &&
       !llvm::is_contained({"return", "else", "do"},
                           Previous.getRawIdentifier()));
  Result.NeedsHostPass |= FollowsType && Name.size() > 6 &&
                          Name.starts_with("atomic") && llvm::isUpper(Name[6]);
}

void Outliner::advance() {
  Previous = Current;
  Lex.LexFromRawLexer(Current);
  if (Current.is(tok::raw_identifier))
    observeName(spelling());
  else if (tok::isStringLiteral(Current.getKind()))
    HasAtomicText |= suggestsAtomicPtx(spelling());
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
  if (Keyword == "include") {
    Lex.LexIncludeFilename(Current);
    if (Current.is(tok::header_name)) {
      Read.What = Kind::Include;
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
      Result.Directives.push_back(readDirective());
    else
      Result.HasCode = true;
  }
  Result.MentionsAtomics |= HasAsm && HasAtomicText;
  markGuard();
  return std::move(Result);
}

Outline outline(StringRef Text) { return Outliner(Text).run(); }

} // namespace tl_atomic::command

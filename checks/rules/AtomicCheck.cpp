//===- AtomicCheck.cpp - What all checks have in common -------------------===//

#include "rules/AtomicCheck.h"

#include "clang-tidy/GlobList.h"
#include "clang-tidy/utils/OptionsUtils.h"
#include "fixes/Builtins.h"
#include "fixes/SharedEdits.h"
#include "rules/Catalogue.h"
#include "rules/Notes.h"
#include "clang/AST/ASTDiagnostic.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using namespace clang::ast_matchers;
using namespace clang::tidy;

namespace tl_atomic {

constexpr llvm::StringLiteral CommonOptions[] = {
    "Functions", "Types", "PreferredFunctions", "NoRuntime", "Strict",
    "Launches",  "Advice"};

/// The symbol of clang-tidy's own reader depends on the compiler that built it.
static std::optional<bool> isOn(StringRef Option) {
  return Option == "1" ? true : llvm::yaml::parseBool(Option);
}

AtomicCheck::AtomicCheck(StringRef Name, ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Name(Name), Tidy(Context),
      Common("tl-atomic", Context->getOptions().CheckOptions, Context),
      Retargeting{
          utils::options::parseStringList(Common.get("PreferredFunctions", "")),
          isOn(Common.get("NoRuntime", "")).value_or(false)} {
  readLists();
  const StringRef Strict = Common.get("Strict", "");
  Sync.WantsStrict = isOn(Strict).value_or(!Strict.empty());

  // The globs may leave out the prefix.
  SmallVector<StringRef> Parts;
  Strict.split(Parts, "tl-atomic-");
  ShowsStrict =
      isOn(Strict).value_or(GlobList(llvm::join(Parts, ""))
                                .contains(Name.substr(strlen("tl-atomic-"))));

  const Level Shown = llvm::find_if(allChecks(), [&](const CheckInfo &Check) {
                        return Check.Name == Name;
                      })->Shown;
  IsAllStrict = Shown == Level::Strict;
  IsAsked =
      Shown != Level::Advice || isOn(Common.get("Advice", "")).value_or(false);
}

void AtomicCheck::readLists() {
  const auto Read = [&](StringRef Option, auto Parse, auto &Into,
                        StringRef Example) {
    for (const StringRef Entry :
         utils::options::parseStringList(Common.get(Option, ""))) {
      const auto [Name, Meaning] = Entry.split('=');
      if (const auto Parsed = Parse(Meaning.trim()))
        Into[Name.trim().ltrim(':')] = *Parsed;
      else
        Tidy->configurationDiag("invalid entry '%0' in option 'tl-atomic.%1'; "
                                "expected one such as '%2'")
            << Entry << Option << Example;
    }
  };
  Read("Functions", parseOperation, Extra.Functions, "myAtomicAdd=add");
  Read("Types", parseScalar, Extra.Types, "MyHalf=float16");
  Read("Launches", parseLaunch, Sync.Launches, "my_kernel=64x4/128");
}

void AtomicCheck::storeOptions(ClangTidyOptions::OptionMap &Map) {
  for (const StringRef Option : CommonOptions)
    Common.store(Map, Option, Common.get(Option, ""));
}

void AtomicCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                      Preprocessor *) {
  State = SharedState::of(*PP);
}

void AtomicCheck::registerMatchers(MatchFinder *Finder) {
  Finder->addMatcher(translationUnitDecl(), this);
}

std::vector<Blame> AtomicCheck::blame() {
  std::vector<Blame> Blamed = Facts->blame([&](const AtomicCall &Call) {
    const std::optional<Fault> F = judge(Call);
    return F && !F->IsStrict;
  });
  if (!ShowsStrict)
    return Blamed;
  // A strict finding adds nothing to a default one of the same cause.
  llvm::DenseSet<Effect::Cause> Shown;
  for (const Blame &B : Blamed)
    Shown.insert(B.Call->cause());
  llvm::append_range(Blamed, Facts->blame([&](const AtomicCall &Call) {
    return !Shown.contains(Call.cause()) && judge(Call);
  }));
  return Blamed;
}

void AtomicCheck::check(const MatchFinder::MatchResult &Result) {
  Facts = &State->facts(*Result.Context, Extra);
  if (!IsAsked)
    return;
  const SourceManager &SM = *Result.SourceManager;

  // The instantiations of a call make one finding.
  struct Group {
    Fault Merged;
    std::optional<Fix> Remedy;
  };
  SharedEdits Edits(*Facts);
  llvm::MapVector<SourceLocation, Group> Groups;
  for (const Blame &B : blame()) {
    Fault F = judge(*B.Call).value_or(Fault());
    if (B.Call->Failed)
      Facts->explain(B.Call->Failed->Errors);
    addNotes(F, B, words());
    Facts->noteFaulty(B.Call->Site->Node);
    if (B.Call->AnchorSite)
      Facts->noteFaulty(B.Call->AnchorSite->Node);
    std::optional<Fix> Remedy = mend(*B.Call);
    if (Remedy)
      Edits.add(*Remedy);
    const auto [Entry, IsNew] = Groups.try_emplace(SM.getFileLoc(F.Loc));
    Group &G = Entry->second;
    if (IsNew) {
      G = {std::move(F), std::move(Remedy)};
      continue;
    }
    llvm::append_range(G.Merged.Notes, F.Notes);
    llvm::append_range(G.Merged.Contexts, F.Contexts);
  }
  for (auto &[Loc, G] : Groups) {
    if (G.Remedy)
      Edits.weigh(*G.Remedy);
    report(std::move(G.Merged), std::move(G.Remedy));
  }
  checkDeclarations();
}

void AtomicCheck::report(Fault F, std::optional<Fix> Remedy) {
  if (F.IsStrict || IsAllStrict) {
    if (!ShowsStrict)
      return;
    F.Message += " (strict)";
  }
  if (Remedy && Remedy->NeedsRuntime &&
      State->hostMayRead(Remedy->Edits.front().RemoveRange.getBegin()))
    Remedy->makeUnsafe(
        "host compilers may read this call, and have no runtime; "
        "keep it under '#ifdef __CUDACC__'");
  if (Remedy && Remedy->IsSafe)
    emit(F, Remedy);
  else
    Postponed.emplace_back(std::move(F), std::move(Remedy));
}

void AtomicCheck::onEndOfTranslationUnit() {
  for (const auto &[F, Remedy] : Postponed)
    emit(F, Remedy);
  Postponed.clear();
  if (Facts)
    Facts->publishVerdict();
}

bool AtomicCheck::isSuppressed(const DiagnosticBuilder &Builder) const {
  SmallVector<tooling::Diagnostic, 0> Ignored;
  return Tidy->shouldSuppressDiagnostic(
      DiagnosticsEngine::Warning,
      Diagnostic(&Facts->context().getDiagnostics(), Builder), Ignored);
}

void AtomicCheck::attach(DiagnosticBuilder &Builder, const Fix &Remedy) {
  // clang-tidy would apply an insertion as often as findings carry it.
  const SourceLocation Start = Remedy.Edits.front().RemoveRange.getBegin();
  const auto IsFirst = [&](SourceLocation Loc) {
    return areDiagsSelfContained() || State->Edited.insert(Loc).second;
  };
  if (!IsFirst(Start))
    return;
  Builder << ArrayRef(Remedy.Edits);
  // The include is noted one byte on, since an edit may start where it goes.
  if (Remedy.NeedsRuntime)
    if (const std::optional<FixItHint> Include = State->include(Start))
      if (IsFirst(Include->RemoveRange.getBegin().getLocWithOffset(1)))
        Builder << *Include;
}

/// clang-apply-replacements, which run-clang-tidy calls, applies a note's fix
/// as readily as a warning's. So unsafe fixes are exported only on request.
static bool exportsOnlySafeFixes() {
  const auto IsGiven = [](StringRef Flag) {
    const llvm::cl::Option *Option =
        llvm::cl::getRegisteredOptions().lookup(Flag);
    return Option && Option->getNumOccurrences() > 0;
  };
  return IsGiven("export-fixes") && !IsGiven("fix-notes");
}

/// The text of the fault's call or, if a macro holds it, of the macro's use.
static CharSourceRange underlined(const Fault &F, const SourceManager &SM,
                                  const LangOptions &Language) {
  const SourceRange Range = F.Range.isValid() ? F.Range : F.Loc;
  const CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), SM, Language);
  return Text.isValid() ? Text : SM.getExpansionRange(Range);
}

void AtomicCheck::emit(const Fault &F, const std::optional<Fix> &Remedy) {
  const SourceManager &SM = Facts->context().getSourceManager();
  Facts->noteContexts(F.Loc, {Name, {}, F.Contexts, F.TargetOffset, F.Flows});
  bool IsShown = true;
  {
    DiagnosticBuilder Builder = diag(F.Loc, "%0");
    Builder << F.Message << underlined(F, SM, getLangOpts());
    IsShown = !Remedy || !isSuppressed(Builder);
    if (Remedy && Remedy->IsSafe && IsShown)
      attach(Builder, *Remedy);
  }
  // A place gets one note: the first says the most.
  llvm::DenseSet<SourceLocation> Noted{F.Loc};
  for (const Note &N : F.Notes)
    if (N.Loc.isValid() && Noted.insert(N.Loc).second)
      diag(N.Loc, "%0", DiagnosticIDs::Note) << N.Message;
  if (Remedy && !Remedy->Objection.empty())
    diag(SM.getFileLoc(F.Loc),
         "%select{the fix is unsafe|there is no fix}0: %1", DiagnosticIDs::Note)
        << Remedy->Edits.empty() << Remedy->Objection;
  if (Remedy && !Remedy->Edits.empty() && !Remedy->IsSafe && IsShown) {
    DiagnosticBuilder Builder =
        diag(SM.getFileLoc(F.Loc), "if that is what was meant, %0",
             DiagnosticIDs::Note);
    Builder << Remedy->Description;
    if (!exportsOnlySafeFixes())
      attach(Builder, *Remedy);
  }
}

std::string AtomicCheck::quote(QualType Type) const {
  SmallString<64> Text;
  FormatASTNodeDiagnosticArgument(
      DiagnosticsEngine::ak_qualtype,
      llvm::bit_cast<intptr_t>(Type.getUnqualifiedType().getAsOpaquePtr()), "",
      "", {}, Text, &Facts->context(), {});
  return Text.str().str();
}

std::string calleeName(const AtomicCall &Call) {
  return Call.Site->Shape ? Call.Site->Name : Call.Core->Name;
}

static std::string suggestBuiltin(const Api &Shape, Element Type) {
  if (builtinSupport(Shape, Type))
    return "; call the built-in on the object's own type";
  if (const StringRef Name = equivalentType(Shape, Type); !Name.empty())
    return "; call the built-in on '" + Name.str() + "', which is equivalent";
  return "; no built-in does this, so it takes a compare-and-swap loop";
}

std::string AtomicCheck::suggestRuntime(const AtomicCall &Call, Element Type,
                                        StringRef Benefit) const {
  const std::optional<Api> &Shape = Call.Site->Shape;
  const Operation Op = Shape ? Shape->Op : Call.Core->Op;
  if (!runtimeSupports(Op, Type) ||
      (Call.Core->Instruction && !Call.Core->Instruction->isPlain()) ||
      (Shape && Shape->IsBulk))
    return "";
  if (avoidsRuntime())
    return suggestBuiltin(Api{Family::Builtin, Op}, Type);
  unsigned Lanes = Shape ? Shape->Lanes : 1;
  if (Lanes == 1 && Type.Lanes == 1)
    Lanes = Call.Core->Type.Lanes;
  return "; use " + runtimeName(Op, Shape && Call.Site->IsResultUsed, Lanes) +
         ", which " + Benefit.str();
}

} // namespace tl_atomic

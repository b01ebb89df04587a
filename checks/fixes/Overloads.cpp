//===- Overloads.cpp - Fixes for home-made overloads ----------------------===//

#include "fixes/Overloads.h"
#include "fixes/Directives.h"
#include "fixes/Editor.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

/// The range of a declaration in its file, from attributes such as __device__
/// on, which Clang may leave out of it.
static CharSourceRange wholeRange(const Decl *D, const Vocabulary &Words) {
  const SourceManager &SM = Words.context().getSourceManager();
  if (D->getLocation().isMacroID() || D->getEndLoc().isMacroID() ||
      !Words.isUserCode(D->getLocation()))
    return {};
  SourceLocation Begin = SM.getExpansionLoc(D->getBeginLoc());
  for (const Attr *A : D->attrs())
    if (!A->isInherited() && !A->isImplicit())
      Begin = std::min(Begin, SM.getExpansionLoc(A->getLocation()));
  return Lexer::getAsCharRange(SourceRange(Begin, D->getEndLoc()), SM,
                               Words.context().getLangOpts());
}

/// The N of a condition that is just "__CUDA_ARCH__ < N".
static std::optional<unsigned> upperBound(StringRef Condition) {
  Condition = Condition.trim("() \t");
  unsigned Bound = 0;
  if (!Condition.consume_front("__CUDA_ARCH__"))
    return std::nullopt;
  Condition = Condition.ltrim();
  if (!Condition.consume_front("<") || Condition.trim().getAsInteger(10, Bound))
    return std::nullopt;
  return Bound;
}

bool isPlatformsOwn(const Polyfill &Fill) {
  return Fill.Type.isInteger() && Fill.Type.bits() == 64 &&
         Fill.Definition->getParamDecl(1)->getType()->getAs<TypedefType>();
}

std::optional<Fix> guardPolyfill(const Polyfill &Fill, const UnitFacts &Facts) {
  const CharSourceRange Range = wholeRange(Fill.Definition, Facts.words());
  if (Range.isInvalid())
    return std::nullopt;
  if (isPlatformsOwn(Fill))
    return std::nullopt;
  if (Fill.Available == AnyArch)
    return Fix{{FixItHint::CreateRemoval(Range)},
               /*IsSafe=*/false,

               "remove the definition"};

  const SourceManager &SM = Facts.context().getSourceManager();
  const auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
  const DirectiveList List = readDirectives(File, SM);
  const SmallVector<size_t> Around = enclosingBranches(List.Directives, Offset);
  const unsigned Limit = Fill.Available * 10;
  const std::string Defined = "defined(__CUDA_ARCH__) && ";
  Fix Result{{}, /*IsSafe=*/true, "guard the definition"};

  // The guard can be mended in place if it covers nothing else.
  if (!Around.empty() && Around.back() + 1 < List.Directives.size()) {
    const DirectiveLine &If = List.Directives[Around.back()];
    const std::optional<unsigned> Bound = upperBound(If.Argument);
    const DirectiveLine &End = List.Directives[Around.back() + 1];
    const auto IsElsewhere = [&, File = File](const Decl *D) {
      const auto [Own, At] = SM.getDecomposedExpansionLoc(D->getLocation());
      return D == Fill.Definition ||
             !D->getLexicalDeclContext()->isFileContext() || Own != File ||
             At < If.Begin || At > End.Begin;
    };
    if (If.Name == "if" && Bound && *Bound <= Limit && End.closes() &&
        llvm::all_of(Facts.words().userDecls(), IsElsewhere)) {
      Result.Edits.push_back(FixItHint::CreateInsertion(
          SM.getComposedLoc(File, If.ArgumentOffset), Defined));
      return Result;
    }
  }

  const StringRef Text = SM.getBufferData(File);
  const std::string EOL = Text.detectEOL().str();
  const bool StartsLine = Text.take_front(Offset).rtrim(" \t").ends_with("\n");
  const StringRef Rest = Text.substr(SM.getFileOffset(Range.getEnd()));
  const bool EndsLine = Rest.empty() || Rest.starts_with(EOL);
  Result.Edits = {
      FixItHint::CreateInsertion(Range.getBegin(),
                                 (StartsLine || Offset == 0 ? "" : EOL) +
                                     "#if " + Defined + "__CUDA_ARCH__ < " +
                                     std::to_string(Limit) + EOL),
      FixItHint::CreateInsertion(Range.getEnd(),
                                 EOL + "#endif" + (EndsLine ? "" : EOL))};
  return Result;
}

std::optional<Fix> unhideBuiltins(const CallSite &Site,
                                  const UnitFacts &Facts) {
  const Vocabulary &Words = Facts.words();
  const SourceManager &SM = Facts.context().getSourceManager();
  const NamedDecl *First = nullptr;
  for (const NamedDecl *Candidate : Site.Candidates) {
    // A second function with a built-in's parameters would clash with it, and
    // a template would lose calls to the built-ins.
    const auto *Function = dyn_cast<FunctionDecl>(Candidate);
    if (!Function || !Function->getLexicalDeclContext()->isNamespace() ||
        builtinSupport(*Site.Shape,
                       Words.payload(Function->getParamDecl(0)->getType())))
      return std::nullopt;
    Function = Function->getFirstDecl();
    if (!First || SM.isBeforeInTranslationUnit(Function->getLocation(),
                                               First->getLocation()))
      First = Function;
  }
  const CharSourceRange Range =
      First ? wholeRange(First, Words) : CharSourceRange();
  if (Range.isInvalid())
    return std::nullopt;
  const StringRef EOL =
      SM.getBufferData(SM.getFileID(Range.getBegin())).detectEOL();
  return Fix{{FixItHint::CreateInsertion(
                 Range.getBegin(), "using ::" + Site.Name + ";" + EOL.str())},
             /*IsSafe=*/true,

             "bring the built-ins into the namespace"};
}

} // namespace tl_atomic

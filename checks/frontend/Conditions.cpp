//===- Conditions.cpp - Finds the atomics that only Clang skips -----------===//

#include "frontend/Hooks.h"
#include "frontend/Library.h"
#include "model/Api.h"
#include "model/Ptx.h"

using namespace clang;

namespace tl_atomic {
namespace {

class ConditionWatcher : public PPCallbacks {
public:
  explicit ConditionWatcher(UnitContext &Unit)
      : Unit(Unit), SM(Unit.PP.getSourceManager()) {}

  void If(SourceLocation Loc, SourceRange Condition,
          ConditionValueKind) override {
    test(Loc, Condition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation IfLoc) override {
    test(IfLoc, Condition);
  }
  void Ifdef(SourceLocation Loc, const Token &Name,
             const MacroDefinition &) override {
    test(Loc, Name.getLocation());
  }
  void Ifndef(SourceLocation Loc, const Token &Name,
              const MacroDefinition &) override {
    test(Loc, Name.getLocation());
  }
  void Else(SourceLocation, SourceLocation IfLoc) override { Last = IfLoc; }
  void Endif(SourceLocation, SourceLocation IfLoc) override { Last = IfLoc; }
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (Doubtful.contains(Last))
      addSites(Range);
  }

private:
  void test(SourceLocation IfLoc, SourceRange Condition);
  void addSites(SourceRange Skipped);

  UnitContext &Unit;
  const SourceManager &SM;
  /// The #if of the latest directive, and those that nvcc may see otherwise.
  SourceLocation Last;
  llvm::DenseSet<SourceLocation> Doubtful;
};

} // namespace

void ConditionWatcher::test(SourceLocation IfLoc, SourceRange Condition) {
  Last = IfLoc;
  if (SM.isInSystemHeader(IfLoc))
    return;
  // These ask what the parser can do, so they have Clang's answers.
  static constexpr StringRef Questions[] = {
      "__has_builtin", "__has_attribute", "__has_cpp_attribute",
      "__has_feature", "__has_extension", "__cpp_"};
  const StringRef Text = Lexer::getSourceText(SM.getExpansionRange(Condition),
                                              SM, Unit.PP.getLangOpts());
  if (llvm::any_of(Questions, [&](StringRef Q) { return Text.contains(Q); }) &&
      readsAsNvcc(Unit.PP) && isUserCode(IfLoc, SM))
    Doubtful.insert(IfLoc);
}

void ConditionWatcher::addSites(SourceRange Skipped) {
  const auto [File, Offset] = SM.getDecomposedLoc(Skipped.getBegin());
  const StringRef Text = SM.getBufferData(File);
  Lexer Lex(SM.getLocForStartOfFile(File), Unit.PP.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  Token T;
  for (Lex.LexFromRawLexer(T);
       T.isNot(tok::eof) && T.getLocation() < Skipped.getEnd();
       Lex.LexFromRawLexer(T))
    if (T.is(tok::raw_identifier)
            ? namesAtomic(T.getRawIdentifier())
            : T.is(tok::string_literal) &&
                  hasAtomicPtx(
                      StringRef(T.getLiteralData(), T.getLength()).trim('"')))
      Unit.CompilerSpecificSites.push_back(T.getLocation());
}

std::unique_ptr<PPCallbacks> watchConditions(UnitContext &Unit) {
  return std::make_unique<ConditionWatcher>(Unit);
}

} // namespace tl_atomic

//===- AtomicCheck.h - What all checks have in common -----------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_ATOMICCHECK_H
#define TL_ATOMIC_RULES_ATOMICCHECK_H

#include "clang-tidy/ClangTidyCheck.h"
#include "fixes/Retarget.h"
#include "rules/SharedState.h"
#include "llvm/Support/FormatVariadic.h"

namespace tl_atomic {

struct Note {
  clang::SourceLocation Loc;
  std::string Message;
};

struct Fault {
  explicit Fault(std::string Message = "", clang::SourceLocation Loc = {},
                 std::initializer_list<Note> Notes = {})
      : Message(std::move(Message)), Loc(Loc), Notes(Notes) {}

  /// What is wrong, why, and what to use.
  std::string Message;
  /// The line at fault, if it is another than the call's and can stand for it.
  clang::SourceLocation Loc;
  llvm::SmallVector<Note, 1> Notes;
  /// It is only possible: the code shows no arguments or threads that have it.
  bool IsStrict = false;
  /// What to underline.
  clang::SourceRange Range;
  /// The instantiations and callers that have the fault.
  std::vector<std::string> Contexts;
  /// Where Message says "target" and the pass's name; zero if it does not.
  unsigned TargetOffset = 0;
  /// For a race, its threads.
  std::vector<ThreadFlow> Flows;
};

/// A rule judges one record at a time. This class finds the place to report
/// it, adds the notes, and attaches the fix according to its safety.
class AtomicCheck : public clang::tidy::ClangTidyCheck {
public:
  AtomicCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

  bool isLanguageVersionSupported(
      const clang::LangOptions &Language) const override {
    return Language.CUDA;
  }
  void registerPPCallbacks(const clang::SourceManager &SM,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *Expander) override;
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void
  check(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;
  void onEndOfTranslationUnit() override;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;

protected:
  virtual std::optional<Fault> judge(const AtomicCall &) {
    return std::nullopt;
  }
  virtual std::optional<Fix> mend(const AtomicCall &) { return std::nullopt; }
  /// For findings that are not about a call.
  virtual void checkDeclarations() {}

  void report(Fault F, std::optional<Fix> Remedy);

  UnitFacts &facts() const { return *Facts; }
  const Vocabulary &words() const { return Facts->words(); }
  Retargeter retargeter() const {
    return {*Facts, Retargeting, State->Retargets};
  }
  const SyncOptions &syncOptions() const { return Sync; }
  bool avoidsRuntime() const { return Retargeting.NoRuntime; }
  /// "; use tl_atomic::store_add, which <Benefit>", if the runtime has the
  /// operation of \p Call on \p Type; or else what to do without the runtime.
  std::string suggestRuntime(const AtomicCall &Call, Element Type,
                             llvm::StringRef Benefit) const;
  /// As Clang prints a type: 'int16_t' (aka 'short').
  std::string quote(clang::QualType Type) const;

private:
  void readLists();
  std::vector<Blame> blame();
  void emit(const Fault &F, const std::optional<Fix> &Remedy);
  void attach(clang::DiagnosticBuilder &Diagnostic, const Fix &Remedy);
  bool isSuppressed(const clang::DiagnosticBuilder &Diagnostic) const;

  std::string Name;
  clang::tidy::ClangTidyContext *Tidy;
  /// The options of all checks, under the name "tl-atomic".
  OptionsView Common;
  ExtraNames Extra;
  RetargetOptions Retargeting;
  SyncOptions Sync;
  /// Whether all of the check's findings are strict, and whether such are
  /// shown.
  bool IsAllStrict = false, ShowsStrict = false;
  /// False for advice that the options do not ask for.
  bool IsAsked = true;
  std::shared_ptr<SharedState> State;
  UnitFacts *Facts = nullptr;
  /// Findings without a safe fix, which wait for all those that have one.
  std::vector<std::pair<Fault, std::optional<Fix>>> Postponed;
};

/// The function or instruction as the user wrote it, or else as it is reached.
std::string calleeName(const AtomicCall &Call);

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_ATOMICCHECK_H

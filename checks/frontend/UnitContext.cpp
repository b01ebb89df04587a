//===- UnitContext.cpp - The hooks into one compilation -------------------===//

#include "frontend/UnitContext.h"
#include "frontend/Hooks.h"
#include "frontend/Library.h"
#include "frontend/Pass.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace tl_atomic {

// clang-tidy creates the checks, and Clang the plugins, with no way to hand
// them anything.
static thread_local UnitContext *Current = nullptr;

namespace {

/// Owns the context, and passes each file and token on to those who watch.
class Dispatcher : public PPCallbacks {
public:
  explicit Dispatcher(std::shared_ptr<UnitContext> Context)
      : Context(std::move(Context)), Unit(*this->Context), Macros(Unit.PP),
        Asm(Unit.PP), Operands(Unit) {
    // The watcher is given the very token that the parser is about to get.
    Unit.PP.setTokenWatcher(
        [this](const Token &Next) { see(const_cast<Token &>(Next)); });
  }

  Dispatcher(const Dispatcher &) = delete;
  Dispatcher &operator=(const Dispatcher &) = delete;
  ~Dispatcher() override {
    if (Current == &Unit)
      Current = nullptr;
  }

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    InUserCode =
        !SrcMgr::isSystem(Kind) && isUserCode(Loc, Unit.PP.getSourceManager());
    if (InUserCode && Reason == EnterFile)
      Unit.UserFiles.push_back(Loc);
    if (Reason == SystemHeaderPragma && !InUserCode &&
        !Unit.UserFiles.empty() &&
        Unit.PP.getSourceManager().isWrittenInSameFile(Unit.UserFiles.back(),
                                                       Loc))
      Unit.UserFiles.pop_back();
    Macros.enter(Loc, InUserCode);
  }

  // nvcc reads the preprocessor's output again, so "#define UNROLL #pragma
  // unroll" works. No such pragma matters here.
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    const ArrayRef<Token> Body = Macro->getMacroInfo()->tokens();
    if (Body.size() < 2 || Body[0].isNot(tok::hash) ||
        !Body[1].getIdentifierInfo() ||
        !Body[1].getIdentifierInfo()->isStr("pragma") ||
        Macro->getMacroInfo()->isFunctionLike())
      return;
    MacroInfo *Empty = Unit.PP.AllocateMacroInfo(Name.getLocation());
    Empty->setDefinitionEndLoc(Name.getLocation());
    Unit.PP.appendDefMacroDirective(Name.getIdentifierInfo(), Empty);
  }

  // Clang would make this fatal, and then instantiate nothing more.
  bool FileNotFound(StringRef) override { return true; }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange Range, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File)
      return;
    Unit.MissingIncludes.push_back(Name.str());
    // clang-tidy knows no custom IDs but its own; this one takes any text.
    Unit.PP.Diag(Range.getBegin(), diag::err_pp_hash_error)
        << ("'" + Name + "' file not found").str() << Range;
  }

private:
  void see(Token &Next) {
    const Token Written = Next;
    const bool IsRepaired = Unit.Repairs.apply(Next, Unit.PP);
    // With repairs to make, directives and macros' arguments come here too.
    const unsigned Before = std::exchange(Count, Unit.PP.getTokenCount());
    if (Before == Count && !IsRepaired)
      return;
    if (Written.is(tok::eof))
      return Macros.leave();
    if (InUserCode)
      Unit.Tokens.add(Written);
    Operands.see(Written);
    Asm.see(Next);
  }

  std::shared_ptr<UnitContext> Context;
  UnitContext &Unit;
  CompilerMacros Macros;
  AsmOperands Asm;
  UnevaluatedCalls Operands;
  bool InUserCode = false;
  unsigned Count = 0;
};

class SemaWatcher : public SemaConsumer {
public:
  explicit SemaWatcher(std::shared_ptr<UnitContext> Unit)
      : Unit(std::move(Unit)) {}
  void InitializeSema(Sema &S) override {
    Unit->Semantics = &S;
    Declarations = watchDeclarations(S);
  }
  void ForgetSema() override { Unit->Semantics = nullptr; }

private:
  std::shared_ptr<UnitContext> Unit;
  std::shared_ptr<void> Declarations;
};

/// clang-tidy itself shows its checks nothing but the finished AST.
class BeforeChecks : public PluginASTAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (UnitContext *Unit = UnitContext::find(Compiler.getPreprocessor()))
      return std::make_unique<SemaWatcher>(Unit->shared_from_this());
    return std::make_unique<ASTConsumer>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<BeforeChecks>
    Registration("tl-atomic-frontend", "Reads CUDA as nvcc does.");

UnitContext *UnitContext::find(const Preprocessor &PP) {
  return Current && &Current->PP == &PP ? Current : nullptr;
}

UnitContext &UnitContext::of(Preprocessor &PP) {
  if (UnitContext *Known = find(PP))
    return *Known;
  const auto Unit = std::make_shared<UnitContext>(PP);
  Current = Unit.get();
  prepareTarget(PP);
  logErrors(*Unit);
  PP.addPPCallbacks(std::make_unique<Dispatcher>(Unit));
  PP.addPPCallbacks(watchConditions(*Unit));
  return *Unit;
}

void UnitContext::repair(ArrayRef<Repair> Known) {
  Repairs = RepairSet(Known);
  // A token must change before the parser can cache it, to look at it twice.
  PP.setPreprocessToken(!Known.empty());
}

} // namespace tl_atomic

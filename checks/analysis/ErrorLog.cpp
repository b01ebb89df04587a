//===- ErrorLog.cpp - Records compiler errors as they happen --------------===//

#include "analysis/ErrorLog.h"
#include "analysis/BeforeChecks.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Sema/Template.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

static thread_local Sema *ActiveSema = nullptr;

static bool containsLambda(const Stmt *S) {
  return S && (isa<LambdaExpr, StmtExpr>(S) ||
               llvm::any_of(S->children(), containsLambda));
}

static std::optional<CallParts> callNamedAt(const Stmt *Body,
                                            SourceLocation Loc) {
  for (SmallVector<const Stmt *> Work{Body}; !Work.empty();) {
    const Stmt *S = Work.pop_back_val();
    if (!S)
      continue;
    std::optional<CallParts> Parts = callParts(S);
    if (Parts &&
        (Parts->Callee->getBeginLoc() == Loc || nameLoc(Parts->Callee) == Loc))
      return Parts;
    llvm::append_range(Work, S->children());
  }
  return std::nullopt;
}

/// Instantiates the arguments of the call that has just failed once more.
static void recoverCall(Sema &S, CompileError &Error) {
  const FunctionDecl *Instance = Error.Instantiating.back();
  const FunctionDecl *Pattern = Instance->getTemplateInstantiationPattern();
  if (!Pattern || !Pattern->getBody() || !S.CurrentInstantiationScope)
    return;
  std::optional<CallParts> Parts = callNamedAt(Pattern->getBody(), Error.Loc);
  // A lambda or a local declaration cannot be instantiated twice.
  if (!Parts || containsLambda(Parts->Node))
    return;

  SmallVector<Expr *> Written, Substituted;
  if (Parts->Object)
    Written.push_back(const_cast<Expr *>(Parts->Object));
  for (const Expr *Arg : Parts->Args)
    Written.push_back(const_cast<Expr *>(Arg));

  const MultiLevelTemplateArgumentList Arguments =
      S.getTemplateInstantiationArgs(Instance,
                                     Instance->getLexicalDeclContext(),
                                     /*Final=*/false, std::nullopt,
                                     /*RelativeToPrimary=*/false, Pattern);
  const EnterExpressionEvaluationContext Unevaluated(
      S, Sema::ExpressionEvaluationContext::Unevaluated);
  const Sema::SFINAETrap Trap(S);
  if (S.SubstExprs(Written, /*IsCall=*/true, Arguments, Substituted) ||
      Trap.hasErrorOccurred())
    return;
  ArrayRef<Expr *> Rest = Substituted;
  if (Parts->Object)
    Parts->Object = Rest.consume_front();
  Parts->Args.assign(Rest.begin(), Rest.end());
  Error.Call = std::move(Parts);
  Error.PatternBody = Pattern->getBody();
}

static DeclarationName namedBy(const Diagnostic &Info) {
  for (unsigned I = 0; I < Info.getNumArgs(); ++I) {
    if (Info.getArgKind(I) == DiagnosticsEngine::ak_declarationname)
      return DeclarationName::getFromOpaqueInteger(Info.getRawArg(I));
    if (Info.getArgKind(I) == DiagnosticsEngine::ak_nameddecl)
      return static_cast<const NamedDecl *>(
                 llvm::PointerLikeTypeTraits<void *>::getFromVoidPointer(
                     llvm::bit_cast<void *>(Info.getRawArg(I))))
          ->getDeclName();
  }
  return {};
}

/// Reads "no known conversion from T to U for the Nth argument".
static void readCandidateNote(const Diagnostic &Info, CompileError &Error) {
  constexpr unsigned From = 3, Position = 6;
  if (Info.getID() != diag::note_ovl_candidate_bad_conv ||
      Info.getNumArgs() <= Position ||
      Info.getArgKind(From) != DiagnosticsEngine::ak_qualtype ||
      Info.getArgKind(Position) != DiagnosticsEngine::ak_uint)
    return;
  const QualType Type =
      QualType::getFromOpaquePtr(llvm::bit_cast<void *>(Info.getRawArg(From)));
  if (Info.getArgUInt(Position) == 1)
    Error.FirstArgument = Type;
  else if (Info.getArgUInt(Position) == 2)
    Error.SecondArgument = Type;
}

namespace {

class Recorder : public DiagnosticConsumer {
public:
  Recorder(DiagnosticsEngine &Diags, std::shared_ptr<ErrorLog> Log)
      : Next(*Diags.getClient()), OwnedNext(Diags.takeClient()),
        Log(std::move(Log)) {}

  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (IsRecovering)
      return;
    Next.HandleDiagnostic(Level, Info);
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
    if (Level >= DiagnosticsEngine::Error)
      record(Info);
    else if (Level == DiagnosticsEngine::Note && !Log->empty())
      readCandidateNote(Info, Log->back());
  }

private:
  void record(const Diagnostic &Info) {
    CompileError &Error = Log->emplace_back();
    Error.Loc = Info.getLocation();
    Error.ID = Info.getID();
    Error.Name = namedBy(Info);
    for (const CharSourceRange Range : Info.getRanges())
      if (Range.isValid())
        Error.Ranges.push_back(Range.getAsRange());
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Error.Message = Message.str();
    if (!ActiveSema)
      return;

    Sema &S = *ActiveSema;
    if (S.CurContext)
      Error.Function = S.getCurFunctionDecl(/*AllowLambda=*/true);
    for (const Sema::CodeSynthesisContext &Frame : S.CodeSynthesisContexts)
      if (Frame.Kind == Sema::CodeSynthesisContext::TemplateInstantiation)
        if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Frame.Entity))
          Error.Instantiating.push_back(Function);
    if (Error.Instantiating.empty() ||
        !llvm::is_contained<unsigned>(
            {diag::err_ovl_no_viable_function_in_call,
             diag::err_ovl_ambiguous_call, diag::err_no_member,
             diag::err_ovl_no_viable_member_function_in_call},
            Error.ID))
      return;
    const llvm::SaveAndRestore Quiet(IsRecovering, true);
    recoverCall(S, Error);
  }

  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  std::shared_ptr<ErrorLog> Log;
  bool IsRecovering = false;
};

class SemaWatcher : public SemaConsumer {
public:
  SemaWatcher() = default;
  SemaWatcher(const SemaWatcher &) = delete;
  SemaWatcher &operator=(const SemaWatcher &) = delete;
  ~SemaWatcher() override { ActiveSema = nullptr; }
  void InitializeSema(Sema &S) override { ActiveSema = &S; }
  void ForgetSema() override { ActiveSema = nullptr; }
};

} // namespace

static const FrontendPluginRegistry::Add<BeforeChecks<SemaWatcher>>
    Registration("tl-atomic-sema", "Lets the checks see failed calls.");

std::shared_ptr<const ErrorLog> logErrors(DiagnosticsEngine &Diags) {
  auto Log = std::make_shared<ErrorLog>();
  // Past the limit Clang stops instantiating, and findings would be lost.
  Diags.setErrorLimit(0);
  Diags.setClient(new Recorder(Diags, Log), /*ShouldOwnClient=*/true);
  return Log;
}

} // namespace tl_atomic

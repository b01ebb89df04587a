//===- ErrorLog.cpp - Records compiler errors as they happen --------------===//

#include "frontend/ErrorLog.h"
#include "frontend/Hooks.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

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

static NamedDecl *declArgument(const Diagnostic &Info, unsigned Index) {
  return llvm::bit_cast<NamedDecl *>(Info.getRawArg(Index));
}

static DeclarationName namedBy(const Diagnostic &Info) {
  for (unsigned I = 0; I < Info.getNumArgs(); ++I) {
    if (Info.getArgKind(I) == DiagnosticsEngine::ak_declarationname)
      return DeclarationName::getFromOpaqueInteger(Info.getRawArg(I));
    if (Info.getArgKind(I) == DiagnosticsEngine::ak_nameddecl)
      return declArgument(Info, I)->getDeclName();
  }
  return {};
}

/// The class that \p Info finds no constructor for.
static QualType constructedBy(const Diagnostic &Info) {
  const bool IsCast =
      Info.getID() == diag::err_ovl_no_viable_conversion_in_cast;
  const unsigned Index = IsCast ? 2 : 0;
  if ((!IsCast && Info.getID() != diag::err_ovl_no_viable_function_in_init) ||
      Info.getArgKind(Index) != DiagnosticsEngine::ak_qualtype)
    return {};
  return QualType::getFromOpaquePtr(
      llvm::bit_cast<void *>(Info.getRawArg(Index)));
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
    Error.RejectsSecondArgument = true;
}

/// For the host, nvcc makes no implicit instantiation of device code.
static bool isInDeviceInstance(const Sema &S) {
  if (S.getLangOpts().CUDAIsDevice || !readsAsNvcc(S.getPreprocessor()))
    return false;
  return llvm::any_of(
      S.CodeSynthesisContexts, [](const Sema::CodeSynthesisContext &Frame) {
        const auto *Function = dyn_cast_or_null<FunctionDecl>(Frame.Entity);
        return Function &&
               Frame.Kind ==
                   Sema::CodeSynthesisContext::TemplateInstantiation &&
               Function->getTemplateSpecializationKind() ==
                   TSK_ImplicitInstantiation &&
               !Function->isConstexpr() &&
               !Function->getDeclaredReturnType()->getContainedAutoType() &&
               (Function->hasAttr<CUDAGlobalAttr>() ||
                (Function->hasAttr<CUDADeviceAttr>() &&
                 !Function->hasAttr<CUDAHostAttr>()));
      });
}

/// Whether nvcc accepts what \p Info objects to, and Clang goes on as if it had
/// too.
static bool isTolerated(const Diagnostic &Info, const Sema *S) {
  switch (Info.getID()) {
  case diag::err_asm_invalid_escape:
  case diag::err_alignas_underaligned:
  case diag::err_cuda_extern_shared:
  case diag::err_deduction_guide_target_attr:
  case diag::err_found_in_dependent_base:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_pragma_loop_compatibility:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_typecheck_invalid_restrict_not_pointer:
    return true;
  case diag::err_static_assert_expression_is_not_constant:
    // Libraries spell offsetof with a cast of null for NVRTC.
    return Info.getSourceManager().isInSystemHeader(Info.getLocation());
  case diag::err_asm_invalid_input_constraint:
    return Info.getArgKind(0) == DiagnosticsEngine::ak_std_string &&
           Info.getArgStdStr(0) == "C";
  case diag::err_pragma_attribute_no_pop_eof:
    // The push of watchDeclarations.
    return Info.getLocation().isInvalid();
  case diag::err_ref_bad_target:
    // nvcc only warns where a function for both sides calls one for the host.
    // Outside any function, the error was deferred and the call is intact.
    return S && !S->getCurFunctionDecl(/*AllowLambda=*/true) &&
           CUDAFunctionTarget(Info.getRawArg(0)) == CUDAFunctionTarget::Host &&
           Info.getRawArg(1) == 0 &&
           CUDAFunctionTarget(Info.getRawArg(3)) ==
               CUDAFunctionTarget::HostDevice;
  default:
    return false;
  }
}

namespace {

class Recorder : public DiagnosticConsumer {
public:
  Recorder(DiagnosticsEngine &Diags, std::shared_ptr<UnitContext> Unit)
      : Diags(Diags), Next(*Diags.getClient()), OwnedNext(Diags.takeClient()),
        Unit(std::move(Unit)) {}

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
    const Sema *S = Unit->Semantics;
    // nvcc takes it for a definition, and Clang would drop the attribute.
    if (Info.getID() == diag::err_cuda_extern_shared) {
      NamedDecl *Variable = declArgument(Info, 0);
      Variable->addAttr(CUDASharedAttr::Create(Variable->getASTContext(),
                                               Info.getLocation()));
    }
    if (Level != DiagnosticsEngine::Note)
      IsTolerating =
          isTolerated(Info, S) ||
          (S && Level == DiagnosticsEngine::Error && isInDeviceInstance(*S));
    if (IsTolerating) {
      // Clang does less once it has seen an error, and writes no header.
      if (Unit->Errors.empty())
        Diags.Reset(/*soft=*/true);
      return;
    }
    findRepairs(Info, S, Unit->PP, Unit->Wanted);
    Next.HandleDiagnostic(Level, Info);
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
    if (Level >= DiagnosticsEngine::Error)
      record(Info);
    else if (Level == DiagnosticsEngine::Note && !Unit->Errors.empty())
      readCandidateNote(Info, Unit->Errors.back());
  }

private:
  void record(const Diagnostic &Info) {
    CompileError &Error = Unit->Errors.emplace_back();
    Error.Loc = Info.getLocation();
    Error.ID = Info.getID();
    Error.Name = namedBy(Info);
    Error.Constructed = constructedBy(Info);
    for (const CharSourceRange Range : Info.getRanges())
      if (Range.isValid())
        Error.Ranges.push_back(Range.getAsRange());
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Error.Message = Message.str();
    if (!Unit->Semantics)
      return;

    Sema &S = *Unit->Semantics;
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

  DiagnosticsEngine &Diags;
  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  std::shared_ptr<UnitContext> Unit;
  /// Whether the last error was dropped, and so its notes are.
  bool IsTolerating = false;
  bool IsRecovering = false;
};

} // namespace

void logErrors(UnitContext &Unit) {
  DiagnosticsEngine &Diags = Unit.PP.getDiagnostics();
  // Past the limit Clang stops instantiating, and findings would be lost.
  Diags.setErrorLimit(0);
  Diags.setClient(new Recorder(Diags, Unit.shared_from_this()),
                  /*ShouldOwnClient=*/true);
}

} // namespace tl_atomic

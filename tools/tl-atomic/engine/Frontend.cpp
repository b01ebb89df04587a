//===- Frontend.cpp - The runs of Clang that a worker makes ---------------===//

#include "engine/Frontend.h"
#include "analysis/Library.h"
#include "analysis/Verdict.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "engine/Invocation.h"
#include "engine/NvccDialect.h"
#include "support/Files.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace clang;

namespace tl_atomic::command {

namespace {

/// The checks walk the unit by themselves. Left alone, clang-tidy's matcher
/// would visit, and so load, every declaration of the precompiled prefix.
class ScopeLimiter : public ASTConsumer {
public:
  void HandleTranslationUnit(ASTContext &Context) override {
    Context.setTraversalScope({});
  }
  bool shouldSkipFunctionBody(Decl *D) override { return isIrrelevantBody(*D); }
};

class CheckAction : public ASTFrontendAction {
public:
  explicit CheckAction(tidy::ClangTidyContext &Context) : Factory(Context) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<ScopeLimiter>());
    Consumers.push_back(Factory.createASTConsumer(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

private:
  tidy::ClangTidyASTConsumerFactory Factory;
};

class FileRecorder : public PPCallbacks {
public:
  FileRecorder(const SourceManager &SM, Analysis &Result)
      : SM(SM), Result(Result) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
    if (Reason != LexedFileChangeReason::EnterFile || !File ||
        !Seen.insert(*File).second)
      return;
    if (isUserFile(ID, SM))
      Result.UserFiles.push_back(
          {realPath(File->getName()), llvm::xxh3_64bits(SM.getBufferData(ID))});
    else
      Result.LibraryFiles.push_back(File->getName().str());
  }

private:
  const SourceManager &SM;
  Analysis &Result;
  llvm::DenseSet<FileEntryRef> Seen;
};

} // namespace

static Remark toRemark(const tooling::DiagnosticMessage &Message) {
  const unsigned At = Message.FileOffset;
  Remark Result{Message.Message,
                Message.FilePath.empty() ? "" : realPath(Message.FilePath), At,
                At, At};
  for (const tooling::FileByteRange &Range : Message.Ranges) {
    if (Range.FilePath != Message.FilePath || At < Range.FileOffset ||
        At > Range.FileOffset + Range.Length)
      continue;
    Result.Begin = std::min(Result.Begin, Range.FileOffset);
    Result.End = std::max(Result.End, Range.FileOffset + Range.Length);
  }
  return Result;
}

static std::vector<Edit> toEdits(const tooling::DiagnosticMessage &Message) {
  std::vector<Edit> Edits;
  for (const auto &File : Message.Fix)
    for (const tooling::Replacement &Each : File.second)
      Edits.push_back({realPath(File.first()), Each.getOffset(),
                       Each.getLength(), Each.getReplacementText().str()});
  llvm::sort(Edits);
  return Edits;
}

static Finding toFinding(const tooling::Diagnostic &Reported) {
  Finding Result;
  Result.Main = toRemark(Reported.Message);
  for (const tooling::DiagnosticMessage &Note : Reported.Notes)
    Result.Notes.push_back(toRemark(Note));
  if (!StringRef(Reported.DiagnosticName).starts_with("tl-atomic-"))
    return Result;

  Result.Check = Reported.DiagnosticName;
  Result.Fix = toEdits(Reported.Message);
  if (!Result.Fix.empty()) {
    Result.Safety = FixSafety::Safe;
    return Result;
  }
  for (const auto [Index, Note] : llvm::enumerate(Reported.Notes)) {
    if (Note.Fix.empty())
      continue;
    Result.Fix = toEdits(Note);
    Result.Safety = FixSafety::Unsafe;
    Result.FixNote = Index;
  }
  return Result;
}

static void collect(ArrayRef<tidy::ClangTidyError> All, Analysis &Result) {
  std::set<std::pair<std::string, unsigned>> Explained;
  for (const ErrorPosition &Each : takeExplainedErrors())
    Explained.emplace(Each.FilePath, Each.FileOffset);
  for (const tidy::ClangTidyError &Each : All) {
    Finding Converted = toFinding(Each);
    if (!Converted.Check.empty())
      Result.Findings.push_back(std::move(Converted));
    else if (Explained.count({Each.Message.FilePath, Each.Message.FileOffset}))
      Result.HasExplainedErrors = true;
    else
      Result.Errors.push_back(std::move(Converted));
  }
}

Analysis Analysis::failed(const std::string &File, const Twine &Why) {
  Analysis Result;
  Result.Errors.emplace_back().Main = {Why.str(), File, 0, 0, 0, true};
  Result.WasCutShort = true;
  return Result;
}

using ActionFactory = llvm::function_ref<std::unique_ptr<FrontendAction>(
    tidy::ClangTidyContext &)>;

static Analysis run(const Unit &Source, Pass Which, const Sources &Texts,
                    const LoadedPrefix *Prefix, ActionFactory CreateAction) {
  auto Invocation = createInvocation(passFlags(Source, Which));
  if (!Invocation)
    return Analysis::failed(Source.RealFile, toString(Invocation.takeError()));
  FrontendInputFile &Input = (*Invocation)->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(Source.File, Input.getKind());
  PreprocessorOptions &Preprocessing = (*Invocation)->getPreprocessorOpts();
  for (const auto &[Path, Text] : Texts.edited())
    Preprocessing.addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBuffer(Text.bytes(), Path).release());
  if (Prefix)
    Preprocessing.ImplicitPCHInclude = PrecompiledPath;

  tidy::ClangTidyContext Context(std::make_unique<tidy::DefaultOptionsProvider>(
      tidy::ClangTidyGlobalOptions(), *Source.Config));
  // Any fix may be the only one applied, so each needs its own #include.
  Context.setSelfContainedDiags(true);
  tidy::ClangTidyDiagnosticConsumer Consumer(
      Context, /*ExternalDiagEngine=*/nullptr,
      /*RemoveIncompatibleErrors=*/false);
  auto Options = std::make_unique<DiagnosticOptions>();
  DiagnosticsEngine Engine(DiagnosticIDs::create(), *Options, &Consumer,
                           /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(Options), &Engine);

  Analysis Result;
  CompilerInstance Compiler(std::move(*Invocation));
  Compiler.createVirtualFileSystem(withPrefix(
      llvm::vfs::getRealFileSystem(), Prefix ? *Prefix : LoadedPrefix()));
  Compiler.createDiagnostics(&Consumer, /*ShouldOwnClient=*/false);
  DialectAction Action(CreateAction(Context), Source, [&](Preprocessor &PP) {
    return std::make_unique<FileRecorder>(PP.getSourceManager(), Result);
  });
  Compiler.ExecuteAction(Action);
  Result.WasCutShort = Compiler.getDiagnostics().hasFatalErrorOccurred();
  collect(Consumer.take(), Result);
  if (Result.Errors.empty() && (Result.WasCutShort || Result.UserFiles.empty()))
    return Analysis::failed(Source.RealFile, "Clang stopped before the end");
  return Result;
}

Analysis runChecks(const Unit &Source, Pass Which, const Sources &Texts,
                   const LoadedPrefix *Prefix) {
  Analysis Result =
      run(Source, Which, Texts, Prefix, [](tidy::ClangTidyContext &Context) {
        return std::make_unique<CheckAction>(Context);
      });
  Result.WasParsed = true;
  return Result;
}

Analysis preprocess(const Unit &Source, Pass Which, const Sources &Texts) {
  return run(Source, Which, Texts, nullptr, [](tidy::ClangTidyContext &) {
    return std::make_unique<PreprocessOnlyAction>();
  });
}

} // namespace tl_atomic::command

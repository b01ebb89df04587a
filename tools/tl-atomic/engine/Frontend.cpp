//===- Frontend.cpp - The runs of Clang that a worker makes ---------------===//

#include "engine/Frontend.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "engine/Layers.h"
#include "support/Files.h"
#include "support/Process.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <set>

using namespace clang;

namespace tl_atomic::command {

namespace {

/// The checks walk the unit by themselves. Left alone, clang-tidy's matcher
/// would visit, and so load, every declaration of the precompiled prefix.
class ScopeLimiter : public ASTConsumer {
public:
  explicit ScopeLimiter(double &Parsed) : Parsed(Parsed) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    Parsed = cpuSeconds();
    Context.setTraversalScope({});
  }
  bool shouldSkipFunctionBody(Decl *D) override { return isIrrelevantBody(*D); }

private:
  double &Parsed;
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

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(tidy::ClangTidyContext &Context, const Compilation &Run,
              Analysis &Result)
      : Context(Context), Run(Run), Result(Result) {}

  std::shared_ptr<UnitContext> Unit;
  /// The CPU time at the end of parsing.
  double Parsed = 0;

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Unit = UnitContext::of(PP).shared_from_this();
    Unit->repair(Run.Repairs);
    Unit->WantsMeanings = Run.WantsMeanings;
    Unit->WantsInventory = Run.WantsInventory;
    for (const CallDemands &Each : Run.Demands)
      Unit->OthersDemand.push_back(
          {{Each.At.File, Each.At.Offset}, Each.Demands});
    PP.addPPCallbacks(
        std::make_unique<FileRecorder>(PP.getSourceManager(), Result));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<ScopeLimiter>(Parsed));
    Consumers.push_back(createChecks(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    if (Unit && !Unit->Errors.empty())
      findWholeCoordinates(getCompilerInstance().getASTContext(), Unit->Wanted);
  }

private:
  /// clang-tidy's own factory would link the whole static analyzer in.
  std::unique_ptr<ASTConsumer> createChecks(CompilerInstance &Compiler,
                                            StringRef File) {
    Context.setSourceManager(&Compiler.getSourceManager());
    Context.setCurrentFile(File);
    Context.setASTContext(&Compiler.getASTContext());
    Context.setCurrentBuildDirectory(absolutePath("."));
    tidy::ClangTidyCheckFactories Factories;
    for (const auto &Module : tidy::ClangTidyModuleRegistry::entries())
      Module.instantiate()->addCheckFactories(Factories);
    Checks = Factories.createChecksForLanguage(&Context);
    Preprocessor &PP = Compiler.getPreprocessor();
    for (const auto &Check : Checks) {
      Check->registerMatchers(&Finder);
      Check->registerPPCallbacks(Compiler.getSourceManager(), &PP, &PP);
    }
    return Finder.newASTConsumer();
  }

  tidy::ClangTidyContext &Context;
  std::vector<std::unique_ptr<tidy::ClangTidyCheck>> Checks;
  ast_matchers::MatchFinder Finder;
  const Compilation &Run;
  Analysis &Result;
};

} // namespace

/// A unit with many findings names few files.
static const std::string &realFile(StringRef Path) {
  static llvm::StringMap<std::string> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Path);
  if (IsNew && !Path.empty())
    Entry->second = realPath(Path);
  return Entry->second;
}

static Place toPlace(const FilePosition &Position) {
  return {realFile(Position.FilePath), Position.FileOffset};
}

static Remark toRemark(const tooling::DiagnosticMessage &Message) {
  const unsigned At = Message.FileOffset;
  Remark Result{Message.Message, realFile(Message.FilePath), At, At, At};
  for (const tooling::FileByteRange &Range : Message.Ranges) {
    if (Range.FilePath != Message.FilePath || At < Range.FileOffset ||
        At > Range.FileOffset + Range.Length)
      continue;
    Result.Begin = std::min(Result.Begin, Range.FileOffset);
    Result.End = std::max(Result.End, Range.FileOffset + Range.Length);
  }
  return Result;
}

static Flow toFlow(const ThreadFlow &Given) {
  Flow Result{Given.Thread, {}};
  for (const auto &[Position, Text] : Given.Steps) {
    const unsigned At = Position.FileOffset;
    Result.Steps.push_back({Text, realFile(Position.FilePath), At, At, At});
  }
  return Result;
}

static std::vector<Edit> toEdits(const tooling::DiagnosticMessage &Message) {
  std::vector<Edit> Edits;
  for (const auto &File : Message.Fix)
    for (const tooling::Replacement &Each : File.second)
      Edits.push_back({realFile(File.first()), Each.getOffset(),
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

static void collect(ArrayRef<tidy::ClangTidyError> All, const Verdict &Outcome,
                    Analysis &Result) {
  std::set<Place> Explained;
  for (const FilePosition &Each : Outcome.ExplainedErrors)
    Explained.insert(toPlace(Each));
  std::map<std::pair<Place, StringRef>, FindingContexts> Contexts;
  for (const FindingContexts &Each : Outcome.Contexts) {
    FindingContexts &Known = Contexts[{toPlace(Each.Place), Each.Check}];
    llvm::append_range(Known.Names, Each.Names);
    Known.TargetOffset = Each.TargetOffset;
    Known.Flows = Each.Flows;
  }
  for (const SiteVerdict &Each : Outcome.Sites)
    Result.Sites.push_back({toPlace(Each.Place), Each.State});
  for (const SpelledCall &Each : Outcome.Calls)
    Result.Calls.push_back({toPlace(Each.Place), Each.Demands, Each.HasFix});
  for (const auto &[Position, Facts] : Outcome.Inventory)
    Result.Inventory.push_back({toPlace(Position), Facts, {}});
  Result.Meant = Outcome.Meant;

  for (const tidy::ClangTidyError &Each : All) {
    Finding Converted = toFinding(Each);
    const Place At{Converted.Main.File, Converted.Main.Offset};
    if (!Converted.Check.empty()) {
      const FindingContexts &Known = Contexts[{At, Each.DiagnosticName}];
      Converted.Contexts = Known.Names;
      Converted.TargetOffset = Known.TargetOffset;
      llvm::transform(Known.Flows, std::back_inserter(Converted.Flows), toFlow);
      Result.Findings.push_back(std::move(Converted));
    } else if (Explained.count(At)) {
      Result.ExplainedErrors.push_back(At);
    } else {
      // An error with no place is about the configuration or the flags.
      Result.LostDeviceCode |= Outcome.LostDeviceCode || At.File.empty();
      Result.Errors.push_back(std::move(Converted));
    }
  }
}

Analysis runChecks(const Compilation &Run, const Sources &Texts,
                   std::vector<Repair> &Wanted) {
  const Unit &Source = *Run.Source;
  auto Invocation = invocationFor(Run, Source.File, Run.Layers.size());
  if (!Invocation)
    return Analysis::failed(Source.RealFile, toString(Invocation.takeError()));
  for (const auto &[Path, Text] : Texts.edited())
    (*Invocation)
        ->getPreprocessorOpts()
        .addRemappedFile(
            Path,
            llvm::MemoryBuffer::getMemBuffer(Text.bytes(), Path).release());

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
  Compiler.createVirtualFileSystem(
      withLayers(llvm::vfs::getRealFileSystem(), Run.Layers));
  Compiler.createDiagnostics(&Consumer, /*ShouldOwnClient=*/false);
  // The worker's exit frees the checks' facts faster.
  CheckAction &Action = *new CheckAction(Context, Run, Result);
  llvm::BuryPointer(&Action);
  Compiler.ExecuteAction(Action);
  Result.CheckSeconds = Action.Parsed > 0 ? cpuSeconds() - Action.Parsed : 0;
  collect(Consumer.take(), Action.Unit ? Action.Unit->Outcome : Verdict(),
          Result);
  if (Action.Unit)
    llvm::append_range(Wanted, Action.Unit->Wanted);
  Result.WasCutShort = Compiler.getDiagnostics().hasFatalErrorOccurred() ||
                       !Action.Unit || !Action.Unit->MissingIncludes.empty();
  Result.LostDeviceCode |= Result.WasCutShort;
  if (Result.Errors.empty() && (Result.WasCutShort || Result.UserFiles.empty()))
    return Analysis::failed(Source.RealFile, "Clang stopped before the end");
  return Result;
}

} // namespace tl_atomic::command

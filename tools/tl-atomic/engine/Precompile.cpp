//===- Precompile.cpp - Precompiles a prefix ------------------------------===//

#include "engine/Invocation.h"
#include "engine/Layers.h"
#include "frontend/UserDecls.h"
#include "support/Installation.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <sys/stat.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace tl_atomic::command {

uint64_t stampOf(const std::string &Path) {
  struct stat Status{};
  if (::stat(Path.c_str(), &Status) != 0)
    return 0;
  if (S_ISDIR(Status.st_mode))
    return 1;
  // No program can set the change time, as `cp -p` does the modification time.
  const std::array<int64_t, 4> Parts{static_cast<int64_t>(Status.st_ino),
                                     Status.st_size, Status.st_ctim.tv_sec,
                                     Status.st_ctim.tv_nsec};
  return llvm::xxh3_64bits(
      StringRef(reinterpret_cast<const char *>(Parts.data()), sizeof Parts));
}

namespace {

/// Failed look-ups count too: a new header there would hide the one in use.
class StampingDisk : public vfs::ProxyFileSystem {
public:
  explicit StampingDisk(std::vector<FileHash> &Stamps)
      : ProxyFileSystem(vfs::getRealFileSystem()), Stamps(Stamps) {}

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    stamp(Path.str());
    return ProxyFileSystem::status(Path);
  }
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    stamp(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  void stamp(const std::string &Path) {
    if (Seen.insert(Path).second)
      Stamps.push_back({Path, stampOf(Path)});
  }

  std::vector<FileHash> &Stamps;
  llvm::StringSet<> Seen;
};

/// The unit's own directives run again after the whole prefix is loaded. They
/// mean the same then only if no header changes a macro that one before it
/// used.
class PrefixObserver : public PPCallbacks {
public:
  PrefixObserver(Preprocessor &PP, BuiltPrefix &Result, bool &IsFaithful)
      : PP(PP), SM(PP.getSourceManager()), Result(Result),
        IsFaithful(IsFaithful) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
    const bool WasInPrefix = std::exchange(InPrefix, ID == SM.getMainFileID());
    if (Reason == LexedFileChangeReason::EnterFile && File && !InPrefix &&
        !SrcMgr::isSystem(Kind) &&
        File->getName() != installation().ForcedInclude)
      Result.OtherHeaders.push_back(
          {File->getName().str(), llvm::xxh3_64bits(SM.getBufferData(ID))});
    if (Reason == LexedFileChangeReason::EnterFile && File && WasInPrefix &&
        isUserFile(ID, SM))
      Included.push_back(*File);
  }
  void EndOfMainFile() override {
    // The unit would read such a header a second time.
    for (const FileEntryRef File : Included)
      IsFaithful &= PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(File);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    const MacroInfo *Info = Macro.getMacroInfo();
    if (!Info)
      return;
    use(Name);
    if (InPrefix) {
      for (const Token &Each : Info->tokens())
        if (Each.getIdentifierInfo())
          use(Each);
      return;
    }
    // A finding or a fix in the macro would be in the prefix's copy of it.
    if (!Included.empty() && SM.isWrittenInMainFile(Info->getDefinitionLoc()))
      IsFaithful &= llvm::none_of(Info->tokens(), [](const Token &Each) {
        return Each.getIdentifierInfo() != nullptr;
      });
  }
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    useAll(Condition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    useAll(Condition);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    use(Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    use(Name);
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    change(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    change(Name);
  }

private:
  void use(const Token &Name) {
    if (InPrefix)
      Used.insert(Name.getIdentifierInfo()->getName());
  }
  void useAll(SourceRange Condition) {
    if (!InPrefix)
      return;
    const CharSourceRange Range = SM.getExpansionRange(Condition);
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Lexer::getSourceText(Range, SM, LangOptions()), Words,
                      " \t\r\n\\()!&|<>=+-*/%?:,~^");
    Used.insert_range(Words);
  }
  void change(const Token &Name) {
    use(Name);
    IsFaithful &=
        InPrefix || !Used.contains(Name.getIdentifierInfo()->getName());
  }

  Preprocessor &PP;
  const SourceManager &SM;
  BuiltPrefix &Result;
  bool &IsFaithful;
  bool InPrefix = false;
  llvm::StringSet<> Used;
  /// The user's headers that the prefix itself includes.
  llvm::SmallVector<FileEntryRef> Included;
};

class Generator : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;
  bool shouldSkipFunctionBody(Decl *D) override { return isIrrelevantBody(*D); }
  void InitializeSema(Sema &S) override {
    Semantics = &S;
    PCHGenerator::InitializeSema(S);
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    // These are checked by now. Every unit would load them all to do it again,
    // which takes longer than the rest of its analysis.
    Semantics->DeclsToCheckForDeferredDiags.clear();
    markUserFiles(UnitContext::of(Semantics->getPreprocessor()), Context);
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *Semantics = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  PrecompileAction(const Compilation &Run, BuiltPrefix &Result)
      : Run(Run), Result(Result) {
    // Untouched pages cost nothing, and growing would copy all that is written.
    Output->Data.reserve(size_t{256} << 20);
  }

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Unit = UnitContext::of(PP).shared_from_this();
    Unit->repair(Run.Repairs);
    PP.addPPCallbacks(std::make_unique<PrefixObserver>(PP, Result, IsFaithful));
    return std::make_unique<Generator>(
        PP, Compiler.getModuleCache(), binaryPath(Run.Layers.size() - 1),
        /*isysroot=*/"", Output, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>());
  }
  void finish() {
    if (!Unit)
      return;
    Result.Wanted = Unit->Wanted;
    if (Output->IsComplete && IsFaithful && Unit->Errors.empty() &&
        Unit->CompilerSpecificSites.empty())
      Result.Binary = std::move(Output->Data);
  }

private:
  const Compilation &Run;
  BuiltPrefix &Result;
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  std::shared_ptr<UnitContext> Unit;
  bool IsFaithful = true;
};

} // namespace

BuiltPrefix precompile(const Compilation &Run) {
  auto Invocation = llvm::expectedToOptional(
      invocationFor(Run, Run.Layers.back().Path, Run.Layers.size() - 1));
  if (!Invocation)
    return {};
  (*Invocation)->getLangOpts().PCHInstantiateTemplates = true;
  (*Invocation)->getPreprocessorOpts().Includes.resize(OwnForcedIncludes);

  BuiltPrefix Result;
  DiagnosticConsumer ErrorCounter;
  CompilerInstance Compiler(std::move(*Invocation));
  Compiler.createVirtualFileSystem(withLayers(
      llvm::makeIntrusiveRefCnt<StampingDisk>(Result.Stamps), Run.Layers));
  Compiler.createDiagnostics(&ErrorCounter, /*ShouldOwnClient=*/false);
  PrecompileAction Action(Run, Result);
  Compiler.ExecuteAction(Action);
  Action.finish();
  return Result;
}

} // namespace tl_atomic::command

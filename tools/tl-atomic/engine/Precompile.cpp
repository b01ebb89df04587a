//===- Precompile.cpp - Precompiles a prefix ------------------------------===//

#include "engine/Invocation.h"
#include "engine/NvccDialect.h"
#include "support/Installation.h"
#include "clang/Frontend/CompilerInstance.h"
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
  PrefixObserver(const SourceManager &SM, BuiltPrefix &Result, bool &IsFaithful)
      : SM(SM), Result(Result), IsFaithful(IsFaithful) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
    InPrefix = ID == SM.getMainFileID();
    if (Reason == LexedFileChangeReason::EnterFile && File && !InPrefix &&
        !SrcMgr::isSystem(Kind) &&
        File->getName() != installation().ForcedInclude)
      Result.OtherHeaders.push_back(File->getName().str());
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

  const SourceManager &SM;
  BuiltPrefix &Result;
  bool &IsFaithful;
  bool InPrefix = false;
  llvm::StringSet<> Used;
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
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *Semantics = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  explicit PrecompileAction(std::shared_ptr<PCHBuffer> Output)
      : Output(std::move(Output)) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Generator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), PrecompiledPath,
        /*isysroot=*/"", Output, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>());
  }

private:
  std::shared_ptr<PCHBuffer> Output;
};

} // namespace

BuiltPrefix precompile(const Unit &Source, Pass Which, StringRef Header) {
  auto Invocation =
      llvm::expectedToOptional(createInvocation(passFlags(Source, Which)));
  if (!Invocation)
    return {};
  (*Invocation)->getLangOpts().PCHInstantiateTemplates = true;
  (*Invocation)->getPreprocessorOpts().Includes.resize(OwnForcedIncludes);

  BuiltPrefix Result;
  DiagnosticConsumer ErrorCounter;
  CompilerInstance Compiler(std::move(*Invocation));
  Compiler.createVirtualFileSystem(withPrefix(
      llvm::makeIntrusiveRefCnt<StampingDisk>(Result.Stamps), {Header, {}}));
  Compiler.createDiagnostics(&ErrorCounter, /*ShouldOwnClient=*/false);
  const auto Output = std::make_shared<PCHBuffer>();
  // Untouched pages cost nothing, and growing would copy all that is written.
  Output->Data.reserve(size_t{256} << 20);
  bool IsFaithful = true;
  DialectAction Action(std::make_unique<PrecompileAction>(Output), Source,
                       [&](Preprocessor &PP) {
                         return std::make_unique<PrefixObserver>(
                             PP.getSourceManager(), Result, IsFaithful);
                       });
  if (Compiler.ExecuteAction(Action) && Output->IsComplete && IsFaithful)
    Result.Binary = std::move(Output->Data);
  return Result;
}

} // namespace tl_atomic::command

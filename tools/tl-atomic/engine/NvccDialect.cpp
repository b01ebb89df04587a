//===- NvccDialect.cpp - What all runs of Clang have in common ------------===//

#include "engine/NvccDialect.h"
#include "analysis/Library.h"
#include "engine/Invocation.h"
#include "support/Installation.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace tl_atomic::command {

IntrusiveRefCntPtr<vfs::FileSystem>
withPrefix(IntrusiveRefCntPtr<vfs::FileSystem> Disk,
           const LoadedPrefix &Prefix) {
  auto Memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  Memory->addFile(PrefixPath, 0,
                  llvm::MemoryBuffer::getMemBufferCopy(Prefix.Header));
  Memory->addFile(PrecompiledPath, 0,
                  llvm::MemoryBuffer::getMemBuffer(
                      Prefix.Binary, "", /*RequiresNullTerminator=*/false));
  auto Both =
      llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(Disk));
  Both->pushOverlay(std::move(Memory));
  return Both;
}

bool isUserFile(FileID ID, const SourceManager &SM) {
  if (ID == SM.getMainFileID())
    return true;
  // The forced include says that it is a system header only once it is read.
  const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
  return File && File->getName() != installation().ForcedInclude &&
         isUserCode(SM.getLocForStartOfFile(ID), SM);
}

bool isIrrelevantBody(const Decl &Function) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  const SourceLocation Loc = SM.getExpansionLoc(Function.getLocation());
  if (Function.isTemplated())
    return false;
  // Texture reads are a third of all that Clang includes by itself.
  if (SM.getFilename(Loc).ends_with("/__clang_cuda_texture_intrinsics.h"))
    return true;
  return !Function.hasAttr<CUDADeviceAttr>() &&
         !Function.hasAttr<CUDAGlobalAttr>() && !isUserCode(Loc, SM);
}

namespace {
class NvccMacro : public PPCallbacks {
public:
  explicit NvccMacro(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (ID.isValid())
      define(isUserFile(ID, PP.getSourceManager()));
  }
  void EndOfMainFile() override { define(false); }

private:
  void define(bool Wanted) {
    IdentifierInfo *Name = PP.getIdentifierInfo("__NVCC__");
    if (Wanted == PP.isMacroDefined(Name))
      return;
    const SourceManager &SM = PP.getSourceManager();
    const SourceLocation Loc = SM.getLocForStartOfFile(SM.getMainFileID());
    if (!Wanted)
      return PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                               UndefMacroDirective(Loc));
    Token One;
    One.startToken();
    One.setKind(tok::numeric_constant);
    PP.CreateString("1", One);
    MacroInfo *Macro = PP.AllocateMacroInfo(One.getLocation());
    Macro->setDefinitionEndLoc(One.getLocation());
    Macro->setTokens(One, PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(Name, Macro, Loc);
  }

  Preprocessor &PP;
};
} // namespace

bool DialectAction::BeginSourceFileAction(CompilerInstance &Compiler) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(CreateObserver(PP));
  if (!Source.BuiltByClang)
    PP.addPPCallbacks(std::make_unique<NvccMacro>(PP));
  return WrapperFrontendAction::BeginSourceFileAction(Compiler);
}

} // namespace tl_atomic::command

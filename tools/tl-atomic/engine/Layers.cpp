//===- Layers.cpp - What all runs of Clang have in common -----------------===//

#include "engine/Layers.h"
#include "engine/Invocation.h"
#include "frontend/Library.h"
#include "support/Installation.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace tl_atomic::command {

std::string binaryPath(size_t Index) {
  return "/tl-atomic/" + std::to_string(Index) + ".pch";
}

IntrusiveRefCntPtr<vfs::FileSystem>
withLayers(IntrusiveRefCntPtr<vfs::FileSystem> Disk, ArrayRef<Layer> Layers) {
  auto Memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto [Index, Each] : llvm::enumerate(Layers)) {
    Memory->addFile(Each.Path, 0,
                    llvm::MemoryBuffer::getMemBufferCopy(Each.Text));
    Memory->addFile(binaryPath(Index), 0,
                    llvm::MemoryBuffer::getMemBuffer(
                        Each.Binary, "", /*RequiresNullTerminator=*/false));
  }
  // The disk comes first, so that a layer's folder stays the real one.
  auto Both =
      llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(Memory));
  Both->pushOverlay(std::move(Disk));
  return Both;
}

Expected<std::shared_ptr<CompilerInvocation>>
invocationFor(const Compilation &Run, StringRef File, size_t Loaded) {
  auto Invocation = createInvocation(passFlags(*Run.Source, Run.Which));
  if (!Invocation)
    return Invocation;
  FrontendInputFile &Input = (*Invocation)->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(File, Input.getKind());
  if (Loaded > 0)
    (*Invocation)->getPreprocessorOpts().ImplicitPCHInclude =
        binaryPath(Loaded - 1);
  return Invocation;
}

bool isUserFile(FileID ID, const SourceManager &SM) {
  if (ID == SM.getMainFileID())
    return true;
  // The forced include says that it is a system header only once it is read.
  const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
  return File && File->getName() != installation().ForcedInclude &&
         isUserCode(SM.getLocForStartOfFile(ID), SM);
}

/// The parts of the C++ library whose templates call nothing of the user's.
static bool isSelfContained(StringRef Header) {
  static constexpr StringRef Parts[] = {
      "basic_ios", "basic_string", "codecvt", "fs_",   "fstream", "istream",
      "locale_",   "ostream",      "random.", "regex", "sstream", "streambuf."};
  const StringRef Name = llvm::sys::path::filename(Header);
  return Header.contains("/include/c++/") &&
         ((Header.ends_with(".tcc") && Header.contains("/tr1/")) ||
          llvm::any_of(Parts,
                       [&](StringRef Part) { return Name.starts_with(Part); }));
}

bool isIrrelevantBody(const Decl &Function) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  const SourceLocation Loc = SM.getExpansionLoc(Function.getLocation());
  // The host pass is for the user's code that no device pass sees.
  const LangOptions &Language = Function.getASTContext().getLangOpts();
  if (Language.CUDA && !Language.CUDAIsDevice)
    return !isUserCode(Loc, SM);
  if (Function.isTemplated())
    return isSelfContained(SM.getFilename(Loc));
  return !Function.hasAttr<CUDADeviceAttr>() &&
         !Function.hasAttr<CUDAGlobalAttr>() && !isUserCode(Loc, SM);
}

} // namespace tl_atomic::command

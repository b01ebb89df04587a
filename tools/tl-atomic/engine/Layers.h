//===- Layers.h - What all runs of Clang have in common ---------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_LAYERS_H
#define TL_ATOMIC_TOOL_ENGINE_LAYERS_H

#include "engine/Frontend.h"
#include "frontend/UnitContext.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace tl_atomic::command {

/// Where the binary of a layer seems to be.
std::string binaryPath(size_t Index);

/// \p Disk, with the headers and binaries of \p Layers.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withLayers(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
           ArrayRef<Layer> Layers);

/// The invocation that reads \p File after the first \p Loaded layers.
Expected<std::shared_ptr<clang::CompilerInvocation>>
invocationFor(const Compilation &Run, StringRef File, size_t Loaded);

bool isUserFile(clang::FileID ID, const clang::SourceManager &SM);

/// Whether \p Function can neither reach a device atomic nor instantiate one of
/// the user's templates, as a library's plain host function cannot.
bool isIrrelevantBody(const clang::Decl &Function);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_LAYERS_H

//===- NvccDialect.h - What all runs of Clang have in common ----*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_NVCCDIALECT_H
#define TL_ATOMIC_TOOL_ENGINE_NVCCDIALECT_H

#include "engine/Frontend.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <functional>

namespace tl_atomic::command {

constexpr StringRef PrecompiledPath = "/tl-atomic/prefix.pch";

/// \p Disk, with \p Prefix at PrefixPath and PrecompiledPath.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withPrefix(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
           const LoadedPrefix &Prefix);

bool isUserFile(clang::FileID ID, const clang::SourceManager &SM);

/// Whether \p Function can neither reach a device atomic nor instantiate one of
/// the user's templates, as a library's plain host function cannot.
bool isIrrelevantBody(const clang::Decl &Function);

/// Runs an action with an observer and, unless Clang builds the unit, with
/// __NVCC__ defined in the user's files. Users guard device code with that
/// macro, but libraries would take it for leave to use nvcc's built-ins.
class DialectAction : public clang::WrapperFrontendAction {
public:
  using ObserverFactory =
      std::function<std::unique_ptr<clang::PPCallbacks>(clang::Preprocessor &)>;

  DialectAction(std::unique_ptr<clang::FrontendAction> Action,
                const Unit &Source, ObserverFactory CreateObserver)
      : WrapperFrontendAction(std::move(Action)), Source(Source),
        CreateObserver(std::move(CreateObserver)) {}

protected:
  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override;

private:
  const Unit &Source;
  ObserverFactory CreateObserver;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_NVCCDIALECT_H

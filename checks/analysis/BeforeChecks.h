//===- BeforeChecks.h - Watches the AST as it is built ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_BEFORECHECKS_H
#define TL_ATOMIC_ANALYSIS_BEFORECHECKS_H

#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace tl_atomic {

/// A frontend plugin that runs a \p Consumer in every compilation. clang-tidy
/// itself shows its checks nothing but the finished AST.
template <class Consumer> class BeforeChecks : public clang::PluginASTAction {
public:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<Consumer>();
  }
  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_BEFORECHECKS_H

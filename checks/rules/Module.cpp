//===- Module.cpp - Registers the checks with clang-tidy ------------------===//

#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;

namespace {

class TlAtomicModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &) override {}
};

} // namespace

static const ClangTidyModuleRegistry::Add<TlAtomicModule>
    Registration("tl-atomic-module", "Checks for CUDA atomics.");

//===- Module.cpp - Registers the checks with clang-tidy ------------------===//

#include "clang-tidy/ClangTidyModule.h"
#include "rules/Catalogue.h"
#include "rules/Rules.h"

using namespace clang::tidy;
using namespace tl_atomic;

namespace {

class TlAtomicModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
#define RULE(Category, Class, Name, ...)                                       \
  Factories.registerCheckFactory("tl-atomic-" Name, make##Class##Check);
#include "rules/Rules.def"
  }
};

} // namespace

llvm::ArrayRef<CheckInfo> tl_atomic::allChecks() {
  static constexpr CheckInfo Checks[] = {
#define RULE(Category, Class, Name, Shown, Summary)                            \
  {"tl-atomic-" Name, #Category, Level::Shown, Summary},
#include "rules/Rules.def"
  };
  return Checks;
}

static const ClangTidyModuleRegistry::Add<TlAtomicModule>
    Registration("tl-atomic-module", "Checks for CUDA atomics.");

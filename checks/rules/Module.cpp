//===- Module.cpp - Registers the checks with clang-tidy ------------------===//

#include "clang-tidy/ClangTidyModule.h"
#include "rules/Rules.h"

using namespace clang::tidy;
using namespace tl_atomic;

namespace {

class TlAtomicModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheckFactory("tl-atomic-address-space",
                                   makeAddressSpaceCheck);
    Factories.registerCheckFactory("tl-atomic-cas-loop", makeCasLoopCheck);
    Factories.registerCheckFactory("tl-atomic-memory-order",
                                   makeMemoryOrderCheck);
    Factories.registerCheckFactory("tl-atomic-minmax-sign",
                                   makeMinmaxSignCheck);
    Factories.registerCheckFactory("tl-atomic-misaligned", makeMisalignedCheck);
    Factories.registerCheckFactory("tl-atomic-missing-cast",
                                   makeMissingCastCheck);
    Factories.registerCheckFactory("tl-atomic-polyfill", makePolyfillCheck);
    Factories.registerCheckFactory("tl-atomic-tma-dtype", makeTmaDtypeCheck);
    Factories.registerCheckFactory("tl-atomic-type-pun", makeTypePunCheck);
    Factories.registerCheckFactory("tl-atomic-unsupported-arch",
                                   makeUnsupportedArchCheck);
    Factories.registerCheckFactory("tl-atomic-unsupported-dtype",
                                   makeUnsupportedDtypeCheck);
  }
};

} // namespace

static const ClangTidyModuleRegistry::Add<TlAtomicModule>
    Registration("tl-atomic-module", "Checks for CUDA atomics.");

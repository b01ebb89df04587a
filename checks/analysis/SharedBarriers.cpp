//===- SharedBarriers.cpp - Accepts __shared__ cuda::barrier --------------===//
//
// libcu++'s barriers are declared __shared__ and then set up by a call. nvcc
// leaves their constructors out; Clang rejects the variable and resolves no
// call that mentions it, which would hide those calls from the checks.
//
//===----------------------------------------------------------------------===//

#include "analysis/BeforeChecks.h"
#include "analysis/Vocabulary.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace tl_atomic {
namespace {

class ConstructorEraser : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override { Actions = &S; }
  void HandleTagDeclDefinition(TagDecl *D) override {
    auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (!Class || Class->isDependentContext() || !Class->getLangOpts().CUDA ||
        !llvm::is_contained({"barrier", "pipeline_shared_state"},
                            simpleName(Class)) ||
        outermostNamespace(Class) != "cuda")
      return;
    for (CXXConstructorDecl *Constructor : Class->ctors())
      if (Constructor->isDefaultConstructor())
        Constructor->setTrivial(true);
    if (CXXDestructorDecl *Destructor = Actions->LookupDestructor(Class))
      Destructor->setTrivial(true);
  }

private:
  Sema *Actions = nullptr;
};

} // namespace

static const FrontendPluginRegistry::Add<BeforeChecks<ConstructorEraser>>
    Registration("tl-atomic-barriers", "Accepts __shared__ cuda::barrier.");

} // namespace tl_atomic

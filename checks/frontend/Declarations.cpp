//===- Declarations.cpp - Accepts the declarations that nvcc does ---------===//
//
// Sema has one hook between a declaration's attributes and its checks: the
// attributes of "#pragma clang attribute". So one is pushed for the whole unit.
//
//===----------------------------------------------------------------------===//

#include "frontend/Hooks.h"
#include "frontend/Library.h"
#include "frontend/Shared.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tl_atomic {

constexpr const char *AttributeName = "tl_atomic_declaration";

template <class Attribute> static void add(Decl *D) {
  if (!D->hasAttr<Attribute>())
    D->addAttr(Attribute::Create(D->getASTContext(), D->getLocation()));
}

template <class Attribute> static bool isWritten(const Decl *D) {
  return llvm::any_of(D->specific_attrs<Attribute>(),
                      [](const Attr *A) { return !A->isImplicit(); });
}

/// Clang loses a call to the wrong side in a function that is sure to be
/// emitted. In any other it keeps the call, and objects later.
static void deferErrors(FunctionDecl *Function) {
  Function->setImplicitlyInline();
}

void allowOnBothSides(FunctionDecl *Function) {
  for (FunctionDecl *Each : Function->redecls()) {
    add<CUDAHostAttr>(Each);
    add<CUDADeviceAttr>(Each);
    deferErrors(Each);
  }
}

namespace {
enum class Side : uint8_t { Unstated, Host, Device, Both, Kernel };
} // namespace

static Side sideOf(const FunctionDecl *Function) {
  if (Function->hasAttr<CUDAGlobalAttr>())
    return Side::Kernel;
  if (isWritten<CUDADeviceAttr>(Function))
    return isWritten<CUDAHostAttr>(Function) ? Side::Both : Side::Device;
  return isWritten<CUDAHostAttr>(Function) ? Side::Host : Side::Unstated;
}

/// The earlier declarations that differ from \p New in execution space at most.
static SmallVector<FunctionDecl *, 1> findEarlier(Sema &S, FunctionDecl *New,
                                                  bool &HasOwnSide) {
  SmallVector<FunctionDecl *, 1> Others, Own;
  const auto IsHost = [](Side Of) { return Of <= Side::Host; };
  const Side Stated = sideOf(New);
  for (NamedDecl *Each :
       New->getDeclContext()->getRedeclContext()->lookup(New->getDeclName())) {
    FunctionDecl *Old = Each->getAsFunction();
    if (!Old || Old->isImplicit() || Old->getNumParams() != New->getNumParams())
      continue;
    const bool IsSame =
        sideOf(Old) == Stated || (IsHost(sideOf(Old)) && IsHost(Stated));
    (IsSame ? Own : Others).push_back(Old);
  }
  const auto IsOverload = [&](FunctionDecl *Old) {
    return S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false,
                        /*ConsiderCudaAttrs=*/false);
  };
  llvm::erase_if(Others, IsOverload);
  HasOwnSide = !Others.empty() && !llvm::all_of(Own, IsOverload);
  return Others;
}

/// To nvcc these declare one function, which runs wherever either says. Clang
/// takes them for overloads, and forbids those beside a function for both.
static void joinSides(Sema &S, FunctionDecl *New) {
  bool HasOwnSide = false;
  const SmallVector<FunctionDecl *, 1> Earlier =
      findEarlier(S, New, HasOwnSide);
  // Clang has a function of the C library once for each side already.
  if (Earlier.size() == 2 && sideOf(New) == Side::Both &&
      New->isInExternCContext())
    return New->dropAttr<CUDADeviceAttr>();
  if (Earlier.size() != 1 || HasOwnSide)
    return;
  FunctionDecl *Old = Earlier.front();
  const Side Before = sideOf(Old), Now = sideOf(New);
  // Clang's headers, and libraries' branches for Clang, do overload by side.
  const SourceManager &SM = S.getSourceManager();
  const bool IsUsers = readsAsNvcc(S.getPreprocessor()) && !Old->isDefined() &&
                       isUserCode(Old->getLocation(), SM) &&
                       isUserCode(New->getLocation(), SM);
  if (Before != Side::Both && Now != Side::Both && !IsUsers)
    return;
  if (Before == Side::Kernel || Now == Side::Kernel) {
    if (Now == Side::Unstated)
      add<CUDAGlobalAttr>(New);
    return;
  }
  if (Before == Side::Device && Now == Side::Unstated)
    return add<CUDADeviceAttr>(New);
  allowOnBothSides(Old);
  allowOnBothSides(New);
}

/// nvcc lets a device function be declared plainly, and defined static.
static void joinLinkage(Sema &S, FunctionDecl *New) {
  if (isa<CXXMethodDecl>(New) || !New->isStatic() || sideOf(New) < Side::Device)
    return;
  for (NamedDecl *Each :
       New->getDeclContext()->getRedeclContext()->lookup(New->getDeclName()))
    if (FunctionDecl *Old = Each->getAsFunction();
        Old && !Old->getCanonicalDecl()->isStatic() &&
        !S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false))
      return New->setStorageClass(SC_None);
}

static bool isNotLiteral(QualType Type, const ASTContext &Context) {
  return !Type->isDependentType() && !Type->isUndeducedType() &&
         !Type->isIncompleteType() && !Type->isLiteralType(Context);
}

/// nvcc lets a template be constexpr even if no instantiation can be.
static void dropConstexpr(FunctionDecl *Function) {
  if (!Function->isTemplated() || !Function->isConstexprSpecified())
    return;
  ASTContext &Context = Function->getASTContext();
  for (FunctionDecl *Each : Function->redecls()) {
    Each->setConstexprKind(ConstexprSpecKind::Unspecified);
    if (sideOf(Each) != Side::Unstated)
      continue;
    Each->addAttr(CUDAHostAttr::CreateImplicit(Context));
    Each->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  }
}

static void adjust(Sema &S, FunctionDecl *Function) {
  if (isa<CXXDeductionGuideDecl>(Function))
    return Function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  const UnitContext *Unit = UnitContext::find(S.getPreprocessor());
  if (Unit &&
      Unit->Repairs.allowsOnBothSides(Function->getLocation(), Unit->PP))
    allowOnBothSides(Function);
  // It is not yet known as such, and declares no namesake that is no template.
  const bool IsSpecialization = !isa<CXXMethodDecl>(Function) &&
                                Function->getNumTemplateParameterLists() > 0;
  if (Function->getDeclName() && !Function->isLocalExternDecl() &&
      !IsSpecialization && Function->getFriendObjectKind() == Decl::FOK_None) {
    joinSides(S, Function);
    joinLinkage(S, Function);
  }
  // A shared variable of its class is taken for a static one of the host's.
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
      Constructor && Constructor->isDefaultConstructor() &&
      sideOf(Function) == Side::Device)
    Function->addAttr(CUDAHostAttr::CreateImplicit(S.getASTContext()));
  if (sideOf(Function) == Side::Both)
    deferErrors(Function);
}

static void adjust(Sema &S, VarDecl *Variable) {
  auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (!Function || isa<ParmVarDecl>(Variable))
    return;
  ASTContext &Context = S.getASTContext();
  const QualType Type = Context.getBaseElementType(Variable->getType());
  if (Function->isConstexprSpecified() && Function->isTemplated() &&
      !Type->isDependentType() && !Type->isUndeducedType() &&
      S.isCompleteType(Variable->getLocation(), Type) &&
      isNotLiteral(Type, Context))
    dropConstexpr(Function);

  // nvcc leaves out the constructor of a shared variable; Clang rejects it.
  if (Variable->hasAttr<CUDASharedAttr>() && !Variable->hasExternalStorage() &&
      (Type->isDependentType() || Type->isRecordType())) {
    Variable->dropAttr<CUDASharedAttr>();
    Variable->setStorageClass(SC_Static);
    Variable->addAttr(
        AnnotateAttr::CreateImplicit(Context, SharedAnnotation, nullptr, 0));
  }
}

namespace {

struct DeclarationHook : ParsedAttrInfo {
  DeclarationHook() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, AttributeName}};
    Spellings = Names;
  }
  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &) const override {
    if (auto *Function = dyn_cast<FunctionDecl>(D))
      adjust(S, Function);
    else if (auto *Variable = dyn_cast<VarDecl>(D))
      adjust(S, Variable);
    return AttributeApplied;
  }
};

struct AttributeStorage {
  AttributeFactory Factory;
  AttributePool Pool{Factory};
};

} // namespace

static const ParsedAttrInfoRegistry::Add<DeclarationHook>
    HookEntry("tl-atomic-declaration", "Accepts nvcc's declarations.");

std::shared_ptr<void> watchDeclarations(Sema &S) {
  auto Storage = std::make_shared<AttributeStorage>();
  ParsedAttr *Hook = Storage->Pool.create(
      &S.getASTContext().Idents.get(AttributeName), SourceRange(),
      AttributeScopeInfo(), nullptr, 0, ParsedAttr::Form::GNU());
  // A namespace of its own keeps a user's pop from taking it.
  S.PragmaAttributeStack.push_back(
      {SourceLocation(),
       Hook->getAttrName(),
       {{SourceLocation(),
         Hook,
         {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable},
         /*IsUsed=*/true}}});
  return Storage;
}

} // namespace tl_atomic

//===- Vocabulary.cpp - Recognises types and functions --------------------===//

#include "analysis/Vocabulary.h"
#include "frontend/Library.h"
#include "frontend/UserDecls.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tl_atomic {

Vocabulary::Vocabulary(ASTContext &Context, Target Pass, ExtraNames Extra)
    : Context(Context), Pass(Pass), Extra(std::move(Extra)),
      UserDecls(tl_atomic::userDecls(Context)) {}

StringRef simpleName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : StringRef();
}

StringRef outermostNamespace(const Decl *D) {
  StringRef Name;
  for (const DeclContext *DC = D->getDeclContext(); DC; DC = DC->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(DC))
      Name = Namespace->getName();
  return Name;
}

static bool isGlobal(const Decl *D) {
  return D->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

/// The entry of an option that names \p D, with or without its namespaces.
template <class T>
static std::optional<T> configured(const llvm::StringMap<T> &Names,
                                   const NamedDecl *D) {
  if (Names.empty())
    return std::nullopt;
  auto Found = Names.find(D->getQualifiedNameAsString());
  if (Found == Names.end())
    Found = Names.find(simpleName(D));
  return Found == Names.end() ? std::nullopt : std::optional(Found->second);
}

/// What a specialisation of the runtime's native_type says that \p Class holds.
static QualType nativeType(const CXXRecordDecl *Class) {
  ASTContext &Context = Class->getASTContext();
  const auto Find = [&](const DeclContext *In,
                        StringRef Name) -> const NamedDecl * {
    const auto Found = In->lookup(&Context.Idents.get(Name));
    return Found.empty() ? nullptr : Found.front();
  };
  const auto *Runtime = dyn_cast_or_null<NamespaceDecl>(
      Find(Context.getTranslationUnitDecl(), "tl_atomic"));
  const auto *Trait =
      Runtime
          ? dyn_cast_or_null<ClassTemplateDecl>(Find(Runtime, "native_type"))
          : nullptr;
  if (!Trait)
    return {};
  for (const ClassTemplateSpecializationDecl *Instance :
       Trait->specializations()) {
    const TemplateArgument &Wrapper = Instance->getTemplateArgs()[0];
    if (Instance->isExplicitSpecialization() &&
        Wrapper.getKind() == TemplateArgument::Type &&
        declaresSameEntity(Wrapper.getAsType()->getAsCXXRecordDecl(), Class))
      if (const auto *Native =
              dyn_cast_or_null<TypedefNameDecl>(Find(Instance, "type")))
        return Native->getUnderlyingType();
  }
  return {};
}

Element Vocabulary::classify(const CXXRecordDecl *Class) const {
  Element Known = elementOfClass(Class->getQualifiedNameAsString());
  // uint1 is laid out as unsigned, but no overload takes it for one.
  if (Known.isKnown() && Known.Lanes == 1 && Class->getName().ends_with("1"))
    Known.Spelled = Spelling::Configured;
  if (Known.isKnown())
    return Known;
  if (const Element Native = element(nativeType(Class)); Native.isKnown())
    return {Native.Kind, Native.Lanes, Spelling::Wrapper};
  if (const std::optional<Scalar> Kind = configured(Extra.Types, Class))
    return {*Kind, 1, Spelling::Configured};

  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || simpleName(Class) != "complex" ||
      Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return {element(Instance->getTemplateArgs()[0].getAsType()).Kind, 2,
          Spelling::Complex};
}

static Scalar integerKind(uint64_t Bits, bool IsSigned) {
  switch (Bits) {
  case 8:
    return IsSigned ? Scalar::S8 : Scalar::U8;
  case 16:
    return IsSigned ? Scalar::S16 : Scalar::U16;
  case 32:
    return IsSigned ? Scalar::S32 : Scalar::U32;
  case 64:
    return IsSigned ? Scalar::S64 : Scalar::U64;
  case 128:
    return Scalar::Int128;
  default:
    return Scalar::Unknown;
  }
}

Element Vocabulary::element(QualType Type) const {
  if (Type.isNull() || Type->isDependentType())
    return {};
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl()) {
    if (const auto Found = Classes.find(Class); Found != Classes.end())
      return Found->second;
    // A class that is said to hold itself is then just unknown.
    Classes[Class] = {};
    const Element Result = Class->getIdentifier() ? classify(Class) : Element();
    return Classes[Class] = Result;
  }
  if (const EnumDecl *Enum = Type->getAsEnumDecl())
    return {element(Enum->getIntegerType()).Kind, 1, Spelling::Enum};

  const auto *Builtin = Type->getAs<BuiltinType>();
  if (!Builtin)
    return {};
  switch (Builtin->getKind()) {
  case BuiltinType::Bool:
    return {Scalar::Bool};
  case BuiltinType::Float:
    return {Scalar::F32};
  case BuiltinType::Double:
    return {Scalar::F64};
  default:
    break;
  }
  if (!Builtin->isInteger())
    return {};
  const bool IsLong = Builtin->getKind() == BuiltinType::Long ||
                      Builtin->getKind() == BuiltinType::ULong;
  return {integerKind(Context.getTypeSize(Type), Builtin->isSignedInteger()), 1,
          IsLong ? Spelling::Long : Spelling::Native};
}

Element Vocabulary::payload(QualType Type) const {
  if (Type.isNull())
    return {};
  return element(QualType(Type->getPointeeOrArrayElementType(), 0));
}

uint64_t Vocabulary::sizeOf(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() || Type->isIncompleteType() ||
      !Type->isObjectType() || Type->isUndeducedType() ||
      Type->isPlaceholderType() || !Type->isConstantSizeType())
    return 0;
  const RecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (Record && Record->isInvalidDecl())
    return 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

bool Vocabulary::isWide(QualType Type) const {
  return sizeOf(Type) == 16 && Type.isTriviallyCopyableType(Context) &&
         Context.getTypeAlignInChars(Type).getQuantity() >= 16;
}

Since Vocabulary::nvSupport(const Api &Shape, QualType Cell) const {
  if (Shape.Passes == Form::Generic)
    return nvAtomicSupport(Shape, {integerKind(sizeOf(Cell) * 8, false)});
  if (Cell.hasQualifiers() || Cell->isScopedEnumeralType())
    return std::nullopt;
  if (Cell->isPointerType() && !isTransfer(Shape.Op))
    return nvAtomicSupport(Shape, {Scalar::U64});
  const Element Type = element(Cell);
  // CUDA 13.5 has 128-bit arithmetic on these targets, and 13.0 has not.
  if (Type.Kind == Scalar::Int128 && !Pass.lacks(100) && !isTransfer(Shape.Op))
    return AnyArch;
  return Cell->isRecordType() ? std::nullopt : nvAtomicSupport(Shape, Type);
}

Since Vocabulary::support(const FunctionDecl *Callee, const Api &Shape,
                          QualType Cell) const {
  if (Shape.From == Family::NvAtomic)
    return nvSupport(Shape, Cell);
  // A library gives Clang its own version of a missing built-in by enable_if.
  if (Shape.From != Family::Builtin || Callee->hasAttr<EnableIfAttr>())
    return AnyArch;
  const Since Available = builtinSupport(Shape, element(Cell));
  return Available ? Available : wideBuiltinSupport(Shape.Op);
}

bool Vocabulary::isUserCode(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  const SourceManager &SM = Context.getSourceManager();
  const auto [Entry, IsNew] =
      UserFiles.try_emplace(SM.getFileID(SM.getExpansionLoc(Loc)));
  if (IsNew)
    Entry->second = tl_atomic::isUserCode(Loc, SM);
  return Entry->second;
}

bool Vocabulary::isUserCode(const FunctionDecl *Function) const {
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  if (const FunctionDecl *Definition = Function->getDefinition())
    Function = Definition;
  // Clang declares each of its own functions at the first use.
  if (Function->isImplicit() && Function->getBuiltinID())
    return false;
  // A copy of the runtime may lie anywhere in a project.
  return isUserCode(Function->getLocation()) &&
         outermostNamespace(Function) != "tl_atomic";
}

std::optional<Api> Vocabulary::api(const NamedDecl *D) const {
  D = D->getUnderlyingDecl();
  const FunctionDecl *Function = D->getAsFunction();
  if (!Function)
    return std::nullopt;
  const StringRef Namespace = outermostNamespace(D);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function)) {
    if (Namespace != "cuda" ||
        !simpleName(Method->getParent()).contains("atomic"))
      return std::nullopt;
    return findAtomicMember(Method->getNameAsString());
  }
  if (const std::optional<Operation> Op = configured(Extra.Functions, D))
    return Api{Family::Configured, *Op};
  if (Namespace == "tl_atomic")
    return findRuntimeFunction(simpleName(D));

  const std::optional<Api> Shape = findFunction(simpleName(D));
  if (!Shape || !Function->hasAttr<CUDADeviceAttr>() ||
      !(Shape->IsBulk ? Namespace == "tl" : isGlobal(D)) ||
      isUserCode(Function))
    return std::nullopt;
  return Shape;
}

std::optional<Api> Vocabulary::primitive(const FunctionDecl *Function) const {
  const std::optional<Api> Shape = api(Function);
  // A function that makes the values is the user's code, and is followed.
  if (Shape && Shape->From == Family::Runtime && Function->getNumParams() > 1 &&
      simpleName(Function->getParamDecl(1)) == "make")
    return std::nullopt;
  if (!Shape || Shape->From == Family::AtomicRef ||
      Shape->From == Family::Runtime || Shape->From == Family::NvAtomic)
    return Shape;
  if (Shape->From != Family::Builtin || Function->getNumParams() == 0)
    return std::nullopt;
  // PyTorch and TileLang add overloads of their own to the built-ins' names.
  const QualType Cell = Function->getParamDecl(0)->getType()->getPointeeType();
  if (builtinSupport(*Shape, element(Cell)) ||
      (wideBuiltinSupport(Shape->Op) && isWide(Cell)))
    return Shape;
  return std::nullopt;
}

std::optional<AtomicClass> atomicClass(QualType Type) {
  const CXXRecordDecl *Record =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (!Record || outermostNamespace(Record) != "cuda")
    return std::nullopt;
  const StringRef Name = simpleName(Record);
  if (Name == "atomic_flag")
    return AtomicClass{Record->getASTContext().BoolTy};
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  if (!Class)
    return std::nullopt;
  const TemplateArgumentList &Args = Class->getTemplateArgs();
  if ((Name != "atomic_ref" && Name != "atomic") ||
      Args[0].getKind() != TemplateArgument::Type)
    return std::nullopt;

  AtomicClass Result{Args[0].getAsType(), Scope::System, Name == "atomic_ref"};
  if (Args.size() < 2 || Args[1].getKind() != TemplateArgument::Integral)
    return Result;
  if (const EnumDecl *Scopes = Args[1].getIntegralType()->getAsEnumDecl())
    for (const EnumConstantDecl *Constant : Scopes->enumerators())
      for (const Scope S : {Scope::Device, Scope::Block, Scope::Thread})
        if (Constant->getName().ends_with(name(S)) &&
            llvm::APSInt::isSameValue(Constant->getInitVal(),
                                      Args[1].getAsIntegral()))
          Result.Visibility = S;
  return Result;
}

bool isOrderType(QualType Type) {
  const EnumDecl *Enum = Type.getNonReferenceType()->getAsEnumDecl();
  return Enum &&
         llvm::is_contained({"cuda", "std"}, outermostNamespace(Enum)) &&
         simpleName(Enum) == "memory_order";
}

NvControls nvControls(const CallExpr *Call, const Api &Shape) {
  // They come last, and the scope has a default.
  const auto FromEnd = [&](unsigned Back) -> const Expr * {
    return Call->getNumArgs() > Back ? Call->getArg(Call->getNumArgs() - Back)
                                     : nullptr;
  };
  if (Shape.Op == Operation::CompareSwap)
    return {FromEnd(3), FromEnd(2), FromEnd(1)};
  return {FromEnd(2), nullptr, FromEnd(1)};
}

std::optional<uint64_t> constantOf(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().getLimitedValue();
}

bool mapsToRemote(const FunctionDecl *Function) {
  return llvm::is_contained({"__cluster_map_shared_rank", "__nvvm_mapa"},
                            simpleName(Function));
}

std::optional<Api> compatibleBuiltin(const FunctionDecl *Function) {
  if (simpleName(dyn_cast<NamespaceDecl>(Function->getDeclContext())) !=
          "compat" ||
      outermostNamespace(Function) != "tl_atomic")
    return std::nullopt;
  return findFunction(simpleName(Function));
}

bool isBitCast(const FunctionDecl *Function) {
  const StringRef Name = simpleName(Function);
  return Name == "bit_cast" ||
         (Name.starts_with("__") && Name.contains("_as_"));
}

bool isFence(const FunctionDecl *Function) {
  const StringRef Name = simpleName(Function);
  return Name.starts_with("__threadfence") ||
         Name.starts_with("__nvvm_membar") ||
         Name.ends_with("atomic_thread_fence");
}

bool encodesTensorMap(const CallExpr *Call) {
  if (Call->getNumArgs() < 12)
    return false;
  const EnumDecl *Type = Call->getArg(1)->getType()->getAsEnumDecl();
  return simpleName(Type).starts_with("CUtensorMapDataType");
}

std::optional<unsigned> missingPtxArch(const FunctionDecl *Function) {
  StringRef Name = simpleName(Function);
  static constexpr llvm::StringLiteral Kinds[] = {
      "red_",      "cp_reduce_",       "multimem_", "fence_",
      "mbarrier_", "barrier_cluster_", "st_async_", "cp_async_mbarrier_"};
  if (!Name.consume_front("__cuda_ptx_") ||
      llvm::none_of(Kinds,
                    [&](StringRef Kind) { return Name.starts_with(Kind); }))
    return std::nullopt;
  Name = Name.split("_before_SM_").second;
  unsigned Number = 0;
  if (Name.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

bool isKernel(const FunctionDecl *Function) {
  return Function->hasAttr<CUDAGlobalAttr>();
}

bool isHostOnly(const FunctionDecl *Function) {
  return !Function->hasAttr<CUDADeviceAttr>() && !isKernel(Function);
}

} // namespace tl_atomic

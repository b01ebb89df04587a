//===- FailureCause.cpp - Why an atomic call does not compile -------------===//

#include "analysis/calls/FailureCause.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

static QualType firstParameter(const NamedDecl *D) {
  const FunctionDecl *Function = D->getUnderlyingDecl()->getAsFunction();
  return Function && Function->getNumParams() > 0
             ? Function->getParamDecl(0)->getType()
             : QualType();
}

bool hidesBuiltins(const CallSite &Site, const Vocabulary &Words) {
  const std::optional<Api> Shape = findFunction(Site.Name);
  const std::optional<CallParts> Parts =
      Site.Node ? callParts(Site.Node) : std::nullopt;
  if (!Shape || Shape->From != Family::Builtin || !Parts ||
      Site.Candidates.empty() || Parts->Callee->getBeginLoc() != Site.Loc)
    return false;
  return llvm::all_of(Site.Candidates, [&](const NamedDecl *Candidate) {
    const QualType First = firstParameter(Candidate);
    return !First.isNull() && First->isPointerType() && !Words.api(Candidate) &&
           !Candidate->getDeclContext()
                ->getRedeclContext()
                ->isTranslationUnit();
  });
}

/// Whether \p Site is an atomic call as far as its shape goes.
static bool isWellFormed(const CallSite &Site) {
  if (!Site.Shape || Site.Destination.isNull() ||
      Site.Destination->isDependentType() || Site.Destination->isVoidType() ||
      llvm::any_of(Site.Args,
                   [](const Expr *E) { return E->containsErrors(); }))
    return false;
  const Api &Shape = *Site.Shape;
  if (Shape.From != Family::AtomicRef && isHostOnly(Site.Function))
    return false;
  if (Site.Destination.isConstQualified() && Shape.Op != Operation::Load)
    return false;
  const size_t Least = 1 + Shape.operands();
  return Site.Args.empty() || !Site.RightParen.isValid() ||
         (Site.Args.size() >= Least &&
          Site.Args.size() <= Least + (Shape.takesOrder() ? 2 : 0));
}

/// Whether some overload takes the destination, whatever it makes of the value.
static bool takesDestination(const CallSite &Site, const Vocabulary &Words) {
  return llvm::any_of(Site.Candidates, [&](const NamedDecl *Candidate) {
    const QualType First = firstParameter(Candidate);
    if (First.isNull() || First->getPointeeType().isNull())
      return false;
    if (First->isDependentType())
      return Site.Shape->From != Family::Builtin &&
             isa<TemplateTypeParmType>(
                 First->getPointeeType().getCanonicalType());
    return Words.context().hasSameUnqualifiedType(First->getPointeeType(),
                                                  Site.Destination);
  });
}

static std::optional<Diagnosis>
blameOperand(const CallSite &Site, bool IsAmbiguous, const Vocabulary &Words) {
  if (Site.Operand.isNull() || Site.Destination.isVolatileQualified() ||
      Words.context().hasSameUnqualifiedType(Site.Operand, Site.Destination))
    return std::nullopt;
  if (IsAmbiguous)
    return Diagnosis{Failure::Ambiguity, AnyArch};
  const Element Given = Site.Shape->Lanes > 1 ? Words.payload(Site.Operand)
                                              : Words.element(Site.Operand);
  if (!Given.isKnown())
    return std::nullopt;
  return Diagnosis{Failure::Operand, AnyArch};
}

std::optional<Diagnosis> diagnoseCall(const CallSite &Site, bool IsAmbiguous,
                                      const Target &Pass,
                                      const Vocabulary &Words) {
  if (!isWellFormed(Site) || Site.Shape->IsBulk)
    return std::nullopt;
  const Api &Shape = *Site.Shape;
  // These are declared for every type, so what fails is the value.
  if (Shape.From == Family::NvAtomic)
    return Shape.takesOrder() && !Site.IsByReference
               ? blameOperand(Site, IsAmbiguous, Words)
               : std::nullopt;
  if (Shape.From == Family::AtomicRef)
    return Site.Candidates.empty() ? Diagnosis()
                                   : blameOperand(Site, IsAmbiguous, Words);
  if (Site.IsByReference &&
      llvm::none_of(Site.Candidates, [](const NamedDecl *D) {
        return !firstParameter(D).isNull() &&
               firstParameter(D)->isLValueReferenceType();
      }))
    return std::nullopt;

  const Element Cell = Words.element(Site.Destination);
  const bool IsTaken = takesDestination(Site, Words);
  if (Shape.From != Family::Builtin)
    return IsTaken ? blameOperand(Site, IsAmbiguous, Words) : Diagnosis();

  Since Available = builtinSupport(Shape, Cell);
  if (!Available && Words.isWide(Site.Destination))
    Available = wideBuiltinSupport(Shape.Op);
  const bool IsHidden = hidesBuiltins(Site, Words);
  if (!IsTaken && !Available)
    return IsHidden && !Cell.isKnown() ? std::nullopt
                                       : std::optional(Diagnosis());
  if (!IsTaken && Pass.lacks(*Available))
    return Diagnosis{Failure::Target, Available};
  if (!IsTaken && IsHidden)
    return Diagnosis{Failure::Hiding, Available};
  return blameOperand(Site, IsAmbiguous, Words);
}

std::optional<Diagnosis> diagnoseCallee(const CallSite &Site,
                                        std::optional<Diagnosis> Inner,
                                        const Target &Pass,
                                        const Vocabulary &Words) {
  if (Site.Shape->IsBulk)
    return Pass.lacks(BulkArch)
               ? std::optional(Diagnosis{Failure::Target, BulkArch})
               : std::nullopt;
  if (!isWellFormed(Site))
    return std::nullopt;
  if (Inner && Inner->Why != Failure::Hiding)
    return Inner;

  const Api &Shape = *Site.Shape;
  const Element Cell = Words.element(Site.Destination);
  const Element Given = Words.payload(Site.Operand);
  if (Shape.operands() > 0 && !Given.isKnown() && Cell.isKnown())
    return std::nullopt;
  if (Shape.From == Family::Runtime)
    return runtimeSupports(Shape.Op, Cell) ? blameOperand(Site, false, Words)
                                           : Diagnosis();
  // With a destination that the hardware adds to, suspect the value.
  const bool IsCommon = Cell.Spelled != Spelling::Long &&
                        !isBitwise(Shape.Op) &&
                        Shape.From != Family::AtomicRef &&
                        (Shape.Lanes == 1 || Cell.isFloating()) &&
                        builtinSupport(Api(), {Cell.Kind});
  if (IsCommon && Given.Kind != Cell.Kind &&
      ((Given.isFloating() && Given.laneBits() <= 16) || Cell.laneBits() == 16))
    return blameOperand(Site, false, Words);
  return Diagnosis();
}

/// The operation that a tag such as cuda::ptx::op_add stands for.
static std::optional<Operation> taggedOperation(QualType Type) {
  const auto *Tag = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Tag)
    return std::nullopt;
  for (const TemplateArgument &Argument : Tag->getTemplateArgs().asArray()) {
    const EnumDecl *Enum = Argument.getKind() == TemplateArgument::Integral
                               ? Argument.getIntegralType()->getAsEnumDecl()
                               : nullptr;
    if (simpleName(Enum) != "dot_op")
      continue;
    for (const EnumConstantDecl *Constant : Enum->enumerators())
      if (llvm::APSInt::isSameValue(Constant->getInitVal(),
                                    Argument.getAsIntegral()))
        return Constant->getName() == "exch" ? Operation::Exchange
               : Constant->getName() == "cas"
                   ? Operation::CompareSwap
                   : parseOperation(Constant->getName().split('_').first);
  }
  return std::nullopt;
}

/// Whether \p Function takes the operation, the state spaces and the
/// destination of \p Site, of which the last is the argument \p Index.
static bool reduces(const FunctionDecl *Function, const CallSite &Site,
                    unsigned Index, QualType Destination,
                    const Vocabulary &Words) {
  const ASTContext &Context = Words.context();
  if (Function->getNumParams() <= Index)
    return false;
  const auto Parameter = [&](unsigned At) {
    return Function->getParamDecl(At)->getType();
  };
  const bool IsBulk = Site.Name == "cp_reduce_async_bulk";
  for (unsigned I = IsBulk ? 0 : Index - 1; I < Index; ++I)
    if (!Context.hasSameUnqualifiedType(Parameter(I), Site.Args[I]->getType()))
      return false;
  const QualType Cell = Parameter(Index)->getPointeeType();
  if (Cell.isNull() || !Cell->isDependentType())
    return !Cell.isNull() && Context.hasSameUnqualifiedType(Cell, Destination);
  // The bitwise forms take any type of a size. Those that signal a barrier
  // write to shared memory, and have 32 bits only.
  const bool Signals = Site.Name == "red_async" ||
                       (IsBulk && Function->getNumParams() > Index + 3);
  const uint64_t Size = Words.sizeOf(Destination);
  return Size == 4 || (Size == 8 && !Signals);
}

std::optional<MissingReduction> diagnosePtxFunction(const CallSite &Site,
                                                    const Vocabulary &Words) {
  const bool IsBulk = Site.Name == "cp_reduce_async_bulk";
  SmallVector<const FunctionDecl *> Overloads;
  if (Site.Callee)
    Overloads.push_back(Site.Callee->getPrimaryTemplate()
                            ? Site.Callee->getPrimaryTemplate()->getAsFunction()
                            : Site.Callee);
  for (const NamedDecl *D : Site.Candidates)
    if (const FunctionDecl *Function = D->getUnderlyingDecl()->getAsFunction())
      Overloads.push_back(Function);
  if ((!IsBulk &&
       !llvm::is_contained({"red_async", "multimem_red", "multimem_ld_reduce"},
                           Site.Name)) ||
      Overloads.empty() || outermostNamespace(Overloads.front()) != "cuda" ||
      llvm::any_of(Site.Args,
                   [](const Expr *E) { return E->isTypeDependent(); }))
    return std::nullopt;

  // The destination follows the operation.
  for (unsigned Index = 1; Index < Site.Args.size(); ++Index) {
    const std::optional<Operation> Op =
        taggedOperation(Site.Args[Index - 1]->getType());
    if (!Op)
      continue;
    const QualType Given = Site.Args[Index]->getType();
    const QualType Destination = Given->isArrayType()
                                     ? Words.context().getBaseElementType(Given)
                                     : Given->getPointeeType();
    if (!Words.sizeOf(Destination) ||
        llvm::any_of(Overloads, [&](const FunctionDecl *Function) {
          return reduces(Function, Site, Index, Destination, Words);
        }))
      return std::nullopt;
    return MissingReduction{IsBulk ? Opcode::Bulk : Opcode::Red, *Op,
                            Destination};
  }
  return std::nullopt;
}

} // namespace tl_atomic

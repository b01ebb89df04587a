//===- FailureCause.cpp - Why an atomic call does not compile -------------===//

#include "analysis/FailureCause.h"
#include "clang/AST/ASTContext.h"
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
                                      const PassTarget &Pass,
                                      const Vocabulary &Words) {
  if (!isWellFormed(Site) || Site.Shape->IsBulk)
    return std::nullopt;
  const Api &Shape = *Site.Shape;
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
                                        const PassTarget &Pass,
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

} // namespace tl_atomic

//===- Repairs.cpp - Fixes that leave the callee as it is -----------------===//

#include "fixes/Repairs.h"
#include "fixes/Editor.h"
#include "fixes/Rewrite.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tl_atomic {

static bool isZero(const Expr *E, const ASTContext &Context) {
  llvm::APFloat Number(0.0);
  return !E->isValueDependent() && E->EvaluateAsFloat(Number, Context) &&
         Number.isZero();
}

/// Whether a template gave \p E its type, so other instantiations may differ.
static bool isGeneric(const Expr *E) {
  return E->getType()->getAs<SubstTemplateTypeParmType>();
}

static std::optional<Fix> about(const Stmt *Subject, std::optional<Fix> Made) {
  if (Made)
    Made->Subject = Subject;
  return Made;
}

std::optional<Fix> testSignBit(const Expr *Comparison, const UnitFacts &Facts) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Comparison);
  if (!Binary || !Binary->isRelationalOp())
    return std::nullopt;
  const bool IsReversed = isZero(Binary->getLHS(), Facts.context());
  const Expr *Subject =
      asWritten(IsReversed ? Binary->getRHS() : Binary->getLHS());
  if (!Subject->getType()->isRealFloatingType() || isGeneric(Subject) ||
      !(IsReversed || isZero(Binary->getRHS(), Facts.context())))
    return std::nullopt;
  const bool AsksPositive =
      llvm::is_contained({BO_GT, BO_GE}, Binary->getOpcode()) != IsReversed;
  Editor Edit(Facts.words(), Binary->getOperatorLoc());
  Edit.replace(Binary->getSourceRange(),
               (AsksPositive ? "!signbit(" : "signbit(") +
                   Edit.text(Subject->IgnoreParens()->getSourceRange()) + ")");
  return about(Binary, Edit.finish(/*IsSafe=*/false, "test the sign bit"));
}

std::optional<Fix> compareBits(const Expr *Comparison, const UnitFacts &Facts) {
  const auto *Binary = dyn_cast<BinaryOperator>(Comparison);
  if (!Binary)
    return std::nullopt;
  const Element Type = Facts.words().element(Binary->getLHS()->getType());
  Editor Edit(Facts.words(), Binary->getOperatorLoc());
  for (const Expr *Side : {Binary->getLHS(), Binary->getRHS()}) {
    Side = asWritten(Side);
    if (isGeneric(Side) ||
        !Facts.words().element(Side->getType()).sameLayout(Type))
      return std::nullopt;
    Edit.wrap(Side->getSourceRange(),
              Type.Kind == Scalar::F32 ? "__float_as_int("
                                       : "__double_as_longlong(",
              ")");
  }
  return about(Binary, Edit.finish(/*IsSafe=*/true, "compare the bits"));
}

/// The sizes of what the parameters of \p Function point to.
static SmallVector<uint64_t> cellSizes(const FunctionDecl *Function,
                                       const Vocabulary &Words) {
  SmallVector<uint64_t> Sizes;
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (const QualType Cell = Parameter->getType()->getPointeeType();
        !Cell.isNull())
      Sizes.push_back(Words.sizeOf(Cell));
  return Sizes;
}

std::optional<Fix> maskLane(const LaneFacts &Lane, UnitFacts &Facts) {
  if (!Lane.Inserted || Lane.Spills == LaneFacts::WholeWord)
    return std::nullopt;
  const Expr *Unshifted = asWritten(Lane.Inserted)->IgnoreParens();
  const auto *Shift = dyn_cast<BinaryOperator>(Unshifted);
  if (Shift && Shift->getOpcode() == BO_Shl)
    Unshifted = Shift->getLHS();
  else if (Lane.WidthBeforeShift)
    return std::nullopt;
  const bool IsCompound =
      isa<BinaryOperator, ConditionalOperator>(asWritten(Unshifted));
  Editor Edit(Facts.words(), Lane.Inserted->getExprLoc());
  Edit.wrap(Unshifted->getSourceRange(), IsCompound ? "((" : "(",
            (IsCompound ? ") & 0x" : " & 0x") +
                std::string(Lane.Spills / 4, 'f') + "u)");
  // The width is this instantiation's, and a template may have others.
  const Expr *Subject = asWritten(Lane.Inserted)->IgnoreParens();
  std::optional<Fix> Made = about(
      Subject, Edit.finish(/*IsSafe=*/false, "cut the lane to its width"));
  // A lane of the same width that happens to fit loses nothing by it.
  if (Made)
    for (const Spellings::Twin &Each : Facts.spellings().twins(Subject))
      if (llvm::is_contained(cellSizes(Each.Function, Facts.words()),
                             Lane.Spills / 8U))
        Made->AlsoSuits.push_back(Each.Node);
  return Made;
}

std::optional<Fix> legaliseOrder(const CallSite &Site, const UnitFacts &Facts) {
  const Expr *Given = Site.orderArgument();
  if (!Given ||
      !llvm::is_contained({Operation::Load, Operation::Store}, Site.Shape->Op))
    return std::nullopt;
  const Expr *Constant = Given->IgnoreParenCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Constant);
  const Order Legal =
      Site.Shape->Op == Operation::Load ? Order::Acquire : Order::Release;
  Editor Edit(Facts.words(), Site.Loc);
  if (isa<IntegerLiteral>(Constant))
    Edit.replace(Constant->getSourceRange(),
                 std::to_string(llvm::to_underlying(Legal)));
  else if (Name && !Facts.words().isUserCode(Name->getDecl()->getLocation()))
    Edit.replace(
        Constant->getSourceRange(),
        Site.Shape->From == Family::NvAtomic
            ? "__NV_ATOMIC_" + name(Legal).upper()
            : (cudaPrefix(Site.Function) + "memory_order_" + name(Legal))
                  .str());
  return about(Site.Node,
               Edit.finish(/*IsSafe=*/false, ("use " + name(Legal)).str()));
}

std::optional<Fix> flipSignedness(const AtomicCall &Call,
                                  const UnitFacts &Facts) {
  const auto *Asm = dyn_cast_or_null<GCCAsmStmt>(Call.Site->Node);
  if (!Asm || Call.Site->Function->isTemplateInstantiation())
    return std::nullopt;
  const SourceRange Range = Asm->getAsmStringExpr()->getSourceRange();
  Editor Edit(Facts.words(), Range.getBegin());
  std::string Text = Edit.text(Range);
  const std::string &Mnemonic = Call.Core->Name;
  const bool IsSigned = Call.Core->Type.isSignedInteger();
  const size_t Start = Text.find(Mnemonic);
  const size_t Type = Mnemonic.rfind((IsSigned ? ".s" : ".u") +
                                     std::to_string(Call.Core->Type.bits()));
  if (Start == std::string::npos || Type == std::string::npos)
    return std::nullopt;
  Text[Start + Type + 1] = IsSigned ? 'u' : 's';
  Edit.replace(Range, Text);
  return about(
      Asm, Edit.finish(/*IsSafe=*/false, "compare as the object's own type"));
}

} // namespace tl_atomic

//===- Builtins.cpp - Fixes that need no header ---------------------------===//

#include "fixes/Builtins.h"
#include "fixes/Editor.h"
#include "fixes/Peel.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

StringRef equivalentType(const Api &Shape, Element Cell) {
  if (Shape.From != Family::Builtin || !Cell.isInteger() || Cell.Lanes > 1 ||
      Cell.bits() != 64 ||
      !builtinSupport(Shape, Element{Scalar::U64}).has_value())
    return "";
  return isMinMax(Shape.Op) && Cell.isSignedInteger() ? "long long"
                                                      : "unsigned long long";
}

/// Whether \p Type has a name by which it is 64 bits wide on Windows too.
static bool hasFixedWidth(QualType Type) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (llvm::is_contained({"int64_t", "uint64_t", "size_t", "ptrdiff_t",
                            "intptr_t", "uintptr_t"},
                           Alias->getDecl()->getName()))
      return true;
  return !Type->isSpecificBuiltinType(BuiltinType::Long) &&
         !Type->isSpecificBuiltinType(BuiltinType::ULong);
}

std::optional<Fix> rewriteToBuiltin(const CallSite &Site, Casts What,
                                    UnitFacts &Facts) {
  const Vocabulary &Words = Facts.words();
  const Api &Shape = *Site.Shape;
  if (Shape.From != Family::Builtin || Site.IsByReference ||
      Site.Args.size() <= Shape.operands() || What == Casts::Round)
    return std::nullopt;
  const Expr *Written = Site.Args.front();
  const Expr *Pointer =
      What == Casts::Remove ? peelPointer(Written, Site, Words) : Written;
  const QualType Own =
      Pointer->getType()->isArrayType()
          ? Facts.context().getAsArrayType(Pointer->getType())->getElementType()
          : Pointer->getType()->getPointeeType();
  const Element Cell = Words.element(Own);
  const Since Available = builtinSupport(Shape, Cell);
  const bool IsTaken = Available && !Facts.target().lacks(*Available) &&
                       *Available <= AssumedArch;
  const std::string Type = IsTaken ? "" : equivalentType(Shape, Cell).str();
  if (Own.hasQualifiers() || (Type.empty() && (!IsTaken || Pointer == Written)))
    return std::nullopt;

  Editor Edit(Words, Site.Loc);
  const std::string Cast = "reinterpret_cast<" + Type + " *>(";
  const std::string Text = Edit.text(Pointer->getSourceRange());
  if (Pointer == Written)
    Edit.wrap(Written->getSourceRange(), Cast, ")");
  else
    Edit.replace(Written->getSourceRange(), IsTaken ? Text : Cast + Text + ")");
  for (const Expr *Value : ArrayRef(Site.Args).slice(1, Shape.operands())) {
    const Expr *Plain =
        What == Casts::Remove ? peelValue(Value, Cell, Site, Words) : Value;
    const Element Given = Words.element(Plain->getType());
    if (Cell.isInteger() ? !Given.isInteger() : !Given.sameLayout(Cell))
      return std::nullopt;
    if (Plain != Value)
      Edit.replace(Value->getSourceRange(), Edit.text(Plain->getSourceRange()));
  }
  // The result keeps the type that the call was written for.
  const Element Old = Words.element(Site.Destination);
  if (Site.IsResultUsed && !(Old.isInteger() && Cell.isInteger()))
    return std::nullopt;
  if (Site.IsResultUsed) {
    const QualType Result = Site.Destination.getUnqualifiedType();
    Edit.wrap({Site.CalleeRange.getBegin(), Site.RightParen},
              "static_cast<" +
                  Result.getAsString(Facts.context().getPrintingPolicy()) +
                  ">(",
              ")");
  }

  std::optional<Fix> Made = Edit.finish(
      What == Casts::Keep,
      "call it on " + (IsTaken ? "the object's own type" : "'" + Type + "'"));
  if (Made && !IsTaken && !hasFixedWidth(Own) &&
      !Own->getAs<SubstTemplateTypeParmType>())
    Made->makeUnsafe("'long' has only 32 bits on Windows");
  return Made;
}

} // namespace tl_atomic

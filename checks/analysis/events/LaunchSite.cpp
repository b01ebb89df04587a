//===- LaunchSite.cpp - What the host knows as it launches ----------------===//

#include "analysis/events/LaunchSite.h"
#include "analysis/Uses.h"
#include "analysis/Vocabulary.h"
#include "analysis/Walk.h"

using namespace clang;

namespace tl_atomic {

// How many copies lie between a number and its use.
constexpr unsigned MaxCopies = 4;

const ValueDecl *namedBy(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

/// \p E, or the one value that the variable that it names is ever given.
const Expr *LaunchSite::definitionOf(const Expr *E) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedBy(E));
  if (!Variable || isa<ParmVarDecl>(Variable) ||
      Variable->getType()->isReferenceType())
    return E;
  const Expr *Value = Variable->getInit(), *Target = nullptr;
  if (Value && Variable->getType().isConstQualified())
    return Value;
  if (!Variable->hasLocalStorage() || Variable->getDeclContext() != In)
    return E;
  walk(In->getBody(), [&](const Stmt *S) {
    if (const auto *Sets = dyn_cast<BinaryOperator>(S);
        !Value && Sets && Sets->getOpcode() == BO_Assign &&
        namedBy(Sets->getLHS()) == Variable) {
      Value = Sets->getRHS();
      Target = Sets->getLHS();
    }
    return !Value;
  });
  return Value && isOnlyRead(Variable, In->getBody(), Target) ? Value : E;
}

/// What \p Variable is equal to if \p Condition holds.
static const Expr *equalBy(const Expr *Condition, const ValueDecl *Variable) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Condition ? Condition->IgnoreParenImpCasts() : nullptr);
  if (Test && Test->getOpcode() == BO_LAnd) {
    const Expr *Left = equalBy(Test->getLHS(), Variable);
    return Left ? Left : equalBy(Test->getRHS(), Variable);
  }
  return Test && Test->getOpcode() == BO_EQ &&
                 namedBy(Test->getLHS()) == Variable
             ? Test->getRHS()
             : nullptr;
}

/// The one extent for \p Variable that \p Check does not return from.
static const Expr *admittedBy(const Stmt *Check, const ValueDecl *Variable) {
  const auto *Branch = dyn_cast<IfStmt>(Check);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Branch && Branch->getCond() ? Branch->getCond()->IgnoreParenImpCasts()
                                  : nullptr);
  if (!Test || namedBy(Test->getLHS()) != Variable)
    return nullptr;
  const Stmt *Last = Branch->getThen();
  if (const auto *Steps = dyn_cast<CompoundStmt>(Last))
    Last = Steps->body_back();
  const bool LeavesOne =
      Test->getOpcode() == BO_NE ||
      (Test->getOpcode() == BO_GT &&
       constantOf(Test->getRHS(), Variable->getASTContext()) == 1U);
  return LeavesOne && isa_and_present<ReturnStmt>(Last) ? Test->getRHS()
                                                        : nullptr;
}

const Expr *LaunchSite::testedValue(const Expr *Size) const {
  const ValueDecl *Variable = namedBy(Size);
  if (!Variable)
    return nullptr;
  const CaseStmt *Label = nullptr;
  for (const Stmt *Inner = Call; const Stmt *Outer = Parents.getParent(Inner);
       Inner = Outer) {
    if (const auto *Branch = dyn_cast<IfStmt>(Outer);
        Branch && Branch->getThen() == Inner)
      if (const Expr *Value = equalBy(Branch->getCond(), Variable);
          Value && isOnlyRead(Variable, Inner))
        return Value;
    if (const auto *Steps = dyn_cast<CompoundStmt>(Outer))
      for (const Stmt *Earlier : llvm::make_range(
               Steps->body_begin(), llvm::find(Steps->body(), Inner)))
        if (const Expr *Value = admittedBy(Earlier, Variable);
            Value && isOnlyRead(Variable, Steps))
          return Value;
    if (const auto *Switch = dyn_cast<SwitchStmt>(Outer)) {
      if (Label && !isa<SwitchCase>(Label->getSubStmt()) &&
          !isa_and_present<SwitchCase>(Parents.getParent(Label)) &&
          namedBy(Switch->getCond()) == Variable)
        return Label->getLHS();
      Label = nullptr;
    } else if (!Label) {
      Label = dyn_cast<CaseStmt>(Outer);
    }
  }
  return nullptr;
}

bool LaunchSite::isDisabled() const {
  for (const Stmt *Inner = Call; const Stmt *Outer = Parents.getParent(Inner);
       Inner = Outer)
    if (const auto *Branch = dyn_cast<IfStmt>(Outer))
      if (const std::optional<uint64_t> Holds =
              constantOf(Branch->getCond(), In->getASTContext());
          Holds && Inner == (*Holds ? Branch->getElse() : Branch->getThen()))
        return true;
  return false;
}

int64_t LaunchSite::sizeOf(const Expr *Given) const {
  const Expr *Source = Given;
  std::optional<uint64_t> Number = constantOf(Source, In->getASTContext());
  for (unsigned Steps = 0; !Number && Steps < MaxCopies; ++Steps) {
    Source = definitionOf(Source->IgnoreParenCasts());
    Number = constantOf(Source, In->getASTContext());
  }
  if (!Number)
    Number = constantOf(testedValue(Given), In->getASTContext());
  return static_cast<int64_t>(Number.value_or(0));
}

/// Goes back from the launch through the statements that set \p Variable
/// member by member.
Extent LaunchSite::assignedExtent(const VarDecl *Variable) const {
  std::array<const Expr *, 3> Sizes{};
  const auto Complete = [&](Extent Rest) {
    for (const auto &[Size, Given] : llvm::zip(Rest, Sizes))
      if (Given)
        Size = sizeOf(Given);
    return Rest;
  };
  for (const Stmt *Inner = Call; const Stmt *Outer = Parents.getParent(Inner);
       Inner = Outer) {
    const auto *Steps = dyn_cast<CompoundStmt>(Outer);
    if (!Steps && !isa<IfStmt>(Outer) && !isOnlyRead(Variable, Outer))
      break;
    if (!Steps)
      continue;
    for (const Stmt *Earlier : llvm::reverse(llvm::make_range(
             Steps->body_begin(), llvm::find(Steps->body(), Inner)))) {
      if (const auto *Declares = dyn_cast<DeclStmt>(Earlier);
          Declares && Variable->getInit() &&
          llvm::is_contained(Declares->decls(), Variable))
        return Complete(constructedExtent(Variable->getInit()));
      const auto *Sets = dyn_cast<BinaryOperator>(Earlier);
      const auto *Member = Sets && Sets->getOpcode() == BO_Assign
                               ? dyn_cast<MemberExpr>(Sets->getLHS())
                               : nullptr;
      const auto *Field = Member && namedBy(Member->getBase()) == Variable
                              ? dyn_cast<FieldDecl>(Member->getMemberDecl())
                              : nullptr;
      if (Field && Field->getFieldIndex() < Sizes.size()) {
        const Expr *&Size = Sizes[Field->getFieldIndex()];
        Size = Size ? Size : Sets->getRHS();
      } else if (isa<LabelStmt, SwitchCase>(Earlier) ||
                 !isOnlyRead(Variable, Earlier)) {
        return Complete({});
      }
    }
  }
  return Complete({});
}

static const CXXConstructExpr *constructionIn(const Expr *E) {
  return dyn_cast<CXXConstructExpr>(
      E->IgnoreImplicit()->IgnoreCasts()->IgnoreImplicit());
}

Extent LaunchSite::constructedExtent(const Expr *E) const {
  Extent Sizes{};
  if (const CXXConstructExpr *Made = constructionIn(E);
      Made && Made->getNumArgs() > 1)
    for (const auto &[Size, Given] : llvm::zip(Sizes, Made->arguments()))
      Size = sizeOf(Given);
  return Sizes;
}

Extent LaunchSite::extentOf(const Expr *E) const {
  for (unsigned Copies = 0; Copies < MaxCopies; ++Copies) {
    E = definitionOf(E->IgnoreImplicit());
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(namedBy(E)))
      return Variable->hasLocalStorage() &&
                     !Variable->getType()->isReferenceType()
                 ? assignedExtent(Variable)
                 : Extent{};
    const CXXConstructExpr *Made = constructionIn(E);
    if (!Made || Made->getNumArgs() != 1)
      break;
    E = Made->getArg(0);
  }
  return constructedExtent(E);
}

bool LaunchSite::mayBeOne(const Expr *Size) const {
  const auto *Choice = dyn_cast<ConditionalOperator>(
      definitionOf(Size->IgnoreUnlessSpelledInSource())->IgnoreParenImpCasts());
  return Choice &&
         (constantOf(Choice->getTrueExpr(), In->getASTContext()) == 1U ||
          constantOf(Choice->getFalseExpr(), In->getASTContext()) == 1U);
}

} // namespace tl_atomic

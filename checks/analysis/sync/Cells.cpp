//===- Cells.cpp - Which cells belong together, and their names -----------===//

#include "analysis/sync/Cells.h"
#include "analysis/Vocabulary.h"

using namespace clang;

namespace tl_atomic {

/// Follows the loads and offsets from \p Id to a named term. \p Into gets the
/// members that are passed on the way.
static Term descend(Symbol Id, const Terms &Table, Group &Into) {
  constexpr unsigned MaxSteps = 32;
  for (unsigned Steps = 0; Id && Steps < MaxSteps; ++Steps) {
    const Term T = Table[Id];
    if (T.Named)
      return T;
    if (T.What == Term::Offset && Table[T.Operands[1]].What == Term::Literal &&
        Table[T.Operands[1]].Number == 1)
      Into.Root = symbol(Into.Root, T.Number);
    else if (T.What == Term::Offset)
      Into.IsFromTable = true;
    else if (T.What == Term::Load)
      Into.Root = symbol(Into.Root, T.What);
    else if (T.What != Term::Loop && T.What != Term::Cast)
      break;
    Id = T.Operands[0];
  }
  return {};
}

const ValueDecl *rootOf(const Event &Access, const Terms &Table) {
  Group Unused;
  return descend(Access.Object, Table, Unused).Named;
}

Group groupOf(const Event &Access, const Terms &Table, const Launch &Shape) {
  Group Result{0, Access.Field};
  const Term Root = descend(Access.Object, Table, Result);
  const Decl *Named = Root.Named;
  if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Named))
    if (const Expr *Given = Shape.argument(Parameter))
      if (const auto *Name = dyn_cast<DeclRefExpr>(Given->IgnoreParenCasts()))
        Named = Name->getDecl();
  if (!Named)
    Result.Root = Access.Object;
  else if (Root.What == Term::Variable && Root.Number == 2)
    Result.Root = symbol(Result.Root, Root.Number);
  else
    Result.Root = symbol(Result.Root, Named->getCanonicalDecl());
  return Result;
}

std::string cellName(const Event &Access, const Terms &Table) {
  StringRef Name = simpleName(Access.Field);
  if (Name.empty() || Name.starts_with("__"))
    Name = simpleName(rootOf(Access, Table));
  return Name.empty() ? "a cell" : "'" + Name.str() + "'";
}

} // namespace tl_atomic

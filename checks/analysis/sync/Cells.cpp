//===- Cells.cpp - Which cells belong together, and their names -----------===//

#include "analysis/sync/Cells.h"
#include "analysis/Vocabulary.h"
#include "frontend/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tl_atomic {

namespace {

/// The way from a variable or a parameter to a pointer.
struct Route {
  Route(Symbol Id, const Terms &Table);

  Term Start;
  /// From the last to the first.
  SmallVector<const ValueDecl *, 2> Members;
  unsigned Loads = 0;
  Symbol Entry = 0;
  bool IsIndexed = false, IsChosenByBlock = false;
};

} // namespace

Route::Route(Symbol Id, const Terms &Table) {
  constexpr unsigned MaxSteps = 32;
  bool IsInArray = false;
  for (unsigned Steps = 0; Id && Steps < MaxSteps; ++Steps) {
    const Term T = Table[Id];
    if (T.What == Term::Input || T.What == Term::Variable)
      Start = T;
    // The pointers in a thread's own array are taken to be of one kind.
    IsInArray |= T.What == Term::Extract;
    if (IsInArray) {
      if (!llvm::is_contained(
              {Term::Extract, Term::Insert, Term::Loop, Term::Select}, T.What))
        return;
      IsInArray = T.What != Term::Insert;
      Id = T.Operands[T.What == Term::Insert ? 2 : T.What != Term::Extract];
      continue;
    }
    // Of two buffers that swap their roles, the first stands for its role.
    if (T.What == Term::Select) {
      IsChosenByBlock = Table.find(T.Operands[0], [](Symbol, const Term &Test) {
        if (Test.isMemberOf(BlockIndex))
          return Terms::Search::Found;
        return Test.What == Term::Load ? Terms::Search::Skip
                                       : Terms::Search::Enter;
      });
      if (IsChosenByBlock)
        return;
      Id = T.Operands[Table[T.Operands[1]].What == Term::Literal ? 2 : 1];
      continue;
    }
    if (!llvm::is_contained(
            {Term::Offset, Term::Member, Term::Load, Term::Loop, Term::Cast},
            T.What) &&
        !llvm::is_contained({BO_Add, BO_And}, T.Op))
      return;
    // Two that a loop swaps are taken for one.
    if (const Term Next = Table[T.Operands[1]]; T.What == Term::Loop &&
                                                Next.What == Term::Loop &&
                                                Next.Operands[1] == Id) {
      const auto Place = [&](Symbol Each) {
        const ValueDecl *Named = Table[Each].Named;
        return Named ? Named->getLocation() : SourceLocation();
      };
      Id = Place(Next.Operands[0]) < Place(T.Operands[0]) ? Next.Operands[0]
                                                          : T.Operands[0];
      continue;
    }
    if (T.Named)
      Members.push_back(T.Named);
    if (T.What == Term::Offset && !T.Named && !std::exchange(IsIndexed, true))
      Entry = T.Operands[1];
    Loads += T.What == Term::Load;
    Id = T.Operands[0];
  }
}

/// The object of \p Access or, if that is not known, what its address is
/// counted from.
static Symbol baseOf(const Event &Access, const Terms &Table) {
  if (Access.Object)
    return Access.Object;
  Symbol Base = Access.Address;
  while (Base && Table[Base].What == Term::Offset)
    Base = Table[Base].Operands[0];
  return Base;
}

static bool isInLibrary(const Decl *D) {
  return !isUserCode(D->getLocation(), D->getASTContext().getSourceManager());
}

bool hasNamedRoot(const Event &Access, const Terms &Table) {
  return Route(Access.Object, Table).Start.Named;
}

/// What \p Parameter has in common with those of other kernels: the variable
/// that it is given or, if no other parameter has that, its class.
static const Decl *identityOf(const ParmVarDecl *Parameter,
                              const Launch &Shape) {
  const auto ClassOf = [](const ParmVarDecl *Each) {
    return Each->getType()
        .getNonReferenceType()
        ->getPointeeOrArrayElementType()
        ->getAsRecordDecl();
  };
  const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
  if (Function && ClassOf(Parameter) &&
      llvm::count(llvm::map_range(Function->parameters(), ClassOf),
                  ClassOf(Parameter)) == 1)
    return ClassOf(Parameter);
  const Expr *Given = Shape.argument(Parameter);
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Given ? Given->IgnoreUnlessSpelledInSource()->IgnoreParenCasts()
            : nullptr);
  return Name ? Name->getDecl() : Parameter;
}

Group groupOf(const Event &Access, const Terms &Table, const Launch &Shape) {
  const Route Way(baseOf(Access, Table), Table);
  Group Result{Access.Object, Access.Field, Way.IsIndexed, Way.Entry};
  const Decl *Start = Way.Start.Named;
  if (Way.IsChosenByBlock)
    Result.Root = 0;
  if (!Start)
    return Result;
  Result.IsLibrarys = !isa<ParmVarDecl>(Start) && isInLibrary(Start);
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Start))
    Start = identityOf(Parameter, Shape);
  const bool IsDynamic =
      Way.Start.What == Term::Variable && Way.Start.Number == 2;
  Result.Root = symbol(IsDynamic ? nullptr : Start->getCanonicalDecl(),
                       Way.Loads, llvm::hash_combine_range(Way.Members));
  return Result;
}

std::string cellName(const Event &Access, const Terms &Table) {
  const Route Way(Access.Object, Table);
  const auto IsUsers = [](const ValueDecl *Member) {
    return !simpleName(Member).empty() &&
           !simpleName(Member).starts_with("_") && !isInLibrary(Member);
  };
  if (Access.Field && IsUsers(Access.Field))
    return "'" + Access.Field->getName().str() + "'";
  std::string Name = Way.Start.Named && isInLibrary(Way.Start.Named)
                         ? ""
                         : simpleName(Way.Start.Named).str();
  for (const ValueDecl *Member : llvm::reverse(Way.Members))
    if (IsUsers(Member))
      Name += (Name.empty() ? "" : ".") + Member->getName().str();
  return Name.empty() ? "a cell" : "'" + Name + "'";
}

} // namespace tl_atomic

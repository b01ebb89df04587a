//===- LaunchSite.h - What the host knows as it launches --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_LAUNCHSITE_H
#define TL_ATOMIC_ANALYSIS_EVENTS_LAUNCHSITE_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"
#include <array>

namespace tl_atomic {

/// The members of a dim3. Each is zero if it is not a constant.
using Extent = std::array<int64_t, 3>;

/// Null unless \p E is a name.
const clang::ValueDecl *namedBy(const clang::Expr *E);

/// The statement \p Call in the function \p In, whose body has \p Parents.
class LaunchSite {
public:
  LaunchSite(const clang::Stmt *Call, const clang::FunctionDecl *In,
             const clang::ParentMap &Parents)
      : Call(Call), In(In), Parents(Parents) {}

  /// Whether it is in an arm of an "if" that a constant rules out.
  bool isDisabled() const;
  /// What \p Size is equal to, if only one of its values leads here; or null.
  const clang::Expr *testedValue(const clang::Expr *Size) const;
  Extent extentOf(const clang::Expr *E) const;
  /// Whether \p Size is a choice of which one arm is 1.
  bool mayBeOne(const clang::Expr *Size) const;

private:
  const clang::Expr *definitionOf(const clang::Expr *E) const;
  int64_t sizeOf(const clang::Expr *Given) const;
  Extent constructedExtent(const clang::Expr *E) const;
  Extent assignedExtent(const clang::VarDecl *Variable) const;

  const clang::Stmt *Call;
  const clang::FunctionDecl *In;
  const clang::ParentMap &Parents;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_LAUNCHSITE_H

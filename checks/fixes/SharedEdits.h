//===- SharedEdits.h - One verdict for all that an edit changes -*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_SHAREDEDITS_H
#define TL_ATOMIC_FIXES_SHAREDEDITS_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// Weighs the fixes that have a subject: an edit to a template or a macro must
/// be right for each instantiation and expansion.
class SharedEdits {
public:
  explicit SharedEdits(UnitFacts &Facts) : Facts(Facts) {}

  /// Takes the fix of one instantiation and expansion.
  void add(const Fix &Made);
  /// Once all are added: weakens \p Made to what holds for all.
  void weigh(Fix &Made);

private:
  Fix verdictOn(const Fix &Made);

  UnitFacts &Facts;
  llvm::DenseMap<const clang::Stmt *, Fix> BySubject;
  llvm::DenseMap<clang::SourceLocation, Fix> Verdicts;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_SHAREDEDITS_H

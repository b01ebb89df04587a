//===- SpeedCheck.h - What the checks of speed have in common ---*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_SPEEDCHECK_H
#define TL_ATOMIC_RULES_SPEEDCHECK_H

#include "analysis/speed/Speedups.h"
#include "model/Gain.h"
#include "rules/AtomicCheck.h"

namespace tl_atomic {

/// A rule picks the rewrites that win. This class reports each place once.
class SpeedCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

protected:
  virtual void advise(const Speedups &Found) = 0;

  /// \p Message says what is slow and what to use; \p Expected follows it.
  void suggest(const clang::FunctionDecl *Function, const clang::Stmt *Node,
               const llvm::Twine &Message, Gain Expected,
               llvm::function_ref<Fix()> Rewrite,
               llvm::ArrayRef<Note> Notes = {});

private:
  void checkDeclarations() override;

  llvm::MapVector<clang::SourceLocation, std::pair<Fault, Fix>> Advice;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_SPEEDCHECK_H

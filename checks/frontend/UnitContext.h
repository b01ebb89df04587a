//===- UnitContext.h - The hooks into one compilation -----------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_UNITCONTEXT_H
#define TL_ATOMIC_FRONTEND_UNITCONTEXT_H

#include "frontend/ErrorLog.h"
#include "frontend/Repairs.h"
#include "frontend/TokenLog.h"
#include "frontend/Verdict.h"
#include "clang/Lex/Preprocessor.h"

namespace tl_atomic {

/// Makes Clang read a unit as nvcc does, and keeps what the AST does not show.
/// The preprocessor owns it.
class UnitContext : public std::enable_shared_from_this<UnitContext> {
public:
  /// Installs the hooks, if this is the first call for \p PP.
  static UnitContext &of(clang::Preprocessor &PP);
  /// Null if no one has asked for the context of \p PP.
  static UnitContext *find(const clang::Preprocessor &PP);

  explicit UnitContext(clang::Preprocessor &PP) : PP(PP) {}

  /// Before parsing: applies what an earlier parse of the same text wanted.
  void repair(llvm::ArrayRef<Repair> Known);

  clang::Preprocessor &PP;
  /// Null before and after parsing.
  clang::Sema *Semantics = nullptr;

  ErrorLog Errors;
  TokenLog Tokens;
  /// The repairs in force, and those that the errors call for.
  RepairSet Repairs;
  std::vector<Repair> Wanted;

  /// Each time that a file of the user's was entered, its start.
  std::vector<clang::SourceLocation> UserFiles;
  /// The atomics under an #if that nvcc may decide the other way.
  std::vector<clang::SourceLocation> CompilerSpecificSites;
  std::vector<std::string> MissingIncludes;

  /// From the command: what other units and passes demand, and whether it is
  /// going to compare the unit's meanings before and after fixing.
  std::vector<SpelledCall> OthersDemand;
  bool WantsMeanings = false;
  bool WantsInventory = false;

  /// The checks meet here, and leave their verdict.
  std::weak_ptr<void> Checks;
  Verdict Outcome;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_UNITCONTEXT_H

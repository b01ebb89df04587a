//===- Notes.h - Leads from a finding to its cause --------------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_NOTES_H
#define TL_ATOMIC_RULES_NOTES_H

#include "rules/AtomicCheck.h"

namespace tl_atomic {

/// The name of \p Function with its template arguments, quoted.
std::string displayName(const clang::FunctionDecl *Function);

/// A name for \p Function that holds no line, and so outlasts edits elsewhere.
std::string lastingName(const clang::FunctionDecl *Function);

/// Gives \p F its location and contexts, and notes down to the instruction or
/// the error and up to the instantiation and the callers.
void addNotes(Fault &F, const Blame &B, const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_NOTES_H

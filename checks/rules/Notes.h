//===- Notes.h - Leads from a finding to its cause --------------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_NOTES_H
#define TL_ATOMIC_RULES_NOTES_H

#include "rules/AtomicCheck.h"

namespace tl_atomic {

/// Gives \p F its location and contexts, and notes down to the instruction or
/// the error and up to the instantiation and the callers.
void addNotes(Fault &F, const Blame &B, const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_NOTES_H

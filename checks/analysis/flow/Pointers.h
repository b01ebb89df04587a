//===- Pointers.h - Where a pointer comes from and leads --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_POINTERS_H
#define TL_ATOMIC_ANALYSIS_FLOW_POINTERS_H

#include "analysis/Vocabulary.h"
#include "analysis/flow/Value.h"

namespace tl_atomic {

/// Whether \p Type is one that memory of any content is declared with.
bool isByte(clang::QualType Type);

/// A pointer to \p Pointee about which only \p Holder, the declaration that it
/// was read from, says anything.
Pointer pointerTo(clang::QualType Pointee, Symbol Cell,
                  const clang::NamedDecl *Holder);

Pointer addressOf(const clang::VarDecl *Variable, bool IsOnHost);

Pointer memberOf(Pointer P, const clang::FieldDecl *Field,
                 const Vocabulary &Words);

Pointer castPointer(Pointer P, clang::QualType From, clang::QualType To,
                    const Vocabulary &Words);

/// "P + Index" or "P - Index" on a pointer to \p Pointee. A null type stands
/// for an address held in an integer.
Pointer advance(Pointer P, clang::QualType Pointee, const Value &Index,
                bool Subtracts, const Vocabulary &Words);

/// \p P once it is stored in a variable.
Pointer named(Pointer P);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_POINTERS_H

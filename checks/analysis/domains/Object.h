//===- Object.h - Where a pointer comes from and leads ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_OBJECT_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_OBJECT_H

#include "analysis/Vocabulary.h"
#include "analysis/domains/Bits.h"

namespace tl_atomic {

/// The address spaces that a pointer can be in. Empty when unknown.
enum Space : uint8_t {
  Global = 1,
  Shared = 2,
  Local = 4,
  Constant = 8,
  /// The shared memory of another block in the cluster.
  Remote = 16,
};

struct Pointer {
  /// The object pointed into, and the way to a member of it. Different objects
  /// are taken not to overlap.
  Symbol Cell = 0;
  llvm::SmallVector<const clang::FieldDecl *, 2> Path;
  /// With no Cell, those that it is known to choose from, sorted.
  llvm::SmallVector<Symbol, 0> Choices;
  /// Points to one of several elements that the cell does not tell apart.
  May IsElement;

  uint8_t Spaces = 0;
  /// Bytes from a base that is taken to be aligned.
  llvm::KnownBits Offset{64};

  /// The type of the variable, member or parameter that the pointer came from.
  clang::QualType Declared;
  /// The type that the memory holds. Null for raw storage, which takes the
  /// type of the next cast.
  clang::QualType Object;
  /// The last type that the pointer was cast to, void and bytes aside.
  clang::QualType View;

  /// The object is a variable and no array, so nothing of its type follows it.
  Must IsSingle;
  /// Into a kernel's dynamic shared memory, which holds all of its buffers.
  May IsPooled;
  /// Rounded down to a word that holds the object.
  May IsRealigned;
  /// Cast by a template that did not know the object's type.
  Must IsCastBlindly;
  /// Stored in a variable since it was last cast.
  Must IsNamed;
  /// Indexed in units of another type than the object's.
  May IsIndexedAsView;

  static auto fields() {
    using P = Pointer;
    return std::tuple(&P::Cell, &P::Path, &P::Choices, &P::IsElement,
                      &P::Spaces, &P::Offset, &P::Declared, &P::Object,
                      &P::View, &P::IsSingle, &P::IsPooled, &P::IsRealigned,
                      &P::IsCastBlindly, &P::IsNamed, &P::IsIndexedAsView);
  }
  static Pointer join(const Pointer &A, const Pointer &B);

  const clang::FieldDecl *field() const {
    return Path.empty() ? nullptr : Path.back();
  }
  bool isMisaligned(unsigned Bytes) const {
    return Offset.One.getZExtValue() & (Bytes - 1);
  }
  bool isAligned(unsigned Bytes) const {
    return Offset.countMinTrailingZeros() >= llvm::Log2_32(Bytes);
  }
};

/// Whether \p Type is one that memory of any content is declared with.
bool isByte(clang::QualType Type);

/// A pointer to \p Pointee about which only its type says anything.
Pointer pointerTo(clang::QualType Pointee, Symbol Cell);

Pointer addressOf(const clang::VarDecl *Variable, bool IsOnHost);

Pointer memberOf(Pointer P, const clang::FieldDecl *Field,
                 const Vocabulary &Words);

Pointer castPointer(Pointer P, clang::QualType From, clang::QualType To,
                    const Vocabulary &Words);

/// "P + Index" or "P - Index" on a pointer to \p Pointee. A null type stands
/// for an address held in an integer.
Pointer advance(Pointer P, clang::QualType Pointee, const BitFacts &Index,
                bool Subtracts, const Vocabulary &Words);

/// \p P once it is stored in a variable.
Pointer named(Pointer P);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_OBJECT_H

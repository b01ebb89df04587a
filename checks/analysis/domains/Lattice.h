//===- Lattice.h - What the domains are built from --------------*- C++ -*-===//
//
// A domain is a structure of facts whose defaults mean "unknown". It lists them
// once, in fields(), and has a static join() that gives what holds on both of
// two paths.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_LATTICE_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_LATTICE_H

#include "model/Element.h"
#include "clang/AST/CanonicalType.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/KnownBits.h"
#include <tuple>

namespace tl_atomic {

/// A value number: expressions with the same one hold the same bits. Also
/// names the objects in memory. Zero stands for none.
using Symbol = uint64_t;

/// Lower symbols number the inputs of a function.
inline constexpr Symbol FirstHashedSymbol = 1ULL << 62;

template <class... Parts> Symbol symbol(const Parts &...From) {
  // The top values are DenseMap's own.
  return (static_cast<Symbol>(llvm::hash_combine(From...)) >> 2) |
         FirstHashedSymbol;
}

template <bool HoldsOnAnyPath> struct Flag {
  Flag(bool Holds = false) : Holds(Holds) {}
  operator bool() const { return Holds; }
  void operator|=(bool Other) { Holds |= Other; }
  void operator&=(bool Other) { Holds &= Other; }

  bool Holds;
};
/// True on every path.
using Must = Flag<false>;
/// True on some path.
using May = Flag<true>;

namespace lattice {

/// A field of any other type is known only if both sides agree.
template <class T> T join(const T &A, const T &B) { return A == B ? A : T(); }
inline Must join(Must A, Must B) { return A && B; }
inline May join(May A, May B) { return A || B; }
inline Element join(Element A, Element B) {
  return A.sameLayout(B) ? A : Element();
}
inline llvm::KnownBits join(const llvm::KnownBits &A,
                            const llvm::KnownBits &B) {
  return A.intersectWith(B);
}
inline clang::QualType join(clang::QualType A, clang::QualType B) {
  if (A.isNull() || B.isNull() ||
      A->getCanonicalTypeUnqualified() != B->getCanonicalTypeUnqualified())
    return {};
  return A;
}

template <class Domain> Domain joinFields(const Domain &A, const Domain &B) {
  Domain Both;
  std::apply(
      [&](auto... Field) { ((Both.*Field = join(A.*Field, B.*Field)), ...); },
      Domain::fields());
  return Both;
}

/// Reduces facts to a key, by which they are compared and memoised.
class Profiler {
public:
  explicit Profiler(llvm::FoldingSetNodeID &ID) : ID(ID) {}

  void add(const llvm::KnownBits &Bits) {
    add(Bits.Zero.getZExtValue());
    add(Bits.One.getZExtValue());
  }
  void add(Element E) { add(static_cast<unsigned>(E.Kind) << 8 | E.Lanes); }
  void add(clang::QualType Type) { add(Type.getAsOpaquePtr()); }
  template <bool Kind> void add(Flag<Kind> F) { ID.AddBoolean(F); }
  template <class T, unsigned N> void add(const llvm::SmallVector<T, N> &All) {
    add(All.size());
    for (const T &Each : All)
      add(Each);
  }
  template <class T> void add(const T &Fact) {
    if constexpr (std::is_pointer_v<T>)
      ID.AddPointer(Fact);
    else if constexpr (std::is_class_v<T>)
      std::apply([&](auto... Field) { (add(Fact.*Field), ...); }, T::fields());
    else
      ID.AddInteger(static_cast<uint64_t>(Fact));
  }

private:
  llvm::FoldingSetNodeID &ID;
};

template <class Domain> bool areEqual(const Domain &A, const Domain &B) {
  llvm::FoldingSetNodeID First, Second;
  Profiler(First).add(A);
  Profiler(Second).add(B);
  return First == Second;
}

} // namespace lattice

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_LATTICE_H

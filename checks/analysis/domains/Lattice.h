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
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/xxhash.h"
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

/// Reduces facts to a key, by which they are memoised.
class Profiler {
public:
  Symbol key() const {
    return symbol(
        llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(Words.data()),
                           Words.size_in_bytes()}));
  }

  void add(const llvm::KnownBits &Bits) {
    add(Bits.Zero.getZExtValue());
    add(Bits.One.getZExtValue());
  }
  void add(Element E) { add(static_cast<unsigned>(E.Kind) << 8 | E.Lanes); }
  void add(clang::QualType Type) { add(Type.getAsOpaquePtr()); }
  template <bool Kind> void add(Flag<Kind> F) { add(F.Holds); }
  template <class T, unsigned N> void add(const llvm::SmallVector<T, N> &All) {
    add(All.size());
    for (const T &Each : All)
      add(Each);
  }
  template <class T> void add(const T &Fact) {
    if constexpr (std::is_pointer_v<T>)
      add(reinterpret_cast<uintptr_t>(Fact));
    else if constexpr (std::is_class_v<T>)
      std::apply([&](auto... Field) { (add(Fact.*Field), ...); }, T::fields());
    else
      Words.push_back(static_cast<uint64_t>(Fact));
  }

private:
  llvm::SmallVector<uint64_t, 512> Words;
};

template <class T> using FieldsOf = decltype(T::fields());

inline bool areEqual(const llvm::KnownBits &A, const llvm::KnownBits &B) {
  return A == B;
}
inline bool areEqual(Element A, Element B) {
  return A.Kind == B.Kind && A.Lanes == B.Lanes;
}
template <class T> bool areEqual(const T &A, const T &B) {
  if constexpr (llvm::is_detected<FieldsOf, T>::value)
    return std::apply(
        [&](auto... Field) { return (areEqual(A.*Field, B.*Field) && ...); },
        T::fields());
  else
    return A == B;
}

} // namespace lattice

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_LATTICE_H

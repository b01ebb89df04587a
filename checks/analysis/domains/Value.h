//===- Value.h - The product of the domains ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_VALUE_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_VALUE_H

#include "analysis/domains/Content.h"
#include "analysis/domains/History.h"
#include "analysis/domains/Lane.h"
#include "analysis/domains/Object.h"
#include "analysis/domains/Sign.h"
#include <memory>

namespace tl_atomic {

using SharedValue = std::shared_ptr<const Value>;

template <class... Domains> struct Product : Domains... {
  void joinDomains(const Product &A, const Product &B) {
    ((static_cast<Domains &>(*this) = Domains::join(A, B)), ...);
  }
  bool hasSameDomains(const Product &Other) const {
    return (lattice::areEqual<Domains>(*this, Other) && ...);
  }
  void profileDomains(lattice::Profiler &Key) const {
    (Key.add(static_cast<const Domains &>(*this)), ...);
  }
};

/// All that is known about one value.
struct Value : Product<BitFacts, SignFacts, ContentFacts, HistoryFacts> {
  /// A function's Terms say how it is computed.
  Symbol Id = 0;
  /// The bottom of the lattice: declared, but not yet written.
  bool IsUndefined = false;
  /// The same for each member that is not listed.
  bool IsPartial = false;
  /// The structure that gave the members which are not listed, if that is
  /// another.
  Symbol Rest = 0;
  LaneFacts Lane;
  std::optional<Pointer> Address;
  using Entry = std::pair<const clang::FieldDecl *, SharedValue>;
  llvm::SmallVector<Entry, 0> Members;

  static Value unknown(Symbol Id);
  /// The same, for what code out of sight has made.
  static Value unseen(Symbol Id);
  static Value undefined(Symbol Id);
  static Value integer(int64_t Number);

  Symbol rest() const { return Rest ? Rest : Id; }
  const Value *member(const clang::FieldDecl *Field) const;
  void setMember(const clang::FieldDecl *Field, Value Member);

  void profile(lattice::Profiler &Key) const;
  bool operator==(const Value &Other) const;
};

/// An operand with the type that it has, and the expression that gives it.
struct Typed {
  Value V;
  Element Type;
  const clang::Expr *Source = nullptr;
};

/// What holds for both. If they are not the same value, the result is \p Id.
Value join(const Value &A, const Value &B, Symbol Id);

/// Gives up enough of what changed from \p Before for a loop to settle.
void widen(Value &After, const Value &Before);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_VALUE_H

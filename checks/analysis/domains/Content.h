//===- Content.h - What a value's bits stand for ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_CONTENT_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_CONTENT_H

#include "analysis/domains/Lattice.h"
#include "clang/AST/Expr.h"

namespace tl_atomic {

struct ContentFacts {
  /// What the bits stand for, if they were not computed in their present type.
  Element Meaning;
  /// The type before the first numeric conversion.
  Element Source;
  /// The structure that the bits are, if its padding was never written.
  const clang::RecordDecl *Padded = nullptr;
  /// For a CUtensorMap: its element type, and the argument that says so.
  Scalar TensorType = Scalar::Unknown;
  const clang::Expr *TensorTypeArgument = nullptr;

  /// A floating value with no fraction.
  Must IsWhole;
  /// Is, or was cast from, a memory_order.
  Must IsOrder;
  /// Put together from shifted fields.
  May IsPacked;

  static auto fields() {
    using C = ContentFacts;
    return std::tuple(&C::Meaning, &C::Source, &C::Padded, &C::TensorType,
                      &C::TensorTypeArgument, &C::IsWhole, &C::IsOrder,
                      &C::IsPacked);
  }
  static ContentFacts join(const ContentFacts &A, const ContentFacts &B) {
    return lattice::joinFields(A, B);
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_CONTENT_H

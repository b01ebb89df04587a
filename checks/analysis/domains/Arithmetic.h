//===- Arithmetic.h - Operators and conversions on known facts --*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_ARITHMETIC_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_ARITHMETIC_H

#include "analysis/domains/Value.h"

namespace tl_atomic {

/// Makes an integer's bits and its sign agree with \p Type and each other.
void fit(Value &V, Element Type);

Value floating(const llvm::APFloat &Number);

/// A numeric conversion, written or implied at \p From.Source.
Value convert(const Typed &From, Element To);

/// The same bits under another type.
Value reinterpret(const Typed &From, Element To);

Value toBool(const Value &V);
Value logicalNot(const Value &V);
/// "L && R" or "L || R".
Value connect(clang::BinaryOperatorKind Op, const Value &L, const Value &R);
Value negate(const Typed &Operand);
Value complement(const Typed &Operand);

/// An arithmetic, bitwise or shift operator, with a result of \p L's type.
Value calculate(clang::BinaryOperatorKind Op, const Typed &L, const Typed &R,
                const clang::Expr *Where);

Value compare(clang::BinaryOperatorKind Op, const Typed &L, const Typed &R,
              const clang::Expr *Where);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_ARITHMETIC_H

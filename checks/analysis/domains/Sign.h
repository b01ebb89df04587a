//===- Sign.h - The signs that a number can have ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_SIGN_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_SIGN_H

#include "analysis/domains/Bits.h"
#include "clang/AST/Expr.h"

namespace tl_atomic {

/// The kinds of number that a value can be. NaN is not tracked, and an unsigned
/// integer is Negative if its top bit is set.
using Signs = uint8_t;
inline constexpr Signs Negative = 1, NegativeZero = 2, PositiveZero = 4,
                       Positive = 8;
inline constexpr Signs SignSet = Negative | NegativeZero;
inline constexpr Signs SignClear = PositiveZero | Positive;
inline constexpr Signs Zeros = NegativeZero | PositiveZero;
inline constexpr Signs AnySign = SignSet | SignClear;
/// -INFINITY and its like, which a search for the maximum starts from.
inline constexpr Signs Lowest = 16;
/// Perhaps negative, from code or callers that are out of sight. Unlike an
/// input of a kernel, it is no witness of a negative one.
inline constexpr Signs Unseen = 32;
inline constexpr Signs UnseenSign = SignClear | NegativeZero | Unseen;

inline bool isWithin(Signs Set, Signs Allowed) { return !(Set & ~Allowed); }

/// What the truth of a value says about the sign of another.
struct SignTest {
  Symbol Subject = 0;
  Signs IfTrue = AnySign, IfFalse = AnySign;
  const clang::Expr *Where = nullptr;

  static auto fields() {
    return std::tuple(&SignTest::Subject, &SignTest::IfTrue, &SignTest::IfFalse,
                      &SignTest::Where);
  }
  bool operator==(const SignTest &Other) const {
    return lattice::areEqual(*this, Other);
  }
};

struct SignFacts {
  Signs Sign = AnySign;
  /// The comparison that narrowed Sign.
  const clang::Expr *Guard = nullptr;
  llvm::SmallVector<SignTest, 1> Tests;

  static auto fields() {
    return std::tuple(&SignFacts::Sign, &SignFacts::Guard, &SignFacts::Tests);
  }
  static SignFacts join(const SignFacts &A, const SignFacts &B);

  /// Keeps the signs that the comparison \p By allows.
  void narrow(Signs Allowed, const clang::Expr *By);
  /// For a result whose operands have \p Operands between them: if only unseen
  /// ones can make it negative, it is no more of a witness than they are.
  void inheritDoubt(Signs Operands);
  void addTest(const SignTest &Test);
};

/// Of an arithmetic operator on floating values.
Signs calculateSigns(clang::BinaryOperatorKind Op, Signs L, Signs R,
                     bool AreSame);

/// The signs of an X of type \p Type for which "X Op Bound" can hold.
Signs signsWhere(clang::BinaryOperatorKind Op, Signs BoundSign,
                 const BitFacts &Bound, Element Type);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_SIGN_H

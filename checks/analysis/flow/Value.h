//===- Value.h - What is known about a value --------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_VALUE_H
#define TL_ATOMIC_ANALYSIS_FLOW_VALUE_H

#include "model/Element.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/KnownBits.h"
#include <memory>

namespace tl_atomic {

/// A value number: expressions with the same one hold the same bits. Also
/// names the cells of memory. Zero stands for none.
using Symbol = uint64_t;

template <class... Parts> Symbol symbol(const Parts &...From) {
  // The top values are DenseMap's own, and the lowest are renumbered inputs.
  return (static_cast<Symbol>(llvm::hash_combine(From...)) >> 2) | (1ULL << 62);
}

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

inline bool isWithin(Signs Set, Signs Allowed) { return !(Set & ~Allowed); }

/// The address spaces that a pointer can be in. Empty when unknown.
enum Space : uint8_t {
  Global = 1,
  Shared = 2,
  Local = 4,
  Constant = 8,
  /// The shared memory of another block in the cluster.
  Remote = 16
};

struct Pointer {
  /// The object pointed into, and the way to a member of it.
  Symbol Cell = 0;
  llvm::SmallVector<const clang::FieldDecl *, 2> Path;
  /// Points to one of several elements that the cell does not tell apart.
  bool IsElement = false;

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

  /// The object is no array, so nothing of its type follows it.
  bool IsSingle = false;
  /// Rounded down to a word that holds the object.
  bool IsRealigned = false;
  /// Cast by a template that did not know the object's type.
  bool IsCastBlindly = false;
  /// Stored in a variable since it was last cast.
  bool IsNamed = false;
  /// Each next thread has the next element.
  bool IsUnitStride = false;
  /// Indexed in units of another type than the object's.
  bool IsIndexedAsView = false;

  bool isMisaligned(unsigned Bytes) const {
    return Offset.One.getZExtValue() & (Bytes - 1);
  }
  bool isAligned(unsigned Bytes) const {
    return Offset.countMinTrailingZeros() >= llvm::Log2_32(Bytes);
  }
};

/// What the truth of a value says about the sign of another.
struct SignTest {
  Symbol Subject = 0;
  Signs IfTrue = AnySign, IfFalse = AnySign;
  const clang::Expr *Where = nullptr;
};

/// How an integer can leave the narrow lane that it is meant for.
enum class Excess : uint8_t { None, SignExtension, Carry };

/// An integer's part in replacing one lane of a word.
struct LaneFacts {
  /// A run of this many ones, shifted.
  uint8_t Mask = 0;
  /// The complement of a Mask, or a word that was cut with one.
  uint8_t Hole = 0;
  /// Bits in use before the value was shifted into place, if it was.
  uint8_t WidthBeforeShift = 0;
  Excess Exceeds = Excess::None;
  /// Where it came to exceed, and its value number there.
  const clang::Expr *Source = nullptr;
  Symbol Sum = 0;
  /// Set once such a lane is merged into a word: the lane's width, or
  /// WholeWord for a sum over the word itself.
  uint8_t Spills = 0;
  const clang::Expr *Inserted = nullptr;
  static constexpr uint8_t WholeWord = 0xff;
};

struct Value;
using SharedValue = std::shared_ptr<const Value>;

struct Value {
  Symbol Id = 0;
  /// For an integer, extended to 64 bits as its type demands.
  llvm::KnownBits Bits{64};

  Signs Sign = AnySign;
  /// The comparison that narrowed Sign.
  const clang::Expr *Guard = nullptr;
  SignTest Test;

  /// What the bits stand for, if they were not computed in their present type.
  Element Meaning;
  /// The type before the first numeric conversion.
  Element Source;
  LaneFacts Lane;

  /// Declared but not yet written.
  bool IsUndefined = false;
  /// A floating value with no fraction.
  bool IsWhole = false;
  /// Lost its fraction in a conversion that nobody wrote.
  bool IsTruncated = false;
  /// One more in each next thread.
  bool IsUnitStride = false;
  /// Put together from shifted fields.
  bool IsPacked = false;
  /// Got its Meaning through a pointer that IsCastBlindly.
  bool IsReadBlindly = false;
  /// A vector that was loaded from a misaligned address.
  bool IsReadMisaligned = false;
  /// Is, or was cast from, a memory_order.
  bool IsOrder = false;
  /// Can be the result of a compare-and-swap.
  bool IsObserved = false;

  /// For a CUtensorMap: its element type, and the argument that says so.
  Scalar TensorType = Scalar::Unknown;
  const clang::Expr *TensorTypeArgument = nullptr;

  std::optional<Pointer> Address;
  llvm::SmallVector<std::pair<const clang::FieldDecl *, SharedValue>, 0>
      Members;

  static Value unknown(Symbol Id);
  static Value integer(int64_t Number);

  std::optional<int64_t> constant() const;
  /// As a condition, if it is the same on every path.
  std::optional<bool> truth() const;

  const Value *member(const clang::FieldDecl *Field) const;
  void setMember(const clang::FieldDecl *Field, Value Member);

  void profile(llvm::FoldingSetNodeID &ID) const;
  bool operator==(const Value &Other) const;
};

/// What holds for both. If they are not the same value, the result is \p Id.
Value join(const Value &A, const Value &B, Symbol Id);

/// Gives up the high bits of what changed from \p Before, so that a loop
/// settles in a few rounds.
void widen(Value &After, const Value &Before);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_VALUE_H

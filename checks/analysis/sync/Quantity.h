//===- Quantity.h - A value in one sample thread ----------------*- C++ -*-===//
//
// Each unknown stands as a hash, and sums and products of unknowns are computed
// on the hashes. So two quantities are equal just if the values are, for all
// inputs.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_QUANTITY_H
#define TL_ATOMIC_ANALYSIS_SYNC_QUANTITY_H

#include "analysis/domains/Term.h"
#include "analysis/sync/Conditions.h"

namespace tl_atomic {

/// What a value comes from. Bits 0 to 5 are those of its Coordinate.
enum Origin : uint16_t {
  FromThread = 7 << ThreadIndex,
  FromBlock = 7 << BlockIndex,
  /// Something that the analysis cannot compute, such as an elected lane.
  FromUnknown = 1 << 6,
  FromData = 1 << 7,
  /// What an atomic or volatile read gave, which can single one thread out.
  FromStrongRead = 1 << 8,
  FromSharedMemory = 1 << 9,
  FromReduction = 1 << 10,
  /// Is itself an address in shared memory.
  IntoSharedMemory = 1 << 11,
  /// Which lanes are active, which can single out one in each warp.
  FromActiveLanes = 1 << 12,
  /// A ticket that shares out work, and singles nobody out.
  FromShare = 1 << 13,
  /// Is itself a thread's own array; and one in which data has been stored.
  WholeArray = 1 << 14,
  HoldsData = 1 << 15,
};

struct Quantity {
  /// Which of the parts an unknown belongs to.
  enum Level : uint8_t {
    /// Arguments and tickets, which do not make two threads' addresses meet.
    Fixed,
    /// Data that the threads of a block have in common.
    BlockData,
    ThreadData,
  };

  static Quantity exact(int64_t Number, uint16_t Origins = 0);
  static Quantity unknown(uint64_t Hash, Level Part, uint16_t Origins);
  /// Some function of \p Operands, which \p Which tells from others.
  static Quantity derived(uint64_t Which, llvm::ArrayRef<Quantity> Operands);
  static Quantity fromCondition(Condition C, const Quantity &A,
                                const Quantity &B);

  bool isExact() const { return !(Parts[0] | Parts[1] | Parts[2]); }
  bool hasData() const { return Parts[BlockData] || Parts[ThreadData]; }
  bool comesFrom(uint16_t Any) const { return Origins & Any; }
  Level level() const;
  /// The sum of the parts.
  uint64_t subject() const { return Parts[0] + Parts[1] + Parts[2]; }
  uint64_t hash() const;
  bool operator==(const Quantity &Other) const {
    return Parts == Other.Parts && Offset == Other.Offset;
  }

  /// The value is the sum of these.
  std::array<uint64_t, 3> Parts{};
  int64_t Offset = 0;
  /// For a truth value that is not exact, its formula.
  Condition Truth = Always;
  uint16_t Origins = 0;
  /// The lane bits across which a butterfly has made it the same.
  uint8_t Agreed = 0;
  /// The sum of the parts is above zero, as a grid's extent is.
  bool IsPositive = false;
};

Condition truthOf(const Quantity &Number, Conditions &Table);

/// \p Base plus \p Scale times \p Index.
Quantity offsetBy(Quantity Base, const Quantity &Index, int64_t Scale);

/// How often \p Divisor goes into \p Number, if that is a plain multiple of it.
std::optional<int64_t> wholeQuotient(const Quantity &Number,
                                     const Quantity &Divisor);

Quantity convertQuantity(Quantity Number, Element Type);

Quantity calculateQuantity(clang::BinaryOperatorKind Op, const Quantity &L,
                           const Quantity &R, Element Type, Conditions &Table);

/// \p Then or \p Else, by a \p Test that is not exact.
Quantity chooseQuantity(const Quantity &Test, const Quantity &Then,
                        const Quantity &Else, Conditions &Table);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_QUANTITY_H

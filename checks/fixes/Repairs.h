//===- Repairs.h - Fixes that leave the callee as it is ---------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_REPAIRS_H
#define TL_ATOMIC_FIXES_REPAIRS_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// Makes a comparison with zero test the sign bit.
std::optional<Fix> testSignBit(const clang::Expr *Comparison,
                               const UnitFacts &Facts);

/// Makes a floating equality test compare bits.
std::optional<Fix> compareBits(const clang::Expr *Comparison,
                               const UnitFacts &Facts);

/// Cuts the lane that a CAS loop inserts to its width.
std::optional<Fix> maskLane(const LaneFacts &Lane, UnitFacts &Facts);

/// Replaces an order that a load or store cannot have by the one that it can.
std::optional<Fix> legaliseOrder(const CallSite &Site, const UnitFacts &Facts);

/// Switches a PTX min or max between its signed and unsigned types.
std::optional<Fix> flipSignedness(const AtomicCall &Call,
                                  const UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_REPAIRS_H

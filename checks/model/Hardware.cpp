//===- Hardware.cpp - What the machine code of an atomic is ---------------===//

#include "model/Hardware.h"

namespace tl_atomic {

/// The machine updates nothing narrower than a word, but a mask lets the
/// runtime set a few of its bits. All arithmetic on bool comes to that.
static bool isNarrowLoop(Family From, Operation Op, Element Type) {
  const bool IsLogic = Type.Kind == Scalar::Bool && Op <= Operation::Max;
  return From != Family::Runtime || !(isBitwise(Op) || IsLogic);
}

static bool isIntegerLoop(Operation Op, unsigned Bits, bool IsShared) {
  return Bits > 64 || (Bits == 64 && (IsShared || Op == Operation::Inc ||
                                      Op == Operation::Dec));
}

bool isCasLoop(Family From, Operation Op, Element Type, bool IsShared,
               Target Pass) {
  if (Op == Operation::Load || Op == Operation::Store || !Type.isKnown())
    return false;
  if (isTransfer(Op))
    return Type.bits() < 32;
  if (Type.isInteger())
    return Type.laneBits() < 32 ? isNarrowLoop(From, Op, Type)
                                : isIntegerLoop(Op, Type.laneBits(), IsShared);
  // The runtime orders wide floats as integers.
  if (isMinMax(Op) && Type.laneBits() >= 32)
    return From != Family::Runtime ||
           isIntegerLoop(Op, Type.laneBits(), IsShared);
  if (IsShared || Type.laneBits() < 16 || Type.bits() < 32)
    return true;
  return (isMinMax(Op) || Type.Kind == Scalar::BF16) && Pass.lacks(90);
}

} // namespace tl_atomic

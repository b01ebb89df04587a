//===- Hardware.cpp - What the machine code of an atomic is ---------------===//

#include "model/Hardware.h"

namespace tl_atomic {

bool isCasLoop(Family From, Operation Op, Element Type, bool IsShared,
               Target Pass) {
  if (Op == Operation::Load || Op == Operation::Store || !Type.isKnown())
    return false;
  if (Type.isInteger() || isTransfer(Op))
    return Type.bits() < 32 ||
           (IsShared && Type.bits() == 64 && !isTransfer(Op));
  if (IsShared)
    return From != Family::Runtime || !isMinMax(Op) || Type.bits() != 32;
  // The runtime orders wide floats as integers, and pads a half to a pair.
  if (isMinMax(Op))
    return From == Family::Runtime ? Type.laneBits() < 32 : From != Family::Ptx;
  if (Type.laneBits() < 16 || (Type.Kind == Scalar::BF16 && Pass.lacks(90)))
    return true;
  return Type.bits() == 16;
}

} // namespace tl_atomic

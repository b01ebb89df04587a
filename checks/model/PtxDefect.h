//===- PtxDefect.h - Instructions that no target assembles ------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_PTXDEFECT_H
#define TL_ATOMIC_MODEL_PTXDEFECT_H

#include "model/Ptx.h"
#include "model/Target.h"

namespace tl_atomic {

/// The part of an instruction that is at fault.
enum class PtxPart : uint8_t {
  /// The operation, the type or the operands.
  Type,
  /// The order or the scope.
  Order,
  Space,
};

/// Why ptxas rejects \p Part of \p I on every target; empty if it does not, or
/// if some release accepts it.
std::string ptxDefect(const PtxInstruction &I, PtxPart Part);

/// Whether \p I has no defect, and \p Pass has the instruction.
bool assembles(const PtxInstruction &I, const Target &Pass);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_PTXDEFECT_H

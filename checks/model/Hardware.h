//===- Hardware.h - What the machine code of an atomic is -------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_HARDWARE_H
#define TL_ATOMIC_MODEL_HARDWARE_H

#include "model/Support.h"

namespace tl_atomic {

/// Whether \p Op on \p Type, which \p From provides on \p Pass, runs as a loop
/// of compare-and-swap in its library or in the machine code.
/// test/checks/test_machine_code.py holds this against nvdisasm.
bool isCasLoop(Family From, Operation Op, Element Type, bool IsShared,
               Target Pass);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_HARDWARE_H

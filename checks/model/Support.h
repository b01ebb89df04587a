//===- Support.h - What is legal, and from which target on ------*- C++ -*-===//
//
// The one table of truth. The rules and docs/support.md read it, and the
// conformance tests hold it against nvcc and ptxas.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_MODEL_SUPPORT_H
#define TL_ATOMIC_MODEL_SUPPORT_H

#include "model/Api.h"
#include "model/Element.h"
#include "model/Ptx.h"
#include "model/Target.h"

namespace tl_atomic {

/// The first architecture with a feature; nothing if none has it.
using Since = std::optional<Arch>;

/// Every architecture that a supported toolkit compiles for.
inline constexpr Arch AnyArch = 50;
inline constexpr Arch BulkArch = 90;
inline constexpr Arch RuntimeArch = 60;
/// Bulk reductions take addresses and sizes in multiples of this many bytes.
inline constexpr unsigned BulkGranule = 16;
inline constexpr unsigned TensorTileAlignment = 128;

/// For a built-in of shape \p Shape on a pointer to \p Type.
Since builtinSupport(const Api &Shape, Element Type);

/// For exchange and compare-and-swap on any aligned 16-byte type.
Since wideBuiltinSupport(Operation Op);

/// For a __nv_atomic_* function. A generic one takes any type as the unsigned
/// integer of its size.
Since nvAtomicSupport(const Api &Shape, Element Type);

/// For the operation, the type and the qualifiers that need a newer target.
Since ptxSupport(const PtxInstruction &I);

/// Whether the hardware's instruction is atomic on the shared memory of another
/// block. Where it is not, ptxas falls back on a plain load and store.
bool isAtomicOnRemote(Operation Op, Element Type);

/// Whether the form exists for global memory only, whatever it is spelled with.
bool isGlobalOnly(Family From, Operation Op, Element Type, bool IsPtxVector);

enum class TensorSupport : uint8_t { No, Undocumented, Yes };

/// For a tensor reduction through a descriptor of type \p Type.
TensorSupport tensorSupport(Operation Op, Scalar Type);

/// The type that a CUtensorMapDataType stands for.
Scalar tensorMapType(uint64_t Enumerator);

/// Whether the runtime has \p Op on a pointer to \p Type.
bool runtimeSupports(Operation Op, Element Type);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_SUPPORT_H

//===- Support.cpp - What is legal, and from which target on --------------===//

#include "model/Support.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace tl_atomic {
namespace {

/// A set of the enumerators of \p Enum.
template <class Enum> class Set {
public:
  constexpr Set(std::initializer_list<Enum> Members) {
    for (const Enum Member : Members)
      Mask |= 1U << static_cast<unsigned>(Member);
  }
  constexpr bool contains(Enum Member) const {
    return Mask & (1U << static_cast<unsigned>(Member));
  }

private:
  unsigned Mask = 0;
};

struct Row {
  Set<Operation> Ops;
  Set<Scalar> Types;
  uint8_t Lanes = 1;
  Arch From = AnyArch;
};

using O = Operation;
using S = Scalar;

} // namespace

// Built-ins that also have _block and _system forms.
static constexpr Row ScopedBuiltins[] = {
    {{O::Add, O::Exchange}, {S::S32, S::U32, S::U64, S::F32}},
    {{O::Add}, {S::F64}, 1, 60},
    {{O::Add}, {S::F32}, 2, 90},
    {{O::Add}, {S::F32}, 4, 90},
    {{O::Sub}, {S::S32, S::U32}},
    {{O::Min, O::Max, O::And, O::Or, O::Xor}, {S::S32, S::U32, S::S64, S::U64}},
    {{O::Inc, O::Dec}, {S::U32}},
    {{O::CompareSwap}, {S::S32, S::U32, S::U64}}};

static constexpr Row UnscopedBuiltins[] = {{{O::Add}, {S::F16}, 1, 70},
                                           {{O::Add}, {S::F16}, 2, 60},
                                           {{O::Add}, {S::BF16}, 1},
                                           {{O::Add}, {S::BF16}, 2},
                                           {{O::CompareSwap}, {S::U16}, 1, 70}};

static constexpr Row ScalarPtx[] = {
    {{O::Add}, {S::S32, S::U32, S::U64, S::F32}},
    {{O::Add}, {S::F64}, 1, 60},
    {{O::Add}, {S::F16}, 1, 70},
    {{O::Add}, {S::F16}, 2, 60},
    {{O::Add}, {S::BF16}, 1, 90},
    {{O::Add}, {S::BF16}, 2, 90},
    {{O::Min, O::Max}, {S::S32, S::U32, S::S64, S::U64}},
    {{O::Inc, O::Dec}, {S::U32}},
    {{O::And, O::Or, O::Xor, O::Exchange, O::CompareSwap}, {S::U32, S::U64}},
    {{O::CompareSwap}, {S::U16}, 1, 70},
    {{O::Exchange, O::CompareSwap}, {S::Int128}, 1, 90}};

static constexpr Row VectorPtx[] = {
    {{O::Add}, {S::F32}, 2, 90},
    {{O::Add}, {S::F32}, 4, 90},
    {{O::Add, O::Min, O::Max}, {S::F16, S::BF16}, 2, 90},
    {{O::Add, O::Min, O::Max}, {S::F16, S::BF16}, 4, 90},
    {{O::Add, O::Min, O::Max}, {S::F16, S::BF16}, 8, 90}};

// Into a cluster's shared memory, and into global memory too.
static constexpr Row BulkAnywhere[] = {
    {{O::Add}, {S::S32, S::U32, S::U64}, 1, BulkArch},
    {{O::Min, O::Max}, {S::S32, S::U32}, 1, BulkArch},
    {{O::Inc, O::Dec, O::And, O::Or, O::Xor}, {S::U32}, 1, BulkArch}};

static constexpr Row BulkGlobal[] = {
    {{O::Add}, {S::F16, S::BF16, S::F32, S::F64}, 1, BulkArch},
    {{O::Min, O::Max}, {S::S64, S::U64, S::F16, S::BF16}, 1, BulkArch},
    {{O::And, O::Or, O::Xor}, {S::U64}, 1, BulkArch}};

static constexpr Row Tensor[] = {
    {{O::Add}, {S::F16, S::BF16, S::F32, S::S32, S::U32, S::U64}},
    {{O::Min, O::Max}, {S::F16, S::BF16, S::S32, S::U32, S::S64, S::U64}},
    {{O::Inc, O::Dec}, {S::U32}},
    {{O::And, O::Or, O::Xor}, {S::S32, S::U32, S::S64, S::U64}}};

static Since lookUp(llvm::ArrayRef<Row> Table, Operation Op, Element Type) {
  for (const Row &R : Table)
    if (R.Ops.contains(Op) && R.Types.contains(Type.Kind) &&
        R.Lanes == Type.Lanes)
      return R.From;
  return std::nullopt;
}

static Since atLeast(Since From, Arch Floor) {
  return From ? Since(std::max(*From, Floor)) : From;
}

Since builtinSupport(const Api &Shape, Element Type) {
  // uint1 and its like are classes of their own, which analysis marks so.
  if (Type.Spelled != Spelling::Native)
    return std::nullopt;
  const Since Scoped = lookUp(ScopedBuiltins, Shape.Op, Type);
  if (Shape.Visibility != Scope::Device)
    return atLeast(Scoped, 60);
  return Scoped ? Scoped : lookUp(UnscopedBuiltins, Shape.Op, Type);
}

Since wideBuiltinSupport(Operation Op) {
  return Op == O::Exchange || Op == O::CompareSwap ? Since(90) : std::nullopt;
}

bool lacksNoFtz(const PtxInstruction &I) {
  return I.Type.isFloating() && I.Type.laneBits() == 16 && !I.HasNoFtz;
}

static Since formSupport(const PtxInstruction &I) {
  switch (I.Code) {
  case Opcode::Atom:
  case Opcode::Red:
    if (lacksNoFtz(I))
      return std::nullopt;
    return I.IsVector ? lookUp(VectorPtx, I.Op, I.Type)
                      : lookUp(ScalarPtx, I.Op, I.Type);
  case Opcode::Bulk:
    if (const Since From = lookUp(BulkAnywhere, I.Op, I.Type))
      return From;
    return I.Space == StateSpace::Shared ? std::nullopt
                                         : lookUp(BulkGlobal, I.Op, I.Type);
  case Opcode::BulkTensor:
    return BulkArch;
  default:
    return AnyArch;
  }
}

Since ptxSupport(const PtxInstruction &I) {
  return atLeast(
      formSupport(I),
      std::max({I.HasScope ? 60U : 0U, I.Semantics ? 70U : 0U,
                I.HasCacheHint ? 80U : 0U, I.NeedsCluster ? 90U : 0U}));
}

bool isGlobalOnly(Family From, Operation Op, Element Type, bool IsPtxVector) {
  if (isTransfer(Op))
    return false;
  return IsPtxVector ||
         (From == Family::Builtin && Type.Kind == S::F32 && Type.Lanes > 1);
}

TensorSupport tensorSupport(Operation Op, Scalar Type) {
  if (lookUp(Tensor, Op, {Type}))
    return TensorSupport::Yes;
  return Op == O::Add && Type == S::F64 ? TensorSupport::Undocumented
                                        : TensorSupport::No;
}

Scalar tensorMapType(uint64_t Enumerator) {
  // The last three are the flush-to-zero and TensorFloat kinds of float32.
  static constexpr Scalar Types[] = {S::U8,  S::U16, S::U32, S::S32, S::U64,
                                     S::S64, S::F16, S::F32, S::F64, S::BF16,
                                     S::F32, S::F32, S::F32};
  return Enumerator < std::size(Types) ? Types[Enumerator] : S::Unknown;
}

bool runtimeSupports(Operation Op, Element Type) {
  if (!Type.isKnown() || Type.Kind == S::Int128 || Op == O::Mul ||
      Type.Spelled == Spelling::Configured)
    return false;
  if (Type.Spelled == Spelling::Enum)
    return isTransfer(Op);
  const bool Adds = Op == O::Add || Op == O::Sub;
  if (Type.Spelled == Spelling::Complex)
    return Adds;
  if (Type.Lanes > 1)
    return Type.Lanes != 3 && (Adds || isMinMax(Op));
  if (Op == O::Inc || Op == O::Dec)
    return Type.isInteger() && Type.Kind != S::Bool;
  return !isBitwise(Op) || Type.isInteger();
}

} // namespace tl_atomic

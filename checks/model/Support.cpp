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

static constexpr Row AsyncPtx[] = {
    {{O::Add}, {S::S32, S::U32, S::S64, S::U64}},
    {{O::Min, O::Max}, {S::S32, S::U32}},
    {{O::Inc, O::Dec, O::And, O::Or, O::Xor}, {S::U32}}};

// The vector forms of multimem are those of atom and red.
static constexpr Row Multimem[] = {
    {{O::Add}, {S::S32, S::U32, S::U64, S::F32, S::F64}},
    {{O::Add}, {S::F16, S::BF16}, 2},
    {{O::Min, O::Max}, {S::S32, S::U32, S::S64, S::U64}},
    {{O::And, O::Or, O::Xor}, {S::U32, S::U64}}};

// What multimem.ld_reduce has besides, and multimem.st.
static constexpr Row MultimemTransfers[] = {
    {{O::Store}, {S::S32, S::U32, S::S64, S::U64, S::F32, S::F64}},
    {{O::Store}, {S::F32}, 2},
    {{O::Store}, {S::F32}, 4},
    {{O::Store, O::Min, O::Max}, {S::F16, S::BF16}, 2},
    {{O::Store}, {S::F16, S::BF16}, 4},
    {{O::Store}, {S::F16, S::BF16}, 8},
    {{O::Store, O::Add, O::Min, O::Max}, {S::E4M3, S::E5M2}, 4, 100},
    {{O::Store, O::Add, O::Min, O::Max}, {S::E4M3, S::E5M2}, 8, 100},
    {{O::Store, O::Add, O::Min, O::Max}, {S::E4M3, S::E5M2}, 16, 100}};

static constexpr Row NvAtomics[] = {
    {{O::Add, O::Sub}, {S::S32, S::U32, S::U64, S::F32, S::F64}},
    {{O::Min, O::Max, O::And, O::Or, O::Xor, O::Exchange, O::CompareSwap,
      O::Load, O::Store},
     {S::S32, S::U32, S::S64, S::U64}},
    {{O::Load, O::Store}, {S::Bool, S::S8, S::U8, S::S16, S::U16}},
    {{O::Load, O::Store}, {S::Int128}, 1, 70},
    {{O::CompareSwap}, {S::S16, S::U16}, 1, 70},
    {{O::Exchange, O::CompareSwap}, {S::Int128}, 1, 90}};

static constexpr Row NotOnRemote[] = {
    {{O::Min, O::Max, O::And, O::Or, O::Xor}, {S::S64, S::U64}},
    {{O::Add}, {S::F16, S::BF16}, 2}};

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

Since nvAtomicSupport(const Api &Shape, Element Type) {
  if (Type.Spelled == Spelling::Enum && isTransfer(Shape.Op))
    return std::nullopt;
  return atLeast(lookUp(NvAtomics, Shape.Op, Type), 60);
}

static Since multimemSupport(const PtxInstruction &I) {
  const Operation Op = I.Reduction.value_or(I.Op);
  if (I.Code != Opcode::Red)
    if (const Since From = lookUp(MultimemTransfers, Op, I.Type))
      return From;
  return I.IsVector ? lookUp(VectorPtx, Op, I.Type)
                    : lookUp(Multimem, Op, I.Type);
}

static Since loadStoreSupport(Element Type) {
  if (!Type.isKnown() || (Type.isFloating() && Type.laneBits() < 32))
    return std::nullopt;
  if (Type.Kind == S::Int128)
    return Type.Lanes == 1 ? Since(70) : std::nullopt;
  if (Type.bits() > 256)
    return std::nullopt;
  return Type.bits() == 256 ? 100 : AnyArch;
}

static Since formSupport(const PtxInstruction &I) {
  if (I.has("multimem"))
    return multimemSupport(I);
  switch (I.Code) {
  case Opcode::Red:
    if (isTransfer(I.Op))
      return std::nullopt;
    if (I.has("async"))
      return lookUp(AsyncPtx, I.Op, I.Type);
    [[fallthrough]];
  case Opcode::Atom:
    return I.IsVector ? lookUp(VectorPtx, I.Op, I.Type)
                      : lookUp(ScalarPtx, I.Op, I.Type);
  case Opcode::Load:
  case Opcode::Store:
    return loadStoreSupport(I.Type);
  case Opcode::Bulk:
    if (const Since From = lookUp(BulkAnywhere, I.Op, I.Type))
      return From;
    return I.Space == StateSpace::Shared ? std::nullopt
                                         : lookUp(BulkGlobal, I.Op, I.Type);
  default:
    return AnyArch;
  }
}

static Arch mbarrierArch(const PtxInstruction &I) {
  const bool HasCount = (I.has("arrive") || I.has("arrive_drop")) &&
                        I.OperandCount > 2 && !I.has("noComplete");
  return HasCount || I.Semantics == Order::Relaxed ? 90 : 80;
}

/// The first architecture that has all the words of \p I.
static Arch qualifierArch(const PtxInstruction &I) {
  static constexpr std::pair<llvm::StringLiteral, Arch> Words[] = {
      {"fence", 70},           {"L2::cache_hint", 80},
      {"L2::256B", 80},        {"cluster", 90},
      {"shared::cluster", 90}, {"multimem", 90},
      {"expect_tx", 90},       {"complete_tx", 90},
      {"try_wait", 90},        {"tensormap::generic", 90}};
  Arch From = AnyArch;
  if (!I.has("membar"))
    From = I.Semantics ? 70 : I.HasScope ? 60 : AnyArch;
  for (const auto &[Word, Needed] : Words)
    if (I.has(Word))
      From = std::max(From, Needed);
  if (I.has("mbarrier"))
    return std::max(From, mbarrierArch(I));
  if (!I.has("async"))
    return From;
  // red.async and st.async came to global memory later.
  const bool IsGlobal =
      I.Space == StateSpace::Global || I.Semantics == Order::Release;
  return IsGlobal && (I.has("red") || I.has("st")) ? 100 : 90;
}

Since ptxSupport(const PtxInstruction &I) {
  return atLeast(formSupport(I), qualifierArch(I));
}

bool isAtomicOnRemote(Operation Op, Element Type) {
  return !lookUp(NotOnRemote, Op, Type);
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

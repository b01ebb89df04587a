//===- PtxDefect.cpp - Instructions that no target assembles --------------===//

#include "model/PtxDefect.h"
#include "model/Support.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tl_atomic {

/// The first of \p Words that \p I has.
static StringRef firstOf(const PtxInstruction &I, ArrayRef<StringRef> Words) {
  const auto *Found =
      find_if(Words, [&](StringRef Word) { return I.has(Word); });
  return Found == Words.end() ? StringRef() : *Found;
}

static bool isTransferForm(const PtxInstruction &I) {
  return I.Code == Opcode::Load || I.Code == Opcode::Store;
}

static bool signalsBarrier(const PtxInstruction &I) {
  return I.has("mbarrier::complete_tx::bytes");
}

static std::string missingForm(const PtxInstruction &I, Operation Op) {
  const std::string Type = I.Type.name();
  if (I.Code == Opcode::Bulk)
    return formatv("there is no bulk {0} for {1} in this state space", name(Op),
                   Type);
  if (I.Code == Opcode::Red && isTransfer(Op))
    return formatv("red has no {0}; use atom", name(Op));
  if (I.has("multimem"))
    return formatv("this multimem form has no {0} for {1}", name(Op), Type);
  if (I.has("async"))
    return formatv("red.async has no {0} for {1}", name(Op), Type);
  return formatv("PTX has no atomic {0} for {1}", name(Op), Type);
}

/// For .noftz, .ftz and the accumulators of multimem.ld_reduce.
static std::string roundingDefect(const PtxInstruction &I, Operation Op) {
  const bool IsHalf = I.Type.isFloating() && I.Type.laneBits() == 16;
  const bool Adds = Op == Operation::Add;
  const bool IsMultimem = I.has("multimem");
  const bool NeedsNoFtz =
      IsHalf && !IsMultimem && (Adds || I.Code != Opcode::Bulk);
  if (NeedsNoFtz && !I.has("noftz") && I.IsUnderstood)
    return formatv("on {0}, PTX requires .noftz", I.Type.name());

  // CUDA 13.5 has .noftz on a float add too.
  const bool TakesNoFtz =
      NeedsNoFtz || (Adds && I.Type.Kind == Scalar::F32 && !IsMultimem);
  const bool Accumulates = Adds && I.Code == Opcode::Load;
  const std::pair<StringRef, bool> Allowed[] = {
      {"ftz", false},
      {"noftz", TakesNoFtz},
      {"acc::f32", Accumulates && IsHalf},
      {"acc::f16",
       Accumulates && I.Type.isFloating() && I.Type.laneBits() == 8}};
  for (const auto &[Word, IsAllowed] : Allowed)
    if (!IsAllowed && I.has(Word))
      return formatv("this {0} on {1} takes no .{2}", name(Op), I.Type.name(),
                     Word);
  return "";
}

static std::string operandDefect(const PtxInstruction &I) {
  if (!I.isPlain() || isTransferForm(I) || !I.IsUnderstood)
    return "";
  const bool Compares = I.Op == Operation::CompareSwap;
  const bool HasHint = I.has("L2::cache_hint");
  if (Compares && HasHint)
    return "a compare-and-swap takes no cache hint";
  const unsigned Count = 2U + (I.Code == Opcode::Atom) + Compares;
  if (I.OperandCount >= Count && I.OperandCount <= Count + HasHint)
    return "";
  return formatv("it takes {0} operands, and has {1}", Count + HasHint,
                 I.OperandCount);
}

static std::string typeDefect(const PtxInstruction &I) {
  if (I.Code >= Opcode::Fence)
    return "";
  if (I.Code == Opcode::BulkTensor)
    return tensorSupport(I.Op, Scalar::U32) == TensorSupport::No
               ? formatv("there is no tensor {0}", name(I.Op)).str()
               : "";
  if (!I.HasOperation && (!isTransferForm(I) || I.has("ld_reduce")))
    return I.IsUnderstood ? "it names no operation" : "";
  if (!I.Type.isKnown())
    return "it names no type";
  const Operation Op = I.Reduction.value_or(I.Op);
  const bool Moves = Op == Operation::Load || Op == Operation::Store;
  if (I.IsUntyped && isArithmetic(Op))
    return formatv("{0} needs a type that says what the bits mean, such as "
                   ".u{1}",
                   name(Op), I.Type.laneBits());
  if (!I.IsUntyped && !isArithmetic(Op) && !Moves && I.Type.bits() >= 32 &&
      !I.IsVector)
    return formatv("{0} takes only untyped bits; write .b{1}", name(Op),
                   I.Type.bits());
  if (!ptxSupport(I))
    return missingForm(I, Op);
  if (!I.IsUntyped && Op == Operation::CompareSwap)
    return "compare_and_swap takes only untyped bits; write .b16";
  const std::string Defect = roundingDefect(I, Op);
  return Defect.empty() ? operandDefect(I) : Defect;
}

static std::string fenceDefect(const PtxInstruction &I) {
  if (I.has("membar"))
    return I.IsUnderstood &&
                   !is_contained({"membar.cta", "membar.gl", "membar.sys"},
                                 I.Mnemonic)
               ? "membar takes only one of .cta, .gl and .sys"
               : "";
  if (I.has("seq_cst"))
    return "PTX spells that order .sc";
  if (I.Semantics == Order::Relaxed)
    return "a fence cannot be relaxed";
  return !I.HasScope && I.IsUnderstood ? "a fence needs a scope, such as .gpu"
                                       : "";
}

static std::string asyncOrderDefect(const PtxInstruction &I) {
  if (signalsBarrier(I))
    return I.Semantics == Order::Relaxed && I.Visibility == Scope::Cluster &&
                   !I.has("mmio")
               ? ""
               : "with an mbarrier, red.async must be .relaxed.cluster";
  if (!I.Semantics || !I.HasScope || I.Visibility > Scope::Device)
    return "without an mbarrier, red.async needs an order, and .gpu or .sys";
  return I.has("mmio") && I.Semantics != Order::Release
             ? "with .mmio, red.async must release"
             : "";
}

/// For the forms on which an order and a scope come together or not at all.
static std::string pairedOrderDefect(const PtxInstruction &I) {
  if (I.Semantics && !I.HasScope)
    return "an order needs a scope, such as .gpu";
  if (!I.Semantics && I.HasScope)
    return "a scope needs an order, such as .relaxed";
  if (I.has("mmio") && I.Visibility != Scope::System)
    return ".mmio needs the scope .sys";
  const StringRef Cache =
      firstOf(I, {"nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  return Cache.empty()
             ? ""
             : formatv("an ordered or volatile access takes no .{0}", Cache)
                   .str();
}

/// Loads that release and stores that acquire are as illegal as in C++, and are
/// left to isLegal.
static std::string orderDefect(const PtxInstruction &I) {
  if (I.Code > Opcode::Fence)
    return "";
  const auto Words = split(I.Mnemonic, '.');
  if (count_if(Words, [](StringRef Word) {
        return ptxOrder(Word) || Word == "volatile" || Word == "weak";
      }) > 1)
    return "it has more than one order";
  if (count_if(Words, ptxScope) > 1)
    return "it has more than one scope";
  if (I.has("gl") && !I.has("membar"))
    return "only membar has .gl; write .gpu";
  if (I.Code == Opcode::Fence)
    return fenceDefect(I);
  if (I.Code > Opcode::Store)
    return "";

  if (I.Semantics == Order::SeqCst)
    return "only a fence can be sequentially consistent";
  if (I.Code == Opcode::Red && I.Semantics && acquires(*I.Semantics))
    return "red returns nothing, so it cannot acquire";
  const bool IsPlainTransfer = isTransferForm(I) && I.isPlain();
  const std::pair<StringRef, bool> Allowed[] = {
      {"weak", isTransferForm(I)},
      {"volatile", IsPlainTransfer},
      {"mmio", IsPlainTransfer || I.has("async")}};
  for (const auto &[Word, IsAllowed] : Allowed)
    if (!IsAllowed && I.has(Word))
      return formatv("this instruction cannot be .{0}", Word);
  if (!I.IsUnderstood)
    return "";
  if (I.has("async"))
    return asyncOrderDefect(I);
  return isTransferForm(I) || I.has("multimem") ? pairedOrderDefect(I) : "";
}

static std::string spaceDefect(const PtxInstruction &I) {
  if (I.Code > Opcode::Store)
    return "";
  // CUDA 13.5 has volatile accesses to local memory.
  if (const StringRef Space = firstOf(I, {"local", "const", "param"});
      !Space.empty() && !(I.IsVolatile && Space == "local"))
    return formatv("the state space .{0} has no atomics", Space);
  if (signalsBarrier(I))
    return I.Space == StateSpace::Generic || I.has("shared::cluster")
               ? ""
               : "with an mbarrier, red.async is for .shared::cluster only";
  const bool IsGlobalOnly = !I.isPlain() || I.has("mmio") ||
                            I.has("L2::cache_hint") ||
                            (I.IsVector && !isTransferForm(I));
  return IsGlobalOnly && I.Space == StateSpace::Shared
             ? "this form is for global memory only"
             : "";
}

std::string ptxDefect(const PtxInstruction &I, PtxPart Part) {
  switch (Part) {
  case PtxPart::Type:
    return typeDefect(I);
  case PtxPart::Order:
    return orderDefect(I);
  case PtxPart::Space:
    return spaceDefect(I);
  }
  llvm_unreachable("all parts are handled");
}

bool assembles(const PtxInstruction &I, const Target &Pass) {
  const Since From = ptxSupport(I);
  return From && !Pass.lacks(*From) && typeDefect(I).empty() &&
         orderDefect(I).empty() && spaceDefect(I).empty();
}

} // namespace tl_atomic

//===- UnsupportedDtype.cpp - tl-atomic-unsupported-dtype -----------------===//

#include "model/PtxDefect.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class UnsupportedDtypeCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fault> judgeNvAtomic(const AtomicCall &Call);
  std::optional<Fault> judgeInstruction(const AtomicCall &Call);
  std::optional<Fix> mend(const AtomicCall &Call) override {
    return retargeter().retarget(*Call.AnchorSite);
  }
};

} // namespace

/// Why \p Type is left out, where the reason is not plain from its name.
static StringRef reason(const AtomicCall &Call) {
  const Element Type = Call.Held;
  if (Type.isInteger() && Type.bits() == 16)
    return ": int16 and uint16 destinations are unsupported";
  if (Type.isInteger() && Type.bits() == 8 && Type.Kind != Scalar::Bool)
    return ": int8 and uint8 destinations are unsupported";
  if (Call.Core->Via != Family::Builtin)
    return "";
  if (Type.Spelled == Spelling::Long)
    return ": no built-in takes int64_t, uint64_t or size_t, which are long "
           "types";
  if (Type.isFloating() && isMinMax(Call.Core->Op))
    return ": the built-ins compare integers only";
  if (Type.Spelled == Spelling::Wrapper)
    return ": the built-ins take CUDA's own types only";
  return "";
}

/// TileLang has no add on 16-bit integers. Its returning form happens to reach
/// libcu++'s emulation, so such a kernel stops compiling once it drops the
/// result.
static bool compilesByAccident(const AtomicCall &Call) {
  const std::optional<Api> &Shape = Call.Site->Shape;
  return !Call.Failed && Shape && Shape->From == Family::TileLang &&
         Shape->Op == Operation::Add && Call.Core->Via == Family::AtomicRef &&
         Call.Core->Type.isInteger() && Call.Core->Type.bits() == 16 &&
         !Call.Site->Callee->getReturnType()->isVoidType();
}

static StringRef nvReason(const Api &Shape, QualType Cell, Element Type) {
  const bool IsGeneric = Shape.Passes == Form::Generic;
  if (!IsGeneric && Cell.hasQualifiers())
    return "it takes no const or volatile object";
  if (!IsGeneric && isTransfer(Shape.Op) &&
      (!Cell->isIntegerType() || Cell->isEnumeralType()))
    return "the forms that end in _n take only integers";
  if (Shape.Op == Operation::Exchange)
    return "it takes objects of 4, 8 or 16 bytes";
  if (Shape.Op == Operation::CompareSwap)
    return "it takes objects of 2, 4, 8 or 16 bytes";
  if (isTransfer(Shape.Op))
    return "it takes objects of 1, 2, 4, 8 or 16 bytes";
  if (isMinMax(Shape.Op) || isBitwise(Shape.Op))
    return "it takes integers of 4 or 8 bytes";
  return Type.Kind == Scalar::S64
             ? "it takes no signed 64-bit integer"
             : "it takes integers of 4 or 8 bytes, float and double";
}

std::optional<Fault>
UnsupportedDtypeCheck::judgeNvAtomic(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const std::optional<Api> Shape = findFunction(A.Name);
  if (A.Available || !Shape)
    return std::nullopt;
  const QualType Cell =
      cast<CallExpr>(A.Node)->getArg(0)->getType()->getPointeeType();
  return Fault{formatv("CUDA has no {0} for {1}: {2}{3}", A.Name, quote(Cell),
                       nvReason(*Shape, Cell, A.Type),
                       suggestRuntime(Call, A.Type, "provides it"))};
}

/// The width of the register that the operand \p Index of \p Asm gets.
static unsigned registerBits(const GCCAsmStmt *Asm, unsigned Index) {
  const unsigned Outputs = Asm->getNumOutputs();
  if (Index >= Outputs + Asm->getNumInputs())
    return 0;
  const std::string Constraint = Index < Outputs
                                     ? Asm->getOutputConstraint(Index)
                                     : Asm->getInputConstraint(Index - Outputs);
  return llvm::StringSwitch<unsigned>(StringRef(Constraint).ltrim("=+&"))
      .Case("h", 16)
      .Cases({"r", "f"}, 32)
      .Cases({"l", "d"}, 64)
      .Default(0);
}

std::optional<Fault>
UnsupportedDtypeCheck::judgeInstruction(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const PtxInstruction &I = *A.Instruction;
  if (const std::string Defect = ptxDefect(I, PtxPart::Type); !Defect.empty())
    return Fault{formatv(
        "{0} does not assemble: {1}{2}", A.Name, Defect,
        A.Available ? suggestRuntime(Call, Call.Held, "has a valid form")
                    : suggestRuntime(Call, A.Type, "provides it"))};
  // Unlike these, a load or store takes a register wider than its type.
  if (!I.RegisterBits || !(A.is(Opcode::Atom) || A.is(Opcode::Red)))
    return std::nullopt;
  for (const std::optional<unsigned> Index : {I.Result, I.Operand})
    if (const unsigned Bits =
            Index ? registerBits(cast<GCCAsmStmt>(A.Node), *Index) : 0;
        Bits && Bits != I.RegisterBits)
      return Fault{formatv("{0} does not assemble: it needs registers of {1} "
                           "bits, and the constraint of operand {2} gives {3}",
                           A.Name, I.RegisterBits, Index.value_or(0), Bits)};
  return std::nullopt;
}

std::optional<Fault> UnsupportedDtypeCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (A.isBulk())
    return std::nullopt;
  if (Call.failsBy(Failure::Referent))
    return Fault{formatv("an atomic_ref to {0} cannot refer to an object of "
                         "type {1}; give it the object's own type",
                         quote(Call.Site->Destination), quote(Call.Object))};
  if (Call.Failed && A.Instruction)
    return Fault{formatv("{0} has no {1} for {2}", A.Name, name(A.Op),
                         quote(Call.Object))};
  if (Call.failsBy(Failure::Type)) {
    std::string Advice =
        suggestRuntime(Call, Call.Held,
                       Call.Held.bits() < 32 || isMinMax(A.Op) ? "emulates it"
                                                               : "provides it");
    if (!avoidsRuntime() &&
        (Call.Held.Spelled == Spelling::Configured ||
         (!Call.Held.isKnown() && Call.Object->isRecordType())))
      Advice = "; if it wraps a number, specialise tl_atomic::native_type for "
               "it and use " +
               runtimeName(A.Op, Call.Site->IsResultUsed);
    return Fault{formatv("{0} has no {1} for {2}{3}{4}", provider(A.Via),
                         A.Name, quote(Call.Object), reason(Call), Advice)};
  }
  if (compilesByAccident(Call))
    return Fault{formatv("TileLang has no atomic add for {0}{1}, and {2} "
                         "compiles only by way of libcu++'s retry loop{3}",
                         quote(Call.Site->Destination), reason(Call),
                         Call.Site->Name,
                         suggestRuntime(Call, A.Type, "emulates it"))};
  if (Call.Failed)
    return std::nullopt;
  if (A.Via == Family::NvAtomic)
    return judgeNvAtomic(Call);
  return A.Instruction ? judgeInstruction(Call) : std::nullopt;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeUnsupportedDtypeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UnsupportedDtypeCheck>(Name, Context);
}

} // namespace tl_atomic

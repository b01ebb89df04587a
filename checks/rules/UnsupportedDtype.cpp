//===- UnsupportedDtype.cpp - tl-atomic-unsupported-dtype -----------------===//

#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class UnsupportedDtypeCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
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

std::optional<Fault> UnsupportedDtypeCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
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
  // ptxas takes bitwise operations under more type names than the ISA lists.
  if (!A.Instruction || A.isBulk() || A.Available || !isArithmetic(A.Op))
    return std::nullopt;
  if (lacksNoFtz(*A.Instruction))
    return Fault{formatv(
        "{0} does not assemble: on {1}, PTX requires .noftz{2}", A.Name,
        A.Type.name(), suggestRuntime(Call, Call.Held, "has a valid form"))};
  return Fault{formatv(
      "{0} does not assemble: PTX has no atomic {1} for {2}{3}", A.Name,
      name(A.Op), A.Type.name(), suggestRuntime(Call, A.Type, "provides it"))};
}

std::unique_ptr<tidy::ClangTidyCheck>
makeUnsupportedDtypeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UnsupportedDtypeCheck>(Name, Context);
}

} // namespace tl_atomic

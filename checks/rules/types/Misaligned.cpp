//===- Misaligned.cpp - tl-atomic-misaligned ------------------------------===//

#include "analysis/events/Threads.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class MisalignedCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
  std::optional<Fault> judgeThreads(const AtomicCall &Call, StringRef Advice);
};

} // namespace

static unsigned alignmentOf(const Access &A) {
  if (A.isBulk())
    return BulkGranule;
  // The runtime falls back on single lanes.
  const unsigned Bits =
      A.Via == Family::Runtime ? A.Type.laneBits() : A.Type.bits();
  return llvm::bit_floor(std::max(Bits / 8, 1U));
}

std::optional<Fault> MisalignedCheck::judgeThreads(const AtomicCall &Call,
                                                   StringRef Advice) {
  const unsigned Alignment = alignmentOf(*Call.Core);
  if (!Call.Context || Call.Core->Destination.isAligned(Alignment) ||
      Call.Core->Destination.IsRealigned)
    return std::nullopt;
  // A narrow element that is updated as a word is tl-atomic-type-pun's subject.
  if (Call.Held.isKnown() && Call.Held.laneBits() < Call.Core->Type.laneBits())
    return std::nullopt;
  const FunctionDecl *Function = Call.Context->Function;
  for (const Launch &Shape : facts().launches(Function)) {
    const auto Pair =
        findMisalignedPair(Call.Happens, Alignment, Call.Context->Table, Shape,
                           isKernel(Function));
    if (!Pair)
      continue;
    Fault F{formatv("the destination of {0} must be aligned to {1} bytes, and "
                    "cannot be in both {2} and {3}{4}",
                    calleeName(Call), Alignment, Pair->first.describe(),
                    Pair->second.describe(), Advice)};
    F.IsStrict = Call.HasNoCaller;
    return F;
  }
  return std::nullopt;
}

std::optional<Fault> MisalignedCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const std::string Callee = calleeName(Call);
  const std::string Advice =
      A.Type.Lanes > 1 ? suggestRuntime(Call, Call.Held, "takes any alignment")
                       : "";
  if (A.Destination.isMisaligned(alignmentOf(A)))
    return Fault{formatv("the destination of {0} must be aligned to {1} bytes, "
                         "and from an aligned base this offset never is{2}",
                         Callee, alignmentOf(A), Advice)};
  if (!A.isBulk() && A.Operand.IsReadMisaligned)
    return Fault{formatv("the value of {0} is loaded as one vector, from an "
                         "offset that is never aligned for it{1}",
                         Callee, Advice)};
  const unsigned TileAlignment =
      A.is(Opcode::BulkTensor) ? TensorTileAlignment : BulkGranule;
  if (A.isBulk() && A.Tile.isMisaligned(TileAlignment))
    return Fault{formatv("the source of {0} must be aligned to {1} bytes, and "
                         "from an aligned base this offset never is",
                         Callee, TileAlignment)};
  if (A.Size.Bits.One.urem(BulkGranule) != 0)
    return Fault{
        formatv("the size of {0} must be a multiple of {1} bytes, and {2}",
                Callee, BulkGranule,
                A.Size.constant()
                    ? "it is " + std::to_string(A.Size.constant().value_or(0))
                    : "it never is")};
  return judgeThreads(Call, Advice);
}

std::optional<Fix> MisalignedCheck::mend(const AtomicCall &Call) {
  const std::optional<Api> &Shape = Call.Site->Shape;
  if (!Shape || Call.Held.Kind != Call.Core->Type.Kind || Call.Held.Lanes > 1 ||
      Call.Core->Destination.isMisaligned(Call.Held.bits() / 8))
    return std::nullopt;
  if (Shape->Lanes > 1 && words().payload(Call.Site->Operand).Lanes == 1)
    return retargeter().retarget(*Call.Site);
  return retargeter().retargetAsLanes(*Call.Site);
}

std::unique_ptr<tidy::ClangTidyCheck>
makeMisalignedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MisalignedCheck>(Name, Context);
}

} // namespace tl_atomic

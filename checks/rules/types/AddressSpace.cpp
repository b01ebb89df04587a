//===- AddressSpace.cpp - tl-atomic-address-space -------------------------===//

#include "model/PtxDefect.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class AddressSpaceCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override {
    // No instruction reaches local or constant memory.
    if (Call.Core->Destination.Spaces & (Local | Constant))
      return std::nullopt;
    return retargeter().retarget(*Call.AnchorSite);
  }
};

} // namespace

/// Whether \p A is an atom or red that is not atomic on another block's memory.
static bool losesRemoteUpdates(const Access &A) {
  // The runtime avoids them, and libcu++ adds 16-bit floats in a loop.
  if (A.Via == Family::Runtime ||
      (A.Instruction && !A.Instruction->isPlain()) ||
      (A.Via == Family::AtomicRef && !A.Type.isInteger()))
    return false;
  return A.Available && !isAtomicOnRemote(A.Op, A.Type);
}

std::optional<Fault> AddressSpaceCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const uint8_t Spaces = A.Destination.Spaces;
  const StringRef Is = llvm::popcount(Spaces) > 1 ? "can be" : "is";
  const std::string Callee = calleeName(Call);
  const StateSpace Named =
      A.Instruction ? A.Instruction->Space : StateSpace::Generic;

  if (A.Instruction && !Call.Failed)
    if (const std::string Defect = ptxDefect(*A.Instruction, PtxPart::Space);
        !Defect.empty())
      return Fault{formatv("{0} does not assemble: {1}", A.Name, Defect)};

  // libcu++ tests for local memory, and generic loads and stores reach it.
  const bool ReachesLocal =
      A.Via == Family::AtomicRef ||
      (Named == StateSpace::Generic &&
       llvm::is_contained({Operation::Load, Operation::Store}, A.Op));
  if ((Spaces & Local) && !ReachesLocal)
    return Fault{formatv("the destination of {0} {1} in local memory, which is "
                         "private to the thread and has no atomics; point at "
                         "the shared or global object, not at a copy",
                         Callee, Is)};
  if ((Spaces & Constant) && A.Op != Operation::Load)
    return Fault{formatv("the destination of {0} {1} in constant memory, which "
                         "a kernel cannot write; declare it __device__",
                         Callee, Is)};
  if ((Spaces & (Shared | Remote)) &&
      (Named == StateSpace::Global ||
       (A.Instruction && A.Instruction->has("multimem")) ||
       isGlobalOnly(A.Via, A.Op, A.Type,
                    A.Instruction && A.Instruction->IsVector)))
    return Fault{formatv("the destination of {0} {1} in shared memory, but "
                         "this form is for global memory only{2}",
                         Callee, Is,
                         suggestRuntime(Call, Call.Held, "works on both"))};
  if ((Spaces & Global) && Named == StateSpace::Shared)
    return Fault{formatv("the destination of {0} {1} in global memory, but "
                         "this form is for shared memory only{2}",
                         Callee, Is,
                         suggestRuntime(Call, Call.Held, "works on both"))};
  if ((Spaces & Remote) && losesRemoteUpdates(A))
    return Fault{formatv("the destination of {0} {1} in another block's shared "
                         "memory, where this {2} on {3} becomes a plain load "
                         "and store and loses updates{4}",
                         Callee, Is, name(A.Op), A.Type.name(),
                         suggestRuntime(Call, A.Type, "is atomic there"))};
  if (A.isBulk() && A.Tile.Spaces && !(A.Tile.Spaces & (Shared | Remote)))
    return Fault{formatv("the source of {0} is not in shared memory, where a "
                         "bulk reduction reads it",
                         Callee)};
  return std::nullopt;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeAddressSpaceCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<AddressSpaceCheck>(Name, Context);
}

} // namespace tl_atomic

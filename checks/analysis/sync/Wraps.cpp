//===- Wraps.cpp - Where an index in the grid starts again ----------------===//

#include "analysis/sync/Wraps.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace tl_atomic {

std::optional<int64_t> periodOf(const Program &Code, unsigned Wrap) {
  const std::optional<int64_t> Number =
      Wrap ? Code.firstValue(Code[Wrap].Inputs[1]) : std::nullopt;
  return Number && Code[Wrap].Op == BO_And
             ? llvm::checkedAdd<int64_t>(*Number, 1)
             : Number;
}

/// Whether \p Node updates a global cell in a way that only its block may
/// share.
static bool isUnshareable(const EventGraph &Graph, const Program &Code,
                          unsigned Node) {
  const Event &E = Graph[Node];
  const Program::Operands &Uses = Code.operands(Node);
  if (!E.writes() || E.Spaces == Shared)
    return false;
  return E.What == Event::Atomic
             ? E.Visibility >= Scope::Block
             : Code.mentions(Uses.Operand, [&](unsigned Index) {
                 return Code[Index].What == Term::Load &&
                        Code[Index].Inputs[0] == Uses.Address;
               });
}

unsigned findWrap(const EventGraph &Graph, const Program &Code,
                  int64_t BlockLength) {
  constexpr int64_t MaxPeriod = 1 << 20;
  const auto IsBlockIndex = [&](unsigned Index) {
    return Code[Index].What == Term::Builtin &&
           Code[Index].Number == BlockIndex;
  };
  const auto Varies = [&](unsigned Index) {
    return Code[Index].What == Term::Load || Code[Index].What == Term::Loop ||
           (Code[Index].What == Term::Builtin &&
            Code[Index].Number / 3 != BlockSize / 3);
  };
  SmallVector<unsigned> Wraps;
  for (const auto &[Index, Each] : llvm::enumerate(Code.steps())) {
    if ((Each.Op != BO_Rem && Each.Op != BO_And) ||
        Code[Each.Inputs[1]].Diverges ||
        !Code.mentions(Each.Inputs[0], IsBlockIndex) ||
        Code.mentions(Each.Inputs[1], Varies))
      continue;
    const std::optional<int64_t> Period = periodOf(Code, Index);
    // What divides the block repeats in the next one already.
    if (Period ? *Period > 1 && *Period <= MaxPeriod &&
                     (!Each.Diverges || BlockLength % *Period != 0)
               : Each.Op == BO_Rem)
      Wraps.push_back(Index);
  }
  if (Wraps.empty())
    return 0;
  // Of several, the one that makes such an update meet another.
  unsigned Best = Wraps.front();
  const auto Takes = [&](unsigned Index) {
    if (llvm::binary_search(Wraps, Index))
      Best = Index;
    return Best == Index;
  };
  for (unsigned Node = 0; Wraps.size() > 1 && Node < Graph.nodes().size();
       ++Node)
    if (isUnshareable(Graph, Code, Node) &&
        Code.mentions(Code.operands(Node).Address, Takes))
      break;
  return Best;
}

} // namespace tl_atomic

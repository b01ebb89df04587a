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

static bool isRemainder(const Program &Code, const Program::Step &Each) {
  const Program::Step &Mask = Code[Code.peel(Each.Inputs[1])];
  return Each.Op == BO_Rem ||
         (Each.Op == BO_And &&
          (Mask.Op == BO_Sub
               ? Code.firstValue(Mask.Inputs[1]) == 1
               : llvm::isMask_32(Code.firstValue(Each.Inputs[1]).value_or(0))));
}

bool dropsQuotient(const Program &Code, unsigned Node) {
  const Program::Operands &Uses = Code.operands(Node);
  // Whether the address has the remainder that goes with \p Quotient.
  const auto IsDropped = [&](unsigned Quotient) {
    const unsigned Whole = Code[Quotient].Inputs[0],
                   Size = Code[Quotient].Inputs[1];
    const auto IsLike = [&](BinaryOperatorKind Op) {
      return [&, Op](unsigned Index) {
        return Code[Index].Op == Op && Code[Index].Inputs[0] == Whole &&
               Code[Index].Inputs[1] == Size;
      };
    };
    return Code[Quotient].Op == BO_Div && Code[Quotient].Diverges &&
           Code.usesBlockIndex(Whole) &&
           Code.mentions(Uses.Address, IsLike(BO_Rem)) &&
           !Code.mentions(Uses.Address, IsLike(BO_Div),
                          /*ThroughLoads=*/true) &&
           llvm::none_of(std::array{BO_Div, BO_LT, BO_GE},
                         [&](BinaryOperatorKind Op) {
                           return Code.mentions(Uses.Guard, IsLike(Op),
                                                /*ThroughLoads=*/true);
                         });
  };
  return onlyWraps(Code, Uses.Address) &&
         Code.mentions(Uses.Operand, IsDropped, /*ThroughLoads=*/true);
}

bool onlyWraps(const Program &Code, unsigned Address) {
  constexpr size_t MaxSteps = 128;
  bool Wraps = false;
  llvm::SmallSetVector<unsigned, 16> Work;
  Work.insert(Address);
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    const Program::Step &Each = Code[Work[Next]];
    if (!Work[Next])
      continue;
    if (Next == MaxSteps || Each.is(BlockIndex) || Each.isObscure() ||
        Each.What == Term::Fetch)
      return false;
    if (isRemainder(Code, Each) && !Code[Each.Inputs[1]].Diverges &&
        !Code.usesBlockIndex(Each.Inputs[1]))
      Wraps |= Code.usesBlockIndex(Each.Inputs[0]);
    else
      Work.insert_range(Each.Inputs);
  }
  return Wraps;
}

/// Whether \p Node updates a global cell in a way that only its block may
/// share.
static bool isUnshareable(const EventGraph &Graph, const Program &Code,
                          unsigned Node) {
  const Event &E = Graph[Node];
  if (!E.writes() || E.Spaces == Shared)
    return false;
  return E.What == Event::Atomic ? E.Visibility >= Scope::Block
                                 : Code.rewrites(Node);
}

unsigned findWrap(const EventGraph &Graph, const Program &Code,
                  int64_t BlockLength) {
  constexpr int64_t MaxPeriod = 1 << 20;
  const auto IsBlockIndex = [&](unsigned Index) {
    return Code[Index].is(BlockIndex);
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

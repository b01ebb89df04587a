//===- Indices.cpp - What the form of a loaded index shows ----------------===//

#include "analysis/sync/Indices.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace tl_atomic {

static bool isFromData(const Program &Code, unsigned Index) {
  return Code[Index].Diverges && Code.mentions(Index, [&](unsigned Each) {
    return Code[Each].Diverges &&
           (Code[Each].What == Term::Load || Code[Each].isObscure());
  });
}

SmallVector<unsigned> dataIndices(const Program &Code, unsigned Node) {
  constexpr size_t MaxSteps = 64;
  SmallVector<unsigned> Found;
  llvm::SmallSetVector<unsigned, 16> Work;
  Work.insert(Code.operands(Node).Address);
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    const unsigned Index = Work[Next];
    const Program::Step &Each = Code[Index];
    if (!isFromData(Code, Index))
      continue;
    if (Work.size() < MaxSteps &&
        (llvm::is_contained({Term::Offset, Term::Cast, Term::Select},
                            Each.What) ||
         llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Shl}, Each.Op)))
      Work.insert_range(
          llvm::drop_begin(Each.Inputs, Each.What == Term::Select));
    else if (Work.size() < MaxSteps && Each.What == Term::Loop &&
             Code[Code.peel(Each.Inputs[0])].folds())
      Work.insert(Each.Inputs[0]);
    else
      Found.push_back(Index);
  }
  llvm::sort(Found);
  return Found;
}

bool picksBin(const Execution &Run, unsigned Node) {
  const Program &Code = Run.Code;
  const SmallVector<unsigned> Indices = dataIndices(Code, Node);
  // A wider mask only unpacks an index.
  constexpr int64_t MaxBins = 1 << 12;
  const auto IsBin = [&](unsigned Index) {
    const Program::Step &Each = Code[Index];
    // A quotient and its remainder may only take an index apart.
    if (Each.Op == BO_Div || Each.Op == BO_Rem ||
        (Each.Op == BO_And &&
         Code.firstValue(Each.Inputs[1]).value_or(MaxBins) < MaxBins &&
         Code.firstValue(Each.Inputs[1]) > 0))
      return Indices.size() == 1;
    // A float that is cut to an integer.
    if (Each.IsPure)
      return Each.Type.isInteger();
    return llvm::any_of(llvm::seq(Node), [&](unsigned Earlier) {
      return Code.operands(Earlier).Result == Index &&
             Run.Graph[Earlier].Size == 1;
    });
  };
  return !Indices.empty() && llvm::all_of(Indices, IsBin);
}

bool setsBit(const Execution &Run, const Action &Write) {
  const Program &Code = Run.Code;
  const Program::Step &Change =
      Code[Code.peel(Code.operands(Write.Node).Operand)];
  const SmallVector<unsigned> Words = dataIndices(Code, Write.Node);
  if (!BinaryOperator::isBitwiseOp(Change.Op) || Words.size() != 1 ||
      !llvm::is_contained({BO_Shr, BO_Div}, Code[Words.front()].Op))
    return false;
  // One number gives the word and the place in it.
  const unsigned Number = Code.peel(Code[Words.front()].Inputs[0]);
  return Code.mentions(Change.Inputs[1], [&](unsigned Each) {
    return Code[Each].Op == BO_Shl && Code.uses(Code[Each].Inputs[1], Number);
  });
}

bool addsSparseRow(const Execution &Run, const Action &Write) {
  const Program &Code = Run.Code;
  const unsigned Loop = Run.Graph.nodes()[Write.Node].Loop;
  const Program::Step &Sum = Code[Code.peel(Code.operands(Write.Node).Operand)];
  return Loop != EventGraph::None &&
         Code[Code.peel(Sum.Inputs[1])].Op == BO_Mul &&
         Code.mentions(Code.loops()[Loop].Repeated, [&](unsigned Index) {
           return Code[Index].What == Term::Load;
         });
}

bool takesOneRow(const Program &Code, unsigned Node) {
  const SmallVector<unsigned> Indices = dataIndices(Code, Node);
  if (Indices.size() != 1 || Code[Indices.front()].What != Term::Load)
    return false;
  const Program::Step &Place =
      Code[Code.peel(Code[Code[Indices.front()].Inputs[0]].Inputs[1])];
  const Program::Step &Start = Code[Code.peel(Place.Inputs[0])];
  if (Place.Op != BO_Add || Start.Op != BO_Mul || Start.Diverges ||
      !Start.Carrier)
    return false;
  return llvm::any_of(Code.conjuncts(Node), [&](unsigned Index) {
    const Program::Step &Test = Code[Code.peel(Index)];
    return Test.Op == BO_LT &&
           Code.peel(Test.Inputs[0]) == Code.peel(Place.Inputs[1]) &&
           llvm::is_contained(
               {Code.peel(Start.Inputs[0]), Code.peel(Start.Inputs[1])},
               Code.peel(Test.Inputs[1]));
  });
}

bool staysInOwnRange(const Program &Code, unsigned Node) {
  const auto IsOwnPlace = [&](unsigned Index) {
    return Code[Index].Diverges && Code.usesBlockIndex(Index) &&
           !isFromData(Code, Index);
  };
  const auto IsInOwnList = [&](unsigned Index) {
    const Program::Step &Element = Code[Code[Index].Inputs[0]],
                        &List = Code[Code.peel(Element.Inputs[0])];
    return Code[Index].What == Term::Load && Element.What == Term::Offset &&
           !Element.Named && List.What == Term::Load &&
           IsOwnPlace(Code[List.Inputs[0]].Inputs[1]);
  };
  const auto CountsOn = [&](unsigned Index) {
    const Program::Step *Number = &Code[Code.peel(Code[Index].Inputs[0])];
    if (Number->Op == BO_Add)
      Number = &Code[Code.peel(Number->Inputs[0])];
    return Code[Index].folds() && Number->What == Term::Loop &&
           IsOwnPlace(Number->Inputs[0]);
  };
  const unsigned Address = Code.operands(Node).Address;
  return Code[Address].Diverges &&
         (Code.mentions(Address, IsInOwnList) ||
          llvm::any_of(dataIndices(Code, Node), CountsOn));
}

bool isLeftToOwner(const Program &Code, unsigned Node) {
  const auto Names = [&](unsigned Entry, unsigned Own) {
    const Program::Step &Read = Code[Code.peel(Entry)];
    return Read.What == Term::Load && isFromData(Code, Read.Inputs[0]) &&
           Code[Own].Diverges && !Code.mentions(Own, [&](unsigned Each) {
             return Code[Each].What == Term::Load && Code[Each].Diverges;
           });
  };
  return Code.mentions(Code.operands(Node).Guard, [&](unsigned Index) {
    const auto [Left, Right, Unused] = Code[Index].Inputs;
    return BinaryOperator::isEqualityOp(Code[Index].Op) &&
           (Names(Left, Right) || Names(Right, Left));
  });
}

} // namespace tl_atomic

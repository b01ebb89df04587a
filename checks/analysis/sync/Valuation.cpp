//===- Valuation.cpp - A program's values in one thread -------------------===//

#include "analysis/sync/Valuation.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::hash_combine;

namespace tl_atomic {

constexpr unsigned MaxValuedDepth = 300;

Valuation::Valuation(const Execution &Run, unsigned Who, Broadcasts &Sent)
    : Run(Run), Who(Who), Me(Run.People.Threads[Who]), Sent(Sent),
      Slots(Run.Code.steps().size()), Trips(Run.Code.loops().size() + 1) {
  set(0, Quantity::exact(1));
}

void Valuation::renew(unsigned Index, Time Now) {
  std::fill(Trips.begin() + Index + 1,
            Trips.begin() + Run.Code.loops()[Index].InnerEnd + 1, Now);
}

void Valuation::enterPhase(Time Now) {
  Phase = Now;
  Stores.clear();
}

Quantity Valuation::unique(uint64_t Key, Quantity::Level Part,
                           uint16_t Origins) const {
  return Quantity::unknown(hash_combine(Key, Who), Part, Origins);
}

void Valuation::refresh(unsigned Index) {
  const Program::Step &S = Run.Code[Index];
  Slot &Own = Slots[Index];
  // That is what it is to its own operands, too.
  Own = {obscure(S.Id ^ Trips[S.Loop]), Trips[S.Loop], S.Loop};
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth < MaxValuedDepth)
    Own.Number = S.Reduces ? reduce(S) : compute(S);
}

Quantity Valuation::load(const Quantity &Address) const {
  const bool IsShared = Address.comesFrom(IntoSharedMemory);
  Quantity::Level Part = Quantity::Fixed;
  if (Address.comesFrom(FromThread | FromUnknown | FromStrongRead | FromShare))
    Part = Quantity::ThreadData;
  else if (IsShared || Address.comesFrom(FromBlock))
    Part = Quantity::BlockData;
  // What singles a thread out does not single out the data that it loads.
  const uint16_t Kept =
      Address.Origins & (FromThread | FromBlock | FromUnknown);
  return Quantity::unknown(
      hash_combine(Address.hash(), IsShared ? Phase : 0,
                   Stores.lookup(Address.Parts[Quantity::Fixed])),
      std::max(Part, Address.level()),
      Kept | FromData | (IsShared ? FromSharedMemory : 0));
}

Quantity Valuation::coordinate(int64_t Which) {
  if (Which == BlockIndex && Me.Period) {
    Quantity Index = (*this)(Me.Period);
    Index.Origins |= 1 << BlockIndex;
    return Index;
  }
  if (Which == LaneIndex)
    return Quantity::exact(Me.Lane, 1 << ThreadIndex);
  if (Which < BlockSize)
    return Quantity::exact(
        (Which < BlockIndex ? Me.Index : Me.Block)[Which % 3], 1 << Which);
  const int64_t Extent =
      (Which < GridSize ? Run.People.BlockExtent : Run.Shape.Grid)[Which % 3];
  return Extent ? Quantity::exact(Extent) : gridExtent(Which % 3);
}

Quantity Valuation::input(const Program::Step &S) const {
  if (!isKernel(Run.Graph.root().Function))
    return obscure(S.Id);
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(S.Named);
  if (const std::optional<int64_t> Given =
          Parameter ? Run.Shape.constant(Parameter) : std::nullopt)
    return Quantity::exact(*Given);
  return Quantity::unknown(hash_combine(S.Id), Quantity::Fixed, 0);
}

Quantity Valuation::exchange(const Program::Step &S) {
  const Quantity Given = (*this)(S.Inputs[0]), Lane = (*this)(S.Inputs[1]);
  const uint64_t Key = hash_combine(S.Id, Trips[S.Loop]);
  const uint16_t Origins = Given.Origins | Lane.Origins;
  // With no operand, it is what a lane learns of those that run with it.
  if (!S.Inputs[0] && S.Number == Shift)
    return unique(Key, Quantity::Fixed, FromActiveLanes | (1 << ThreadIndex));
  switch (S.Number) {
  case BlockTotal:
    return Quantity::unknown(
        hash_combine(Key, Me.BlockId), Quantity::BlockData,
        (Origins & ~(FromThread | FromUnknown | FromStrongRead)) |
            FromReduction | FromSharedMemory);
  case WarpTotal:
    return Quantity::unknown(hash_combine(Key, Me.WarpId, Lane.hash()),
                             Given.level(), Origins | FromReduction);
  case Broadcast:
    break;
  default:
    return unique(Key, Given.level(), Origins);
  }
  const Quantity Width = (*this)(S.Inputs[2]);
  if (!Lane.isExact() || !Width.isExact() || Width.Offset <= 0)
    return Quantity::unknown(hash_combine(Key, Me.WarpId, Lane.hash()),
                             Given.level(), Origins);
  const int64_t Lanes = S.Inputs[2] ? Width.Offset : 32;
  const int64_t Source =
      (Me.Lane / Lanes * Lanes) + (Lane.Offset & (Lanes - 1));
  const uint64_t From = symbol(Key, Me.WarpId, Source);
  if (Source == Me.Lane)
    return Sent[From] = Given;
  return Sent.lookup_or(From, Quantity::unknown(From, Given.level(), Origins));
}

Quantity Valuation::reduce(const Program::Step &S) {
  const Quantity Own = (*this)(S.Reduces);
  const Program::Step &Shuffle = Run.Code[S.Shuffle];
  const Quantity Distance = (*this)(Shuffle.Inputs[1]);
  const uint8_t Agreed = Shuffle.Number == Butterfly && Distance.isExact()
                             ? Own.Agreed | Distance.Offset
                             : 0;
  Quantity Total = Quantity::unknown(
      hash_combine(S.Id, Trips[S.Loop], Me.WarpId, Me.Lane & ~Agreed),
      Own.level(), Own.Origins | FromReduction);
  Total.Agreed = Agreed;
  return Total;
}

/// What cannot be computed may stand for a thread, and \p Test may then elect
/// one. It does not if it is a bound, or holds data or a float against a
/// constant, or data against a key that all threads have loaded.
static Quantity demystify(Quantity Test, const Program::Step &S,
                          const Quantity &L, const Quantity &R) {
  const bool HasConstant = L.isExact() || R.isExact();
  const bool IsData =
      Test.comesFrom(FromData) && !Test.comesFrom(FromReduction);
  const auto IsKey = [](const Quantity &Side) {
    return Side.comesFrom(FromData) &&
           !Side.comesFrom(FromThread | FromUnknown);
  };
  const bool ElectsNone = S.Type.isFloating()
                              ? !L.Origins || !R.Origins || IsData
                          : BinaryOperator::isRelationalOp(S.Op)
                              ? !HasConstant || IsData
                              : (HasConstant || IsKey(L) || IsKey(R)) &&
                                    IsData && !L.Truth && !R.Truth;
  if (Test.comesFrom(FromUnknown) && ElectsNone)
    Test.Origins = (Test.Origins & ~FromUnknown) | FromData;
  return Test;
}

/// Compares with each arm of a choice, so that "i < min(32, n)" bounds i.
Quantity Valuation::compare(const Program::Step &S, unsigned Left,
                            unsigned Right, unsigned Splits) {
  constexpr unsigned MaxSplits = 2;
  for (const bool IsLeft : {true, false}) {
    const Program::Step &Choice =
        Run.Code[Run.Code.peel(IsLeft ? Left : Right)];
    if (Splits == MaxSplits || Choice.What != Term::Select || Choice.Reduces ||
        !Choice.Inputs[1] || !Choice.Inputs[2])
      continue;
    const Quantity Test = (*this)(Choice.Inputs[0]);
    if (Test.isExact())
      continue;
    const auto With = [&](unsigned Arm) {
      return compare(S, IsLeft ? Arm : Left, IsLeft ? Right : Arm, Splits + 1);
    };
    return chooseQuantity(Test, With(Choice.Inputs[1]), With(Choice.Inputs[2]),
                          Run.Logic);
  }
  const Quantity L = (*this)(Left), R = (*this)(Right);
  const Quantity Test = calculateQuantity(S.Op, L, R, S.Type, Run.Logic);
  // The block that wraps around is not one that the code singles out.
  if (Me.Period && BinaryOperator::isEqualityOp(S.Op) && !Test.isExact() &&
      !Test.hasData() && Test.comesFrom(FromBlock) && !L.Truth)
    return Quantity::exact(S.Op == BO_NE, Test.Origins);
  // An index that has taken a stride does not come back to where it began.
  if (BinaryOperator::isEqualityOp(S.Op) && !Test.isExact() &&
      Run.Code[Left].Carrier && !L.Truth &&
      L.comesFrom(FromThread | FromBlock) &&
      !L.comesFrom(FromData | FromStrongRead | FromShare) && R.isExact() &&
      L.Offset >= R.Offset && R.Offset >= 0 && Run.Code.isStrided(Left))
    return Quantity::exact(S.Op == BO_NE, Test.Origins);
  return demystify(Test, S, L, R);
}

/// In the block that wraps around, an index in the grid is a multiple of the
/// period and a rest. Any other extent is taken to span it.
std::optional<Quantity> Valuation::divideWrapped(BinaryOperatorKind Op,
                                                 const Quantity &L,
                                                 const Quantity &R) {
  const Quantity Period = (*this)(Me.Period);
  const std::optional<int64_t> Factor =
      Period.isExact() ? std::nullopt : wholeQuotient(L, Period);
  if (!Factor)
    return std::nullopt;
  const Quantity Zero = Quantity::exact(0, L.Origins);
  if (R.isExact()) {
    if (R.Offset <= 0 || *Factor % R.Offset)
      return std::nullopt;
    return Op == BO_Rem ? Zero : offsetBy(Zero, Period, *Factor / R.Offset);
  }
  assumeGreater(R, L);
  return Op == BO_Rem ? L : Zero;
}

/// An extent that divides a thread's index, or groups the blocks, is taken to
/// be at least two, and one that divides an index in the grid to span the
/// sample.
Quantity Valuation::divide(BinaryOperatorKind Op, const Quantity &L,
                           unsigned Right, Element Type) {
  const Quantity R = (*this)(Right);
  const uint16_t Indices =
      Run.Role.groupsBlocks(Right) ? FromThread | FromBlock : FromThread;
  if (const std::optional<int64_t> Factor =
          hasBits(Type) && !R.isExact() ? wholeQuotient(L, R) : std::nullopt)
    return Quantity::exact(Op == BO_Rem ? 0 : *Factor, L.Origins | R.Origins);
  if (Me.Period && hasBits(Type) && !L.isExact() && !R.hasData() &&
      L.comesFrom(FromBlock))
    if (const std::optional<Quantity> Result = divideWrapped(Op, L, R))
      return *Result;
  if (!hasBits(Type) || !L.isExact() || R.isExact() || R.hasData() ||
      L.Offset < 0 || !L.comesFrom(Indices) ||
      (L.Offset > 1 && !L.comesFrom(FromBlock)))
    return calculateQuantity(Op, L, R, Type, Run.Logic);
  if (int64_t &Largest =
          Exceeded.try_emplace(symbol(R.hash()), -1).first->second;
      Largest < L.Offset) {
    Largest = L.Offset;
    assumeGreater(R, L);
  }
  return Quantity::exact(Op == BO_Rem ? L.Offset : 0, L.Origins | R.Origins);
}

void Valuation::assumeGreater(const Quantity &Extent, const Quantity &Index) {
  Assumed = Run.Logic.both(
      Assumed,
      truthOf(calculateQuantity(BO_GT, Extent, Index, {Scalar::S64}, Run.Logic),
              Run.Logic));
}

/// The right operand is not computed if the left one decides.
Quantity Valuation::logical(const Program::Step &S) {
  const Quantity L = (*this)(S.Inputs[0]);
  if (L.isExact() && (L.Offset != 0) == (S.Op == BO_LOr))
    return Quantity::exact(S.Op == BO_LOr, L.Origins);
  return calculateQuantity(S.Op, L, (*this)(S.Inputs[1]), S.Type, Run.Logic);
}

/// The bytes from the start of a thread's own array to the address \p Index.
std::optional<Quantity> Valuation::offsetInArray(unsigned Index,
                                                 unsigned Steps) {
  constexpr unsigned MaxSteps = 16;
  const Program::Step &S = Run.Code[Index];
  if ((S.What == Term::Opaque && !S.Inputs[0]) || S.What == Term::Variable)
    return Quantity::exact(0);
  if (S.What != Term::Offset || Steps == MaxSteps)
    return std::nullopt;
  const std::optional<Quantity> Base = offsetInArray(S.Inputs[0], Steps + 1);
  // Each member of a structure is an array of its own.
  if (!Base || (S.Named && !S.Type.isKnown()))
    return Base;
  return offsetBy(*Base, (*this)(S.Inputs[1]), S.Number);
}

Quantity Valuation::insert(const Program::Step &S) {
  Quantity Name =
      unique(S.Id ^ Trips[S.Loop], Quantity::ThreadData, WholeArray);
  if (!S.Inputs[1]) {
    Arrays.defineEmpty(Name);
    return Name;
  }
  const Quantity Before = (*this)(S.Inputs[0]), Content = (*this)(S.Inputs[2]);
  Name.Origins |= (Before.Origins | Content.Origins) & ~IntoSharedMemory;
  if (Content.comesFrom(FromData))
    Name.Origins |= HoldsData;
  if (const std::optional<Quantity> Offset = offsetInArray(S.Inputs[1]))
    Arrays.defineInsert(Name, Before, *Offset, S.Number, Content);
  return Name;
}

Quantity Valuation::extract(const Program::Step &S) {
  const uint64_t Key = S.Id ^ Trips[S.Loop];
  const std::optional<Quantity> Offset = offsetInArray(S.Inputs[1]);
  if (!Offset)
    return obscure(Key);
  const Quantity Whole = (*this)(S.Inputs[0]);
  // A lane of a vector that was loaded, or given to the kernel.
  if (!Whole.isExact() && !Whole.comesFrom(FromUnknown | WholeArray))
    return Quantity::derived(S.Number, {Whole, *Offset});
  if (const std::optional<Quantity> Content =
          Arrays.extract(Whole, *Offset, S.Number, Run.Logic))
    return *Content;
  // Whichever element it is, it is data.
  if (Whole.comesFrom(HoldsData))
    return unique(Key, Quantity::ThreadData,
                  (Whole.Origins | Offset->Origins) &
                      ~(WholeArray | HoldsData));
  return obscure(Key);
}

Quantity Valuation::select(const Program::Step &S) {
  const Quantity Test = (*this)(S.Inputs[0]);
  if (Test.isExact()) {
    Quantity Chosen = (*this)(S.Inputs[Test.Offset ? 1 : 2]);
    Chosen.Origins |= Test.Origins;
    return Chosen;
  }
  const Quantity Then = (*this)(S.Inputs[1]), Else = (*this)(S.Inputs[2]);
  const Quantity Chosen = chooseQuantity(Test, Then, Else, Run.Logic);
  Arrays.defineChoice(Chosen, Test, Then, Else);
  return Chosen;
}

/// An index that data gives may be any element too if it counts from one, or
/// from the start of a loop's tile.
Quantity Valuation::index(unsigned Index) {
  Quantity Number = (*this)(Index);
  const Program::Step &Less = Run.Code[Run.Code.peel(Index)],
                      &Tile = Run.Code[Run.Code.peel(Less.Inputs[1])];
  if (Less.Op == BO_Sub && Tile.What == Term::Loop && !Tile.Diverges &&
      Number.Parts[Quantity::ThreadData] && Number.Offset < 0)
    Number.Parts[Quantity::ThreadData] += std::exchange(Number.Offset, 0);
  if (Number.Offset != -1 || !Number.Parts[Quantity::ThreadData])
    return Number;
  // The other lanes of a sum may be at the next elements.
  if (Run.Code[Run.Code.peel(Less.Op == BO_Sub ? Less.Inputs[0] : Index)]
          .What != Term::Binary)
    Number.Parts[Quantity::ThreadData] += std::exchange(Number.Offset, 0);
  return Number;
}

Quantity Valuation::compute(const Program::Step &S) {
  const auto Input = [&](unsigned Which) { return (*this)(S.Inputs[Which]); };
  switch (S.What) {
  case Term::Literal:
    return Quantity::exact(S.Number);
  case Term::Builtin:
    return coordinate(S.Number);
  case Term::Input:
    return input(S);
  case Term::Variable: {
    // All declarations of dynamic shared memory begin at one address.
    Quantity Address = Quantity::unknown(
        hash_combine(S.Number == 2 ? 0 : S.Id, S.Number ? Me.BlockId : 0),
        Quantity::Fixed, 0);
    Address.Origins = S.Number ? IntoSharedMemory : 0;
    return Address;
  }
  case Term::Load:
    return load(Input(0));
  case Term::Member:
    return Quantity::derived(hash_combine(S.Named), Input(0));
  case Term::Offset:
    return offsetBy(Input(0), index(S.Inputs[1]), S.Number);
  case Term::Binary:
    if (BinaryOperator::isComparisonOp(S.Op) && hasBits(S.Type))
      return compare(S, S.Inputs[0], S.Inputs[1], 0);
    if (BinaryOperator::isComparisonOp(S.Op) && S.Type.isFloating())
      return demystify(
          calculateQuantity(S.Op, Input(0), Input(1), S.Type, Run.Logic), S,
          Input(0), Input(1));
    if (S.Op == BO_Div || S.Op == BO_Rem)
      return divide(S.Op, Input(0), S.Inputs[1], S.Type);
    // A mask that is one less than a size is the remainder by that.
    if (const Program::Step &Mask = Run.Code[Run.Code.peel(S.Inputs[1])];
        S.Op == BO_And && Mask.Op == BO_Sub &&
        Run.Code.firstValue(Mask.Inputs[1]) == 1 && !Input(1).isExact())
      return divide(BO_Rem, Input(0), Mask.Inputs[0], S.Type);
    return BinaryOperator::isLogicalOp(S.Op)
               ? logical(S)
               : calculateQuantity(S.Op, Input(0), Input(1), S.Type, Run.Logic);
  case Term::Cast:
    return convertQuantity(Input(0), S.Type);
  case Term::Exchange:
    return exchange(S);
  case Term::Select:
    return select(S);
  case Term::Insert:
    return insert(S);
  case Term::Extract:
    return extract(S);
  default:
    if (S.IsPure || S.What == Term::IsNaN)
      return Quantity::derived(S.Number, {Input(0), Input(1), Input(2)});
    Quantity Result = obscure(S.Id ^ Trips[S.Loop]);
    if (S.Inputs[0] && Input(0).comesFrom(FromData))
      Result.Origins |=
          Input(0).Origins & (FromData | FromReduction | FromStrongRead);
    return Result;
  }
}

} // namespace tl_atomic

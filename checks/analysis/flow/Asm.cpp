//===- Asm.cpp - Transfer of inline PTX -----------------------------------===//

#include "analysis/calls/Barriers.h"
#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"
#include "model/PtxDefect.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace tl_atomic {

namespace {

/// One asm statement, whose operands are numbered outputs first.
class AsmTransfer {
public:
  AsmTransfer(Frame &F, const GCCAsmStmt *Asm);
  void run();

private:
  Value operand(std::optional<unsigned> Index) const {
    return Index && *Index < Operands.size() ? Operands[*Index].V : Value();
  }
  Value address(const PtxInstruction &I);
  Access access(const PtxInstruction &I, const Value &Address) const;
  void transferPlain(const PtxInstruction &I, const Value &Address);
  void transfer(const PtxInstruction &I);
  Value output(unsigned Index);

  Frame &F;
  const GCCAsmStmt *Asm;
  std::string Text;
  SmallVector<Typed, 4> Operands;
  /// The outputs that an instruction has loaded.
  llvm::SmallDenseMap<unsigned, Value, 1> Results;
  bool IsUnderstood = false;
};

} // namespace

AsmTransfer::AsmTransfer(Frame &F, const GCCAsmStmt *Asm)
    : F(F), Asm(Asm), Text(Asm->getAsmString()) {
  for (const Stmt *Each : Asm->children())
    Operands.push_back(read(F, cast<Expr>(Each)));
}

Value AsmTransfer::address(const PtxInstruction &I) {
  Value Address = operand(I.Address);
  if (I.Displacement == 0 || !Address.Address)
    return Address;
  Address.Id = F.Table.make(
      {Term::Offset, {Address.Id, F.Table.literal(I.Displacement)}, 1});
  Address.Address->Offset = llvm::KnownBits::add(Address.Address->Offset,
                                                 constantBits(I.Displacement));
  Address.Address->Object = {};
  return Address;
}

Access AsmTransfer::access(const PtxInstruction &I,
                           const Value &Address) const {
  Access A;
  A.Name = I.Mnemonic;
  A.Via = Family::Ptx;
  A.Instruction = I;
  A.Op = I.Op;
  A.Type = I.Type;
  A.Available = ptxSupport(I);
  A.Ordering = I.Semantics.value_or(Order::Relaxed);
  A.Visibility = I.Visibility;
  A.Operand = operand(I.Operand);
  A.Expected = operand(I.Expected);

  if (I.Code == Opcode::BulkTensor)
    A.Descriptor = contentOf(F, Address);
  else if (Address.Address)
    A.Destination = *Address.Address;
  if (I.IsRemote)
    A.Destination.Spaces = Remote;
  if (A.isBulk()) {
    A.Tile = A.Operand.Address.value_or(Pointer());
    A.Operand = contentOf(F, A.Operand);
    // The event's operand is the instruction's: the address of the tile.
    A.Operand.Id = operand(I.Operand).Id;
    A.Size = I.LiteralSize
                 ? Value::integer(static_cast<int64_t>(*I.LiteralSize))
                 : operand(I.Size);
  }

  SmallVector<unsigned> WriteOnly;
  for (unsigned Index = 0; Index < Asm->getNumOutputs(); ++Index)
    if (!Asm->isOutputPlusConstraint(Index))
      WriteOnly.push_back(Index);
  // An input can be tied to an output by its number.
  for (unsigned Index = 0; Index < Asm->getNumInputs(); ++Index)
    if (unsigned Tied = 0;
        llvm::to_integer(Asm->getInputConstraint(Index), Tied))
      llvm::erase(WriteOnly, Tied);
  A.UnwrittenOperand = firstReadBeforeWrite(Text, WriteOnly);
  return A;
}

/// A volatile or weak ld or st.
void AsmTransfer::transferPlain(const PtxInstruction &I, const Value &Address) {
  QualType Type = F.Words.context().VoidTy;
  if (I.IsVolatile || I.has("cv") || (I.has("cg") && I.Code == Opcode::Load))
    Type.addVolatile();
  const size_t Before = F.Events.size();
  if (I.Code == Opcode::Store)
    F.store(Address,
            I.Operand && !I.IsVector ? operand(I.Operand)
                                     : Value::unknown(symbol(Asm)),
            Type, Asm);
  else if (I.Result && I.IsVolatile)
    Results[*I.Result] = F.load(Address, Type, Asm);
  else if (I.Result) {
    const Value Loaded =
        F.derive(Value::unknown(symbol(Asm, *I.Result, Address.Id)),
                 {Term::Load, {Address.Id}});
    F.recordAccess(Event::Read, Address, Loaded.Id, Type, Asm);
    // A thread's own memory has no events, and may change unseen.
    if (F.Events.size() > Before)
      Results[*I.Result] = Loaded;
  }
  if (F.Events.size() > Before)
    F.Events.back().Size = I.Type.bits() / CHAR_BIT;
  else if (!Address.Address)
    F.record({Event::Opaque, Asm});
}

void AsmTransfer::transfer(const PtxInstruction &I) {
  const Value Address = address(I);
  // What is no atomic is an access only in order to be reported.
  if (I.isAtomic() || (!I.IsWeak && !assembles(I, F.Words.target()))) {
    Value Old = perform(F, Asm, access(I, Address), Address.Id);
    if (I.Result)
      Results[*I.Result] = std::move(Old);
  } else if (I.Code == Opcode::Fence) {
    synchronise(F, Event::Fence, Asm, I.Semantics.value_or(Order::SeqCst),
                I.Visibility);
  } else if (I.Code == Opcode::Barrier) {
    synchronise(F, Event::Barrier, Asm, Order::AcqRel, I.Visibility);
  } else if (I.IsVolatile || I.IsWeak) {
    transferPlain(I, Address);
  } else {
    synchronise(F, Event::Opaque, Asm, Order::Relaxed,
                otherSynchronisation(Text));
  }
  if (I.Result && Results.contains(*I.Result)) {
    const Symbol First = Results[*I.Result].Id;
    for (const unsigned Index : I.OtherResults)
      Results[Index] = F.derive(Value::unknown(symbol(First, Index)),
                                Term::pure({First}, symbol(Index)));
  }
  IsUnderstood = true;
}

/// The Coordinate whose register \p Text moves to the operand \p Index.
static std::optional<int64_t> movedCoordinate(StringRef Text, unsigned Index) {
  static const llvm::Regex Move(
      "mov\\.[bsu]32[[:space:]]+%([0-9]+)[[:space:]]*,"
      "[[:space:]]*%+(laneid|(n?tid|n?ctaid)\\.[xyz])");
  for (const StringRef Statement : llvm::split(Text, ';')) {
    SmallVector<StringRef, 4> Parts;
    if (!Move.match(Statement, &Parts) || Parts[1] != llvm::utostr(Index))
      continue;
    if (Parts[2] == "laneid")
      return LaneIndex;
    return llvm::StringSwitch<int>(Parts[3])
               .Case("tid", ThreadIndex)
               .Case("ctaid", BlockIndex)
               .Case("ntid", BlockSize)
               .Default(GridSize) +
           (Parts[2].back() - 'x');
  }
  return std::nullopt;
}

/// Whether \p Text is there only to keep the compiler from moving a value.
static bool onlyPinsOperands(StringRef Text) {
  static const llvm::Regex Idle("^[[:space:]]*(mov\\.[a-z0-9]+[[:space:]]+%0[[:"
                                "space:]]*,[[:space:]]*%0;)?[[:space:]]*$");
  return Idle.match(Text);
}

Value AsmTransfer::output(unsigned Index) {
  if (const auto Loaded = Results.find(Index); Loaded != Results.end())
    return Loaded->second;
  const ArrayRef<Typed> Inputs =
      ArrayRef(Operands).drop_front(Asm->getNumOutputs());
  Symbol Id = symbol(Asm, Index), Given = 0;
  for (const Typed &Input : Inputs) {
    Id = symbol(Id, Input.V.Id);
    Given = F.Table.pair(Given, Input.V.Id);
  }
  if (Asm->isOutputPlusConstraint(Index) && onlyPinsOperands(Text))
    return Operands[Index].V;
  if (mappedOperand(Text) == Index)
    return remoteAddress(Id, Value());
  if (const std::optional<int64_t> Which = movedCoordinate(Text, Index))
    return Value::unknown(F.Table.make({Term::Builtin, {}, *Which}));
  const StringRef Code = Text;
  if (Code.contains("%lanemask_") || Code.contains("activemask") ||
      Code.contains("elect.sync"))
    return F.derive(Value::unknown(Id), {Term::Exchange, {}, Shift});
  if (Code.contains("%globaltimer") || Code.contains("%clock")) {
    Term Now;
    Now.IsClock = true;
    return F.derive(Value::unknown(Id), Now);
  }
  const bool IsPure = Given && !Code.contains('[') && !Code.contains("%%") &&
                      !Code.contains(".sync") &&
                      !Asm->isOutputPlusConstraint(Index);
  return F.derive(areMagnitudes(Inputs) ? Value::unseen(Id)
                                        : Value::unknown(Id),
                  IsPure ? Term::pure({Given}, symbol(Asm, Index))
                         : Term(Term::Opaque, {Given}));
}

void AsmTransfer::run() {
  const StringRef Code = Text;
  const Symbol Unpredicated = F.Guard;
  if (Code.contains('@'))
    F.Guard = F.Table.both(F.Guard, symbol(Asm, "predicate"));
  for (const PtxInstruction &I : readPtx(Text, /*WithWeak=*/true))
    transfer(I);
  F.Guard = Unpredicated;
  if (Code.contains("bra") || Code.contains("bar.arrive") ||
      Code.contains("barrier.arrive"))
    synchronise(F, Event::Opaque, Asm, Order::Relaxed,
                otherSynchronisation(Text));
  else if (Code.contains(".sync") && !IsUnderstood)
    synchronise(F, Event::Converge, Asm, Order::Relaxed, Scope::Warp);
  const unsigned Outputs = Asm->getNumOutputs();
  const bool ConvertsAddress = !IsUnderstood && Outputs == 1 &&
                               Operands.size() == 2 && Code.contains("cvta.");
  if (!IsUnderstood && !ConvertsAddress) {
    for (const Typed &Input : llvm::drop_begin(Operands, Outputs))
      F.escape(Input.V, /*IsReadOnly=*/false);
    if (otherSynchronisation(Text) != Scope::Thread &&
        !Code.contains("bar.warp"))
      synchronise(F, Event::Opaque, Asm, Order::Relaxed,
                  otherSynchronisation(Text));
    else if (Code.contains('['))
      F.record({Event::Opaque, Asm});
  }
  // A register may hold anything, so it gets no meaning from its type.
  for (unsigned Index = 0; Index < Outputs; ++Index)
    F.store(valueOf(F, Asm->getOutputExpr(Index)),
            ConvertsAddress ? Operands.back().V : output(Index),
            mappedOperand(Text) == Index ? Asm->getOutputExpr(Index)->getType()
                                         : F.Words.context().VoidTy,
            Asm);
  if (Code.trim() == "trap;")
    F.halt(Asm);
}

void transferAsm(Frame &F, const GCCAsmStmt *Asm) { AsmTransfer(F, Asm).run(); }

} // namespace tl_atomic

//===- Asm.cpp - Transfer of inline PTX -----------------------------------===//

#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"
#include "model/PtxDefect.h"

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

void AsmTransfer::transfer(const PtxInstruction &I) {
  const Value Address = address(I);
  // What is no atomic is an access only in order to be reported.
  if (I.isAtomic() || !assembles(I, F.Words.target())) {
    Value Old = perform(F, Asm, access(I, Address), Address.Id);
    if (I.Result)
      Results[*I.Result] = std::move(Old);
  } else if (I.Code == Opcode::Fence) {
    synchronise(F, Event::Fence, Asm, I.Semantics.value_or(Order::SeqCst),
                I.Visibility);
  } else if (I.Code == Opcode::Barrier) {
    synchronise(F, Event::Barrier, Asm, Order::AcqRel, I.Visibility);
  } else if (I.IsVolatile && I.Code == Opcode::Store) {
    F.store(Address, operand(I.Operand),
            QualType(F.Words.context().VoidTy).withVolatile(), Asm);
  } else if (I.IsVolatile && I.Result) {
    Results[*I.Result] =
        F.load(Address, QualType(F.Words.context().VoidTy).withVolatile(), Asm);
  } else {
    F.record({Event::Opaque, Asm});
  }
  IsUnderstood = true;
}

Value AsmTransfer::output(unsigned Index) {
  if (const auto Loaded = Results.find(Index); Loaded != Results.end())
    return Loaded->second;
  const ArrayRef<Typed> Inputs =
      ArrayRef(Operands).drop_front(Asm->getNumOutputs());
  Symbol Id = symbol(Asm, Index), Given = 0;
  for (const Typed &Input : Inputs) {
    Id = symbol(Id, Input.V.Id);
    Given = F.Table.both(Given, Input.V.Id);
  }
  if (mappedOperand(Text) == Index)
    return remoteAddress(Id, Value());
  if (StringRef(Text).contains("%laneid") && Inputs.empty())
    return Value::unknown(F.Table.make({Term::Builtin, {}, LaneIndex}));
  return F.derive(areMagnitudes(Inputs) ? Value::unseen(Id)
                                        : Value::unknown(Id),
                  {Term::Opaque, {Given}});
}

void AsmTransfer::run() {
  for (const PtxInstruction &I : readPtx(Text))
    transfer(I);
  const unsigned Outputs = Asm->getNumOutputs();
  const bool ConvertsAddress = !IsUnderstood && Outputs == 1 &&
                               Operands.size() == 2 &&
                               StringRef(Text).contains("cvta.");
  if (!IsUnderstood && !ConvertsAddress) {
    for (const Typed &Input : llvm::drop_begin(Operands, Outputs))
      F.escape(Input.V, /*IsReadOnly=*/false);
    if (StringRef(Text).contains('[') || StringRef(Text).contains("bar"))
      F.record({Event::Opaque, Asm});
  }
  // A register may hold anything, so it gets no meaning from its type.
  for (unsigned Index = 0; Index < Outputs; ++Index)
    F.store(valueOf(F, Asm->getOutputExpr(Index)),
            ConvertsAddress ? Operands.back().V : output(Index),
            mappedOperand(Text) == Index ? Asm->getOutputExpr(Index)->getType()
                                         : F.Words.context().VoidTy,
            Asm);
  if (StringRef(Text).trim() == "trap;")
    F.Now = State::unreachable();
}

void transferAsm(Frame &F, const GCCAsmStmt *Asm) { AsmTransfer(F, Asm).run(); }

} // namespace tl_atomic

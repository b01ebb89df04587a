//===- Ptx.cpp - Reads atomic instructions in inline PTX ------------------===//

#include "model/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tl_atomic {

static std::string withoutComments(StringRef Text) {
  std::string Code;
  while (!Text.empty()) {
    if (Text.starts_with("//")) {
      Text = Text.substr(Text.find('\n'));
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      Code += ' ';
    } else {
      Code += Text.front();
      Text = Text.drop_front();
    }
  }
  return Code;
}

static Element typeNamed(StringRef Name) {
  return StringSwitch<Element>(Name)
      .Case("s8", {Scalar::S8})
      .Cases({"u8", "b8"}, {Scalar::U8})
      .Case("s16", {Scalar::S16})
      .Cases({"u16", "b16"}, {Scalar::U16})
      .Case("s32", {Scalar::S32})
      .Cases({"u32", "b32"}, {Scalar::U32})
      .Case("s64", {Scalar::S64})
      .Cases({"u64", "b64"}, {Scalar::U64})
      .Case("b128", {Scalar::Int128})
      .Case("f16", {Scalar::F16})
      .Case("f16x2", {Scalar::F16, 2})
      .Case("bf16", {Scalar::BF16})
      .Case("bf16x2", {Scalar::BF16, 2})
      .Case("f32", {Scalar::F32})
      .Case("f64", {Scalar::F64})
      .Default({});
}

static std::optional<Order> orderNamed(StringRef Name) {
  return StringSwitch<std::optional<Order>>(Name)
      .Case("relaxed", Order::Relaxed)
      .Case("acquire", Order::Acquire)
      .Case("release", Order::Release)
      .Case("acq_rel", Order::AcqRel)
      .Case("sc", Order::SeqCst)
      .Default(std::nullopt);
}

/// Reads qualifiers, which ptxas takes in any order. Returns whether one of
/// them names the operation.
static bool readQualifiers(StringRef Qualifiers, PtxInstruction &I) {
  bool HasOperation = false;
  uint8_t Width = 1;
  for (const StringRef Word : split(Qualifiers, '.')) {
    const std::optional<Operation> Op =
        StringSwitch<std::optional<Operation>>(Word)
            .Case("exch", Operation::Exchange)
            .Case("cas", Operation::CompareSwap)
            .Default(parseOperation(Word));
    I.NeedsCluster |= Word.ends_with("cluster") || Word == "async";
    I.HasScope |= is_contained({"cta", "cluster", "gpu", "sys"}, Word);
    I.HasCacheHint |= Word == "L2::cache_hint";
    I.HasNoFtz |= Word == "noftz";
    if (Op) {
      I.Op = *Op;
      HasOperation = true;
    } else if (const Element Type = typeNamed(Word); Type.isKnown()) {
      I.Type = Type;
    } else if (const std::optional<Order> Semantics = orderNamed(Word)) {
      I.Semantics = Semantics;
    } else if (is_contained({"v2", "v4", "v8"}, Word)) {
      Width = Word.back() - '0';
    } else if (I.Space == StateSpace::Generic) {
      // A bulk form names its destination's space, then its source's.
      if (Word == "global")
        I.Space = StateSpace::Global;
      else if (Word.starts_with("shared"))
        I.Space = StateSpace::Shared;
    }
  }
  I.IsVector = Width > 1;
  I.Type.Lanes *= Width;
  return HasOperation;
}

/// Splits at the commas that are outside brackets and braces.
static SmallVector<StringRef> splitOperands(StringRef Text) {
  SmallVector<StringRef> Operands;
  int Depth = 0;
  size_t Start = 0;
  for (const auto &[Index, C] : enumerate(Text)) {
    Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (C == ',' && Depth == 0) {
      Operands.push_back(Text.slice(Start, Index).trim());
      Start = Index + 1;
    }
  }
  Operands.push_back(Text.substr(Start).trim());
  return Operands;
}

/// Takes the first "%N" off an operand such as "[%1 + 4]" or "{%2, %3}".
static std::optional<unsigned> consumeIndex(StringRef &Operand) {
  Operand = Operand.ltrim("[{ \t\n");
  unsigned Index = 0;
  if (!Operand.consume_front("%") || Operand.consumeInteger(10, Index))
    return std::nullopt;
  return Index;
}

static void readOperands(StringRef Text, PtxInstruction &I) {
  SmallVector<StringRef> Operands = splitOperands(Text);
  Operands.resize(5);
  StringRef *Next = Operands.begin();
  if (I.Code == Opcode::Atom || I.Code == Opcode::Load)
    I.Result = consumeIndex(*Next++);

  StringRef Address = *Next++;
  I.Address = consumeIndex(Address);
  Address = Address.trim("] \t\n");
  if (I.Code != Opcode::BulkTensor && !Address.empty() &&
      (!Address.consume_front("+") ||
       Address.trim().getAsInteger(0, I.Displacement)))
    I.Address.reset();

  if (I.Op == Operation::CompareSwap)
    ++Next;
  I.Operand = consumeIndex(*Next++);
  if (I.Code != Opcode::Bulk)
    return;
  if (uint64_t Size = 0; !Next->getAsInteger(0, Size))
    I.LiteralSize = Size;
  else
    I.Size = consumeIndex(*Next);
}

static std::optional<PtxInstruction> readStatement(StringRef Text) {
  PtxInstruction I;
  StringRef Word;
  for (;;) {
    Text = Text.ltrim("{} \t\r\n");
    Word = Text.take_until([](char C) { return isSpace(C) || C == '['; });
    Text = Text.drop_front(Word.size());
    // Pass over predicates and labels.
    if (!Word.starts_with("@") && !Word.ends_with(":"))
      break;
  }
  I.Mnemonic = Word.str();

  if (Word.consume_front("membar.") && !Word.starts_with("proxy")) {
    I.Code = Opcode::Fence;
    I.Semantics = Order::SeqCst;
    return I;
  }
  if (Word.consume_front("fence.") && !Word.contains("proxy")) {
    I.Code = Opcode::Fence;
    I.Semantics = Order::AcqRel;
    readQualifiers(Word, I);
    return I;
  }

  if (Word.consume_front("atom."))
    I.Code = Opcode::Atom;
  else if (Word.consume_front("red."))
    I.Code = Opcode::Red;
  else if (Word.consume_front("ld."))
    I.Code = Opcode::Load;
  else if (Word.consume_front("st."))
    I.Code = Opcode::Store;
  else if (Word.consume_front("cp.reduce.async.bulk.tensor."))
    I.Code = Opcode::BulkTensor;
  else if (Word.consume_front("cp.reduce.async.bulk."))
    I.Code = Opcode::Bulk;
  else
    return std::nullopt;

  const bool HasOperation = readQualifiers(Word, I);
  if (I.Code == Opcode::Load || I.Code == Opcode::Store) {
    // Without an order, these are not atomic.
    if (!I.Semantics)
      return std::nullopt;
    I.Op = I.Code == Opcode::Load ? Operation::Load : Operation::Store;
  } else if (!HasOperation) {
    return std::nullopt;
  }
  if (!I.Type.isKnown() && I.Code != Opcode::BulkTensor)
    return std::nullopt;
  readOperands(Text, I);
  return I;
}

SmallVector<PtxInstruction, 1> readPtx(StringRef Text) {
  SmallVector<PtxInstruction, 1> Instructions;
  const std::string Code = withoutComments(Text);
  for (const StringRef Statement : split(Code, ';'))
    if (std::optional<PtxInstruction> I = readStatement(Statement))
      Instructions.push_back(std::move(*I));
  return Instructions;
}

bool hasAtomicPtx(StringRef Text) {
  return any_of(readPtx(Text), [](const PtxInstruction &I) {
    return I.Code != Opcode::Fence;
  });
}

} // namespace tl_atomic

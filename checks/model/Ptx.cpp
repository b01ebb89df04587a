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

static std::optional<Scope> scopeNamed(StringRef Name) {
  return StringSwitch<std::optional<Scope>>(Name)
      .Case("cta", Scope::Block)
      .Case("cluster", Scope::Cluster)
      .Cases({"gpu", "gl"}, Scope::Device)
      .Case("sys", Scope::System)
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
    I.IsVolatile |= Word == "volatile";
    I.HasCacheHint |= Word == "L2::cache_hint";
    I.HasNoFtz |= Word == "noftz";
    if (Op) {
      I.Op = *Op;
      HasOperation = true;
    } else if (const Element Type = typeNamed(Word); Type.isKnown()) {
      I.Type = Type;
    } else if (const std::optional<Order> Semantics = orderNamed(Word)) {
      I.Semantics = Semantics;
    } else if (const std::optional<Scope> Visibility = scopeNamed(Word)) {
      I.Visibility = *Visibility;
      I.HasScope = true;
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

namespace {

struct Statement {
  SmallVector<StringRef, 1> Labels;
  StringRef Mnemonic;
  StringRef Operands;
};

} // namespace

static Statement splitStatement(StringRef Text) {
  Statement S;
  for (;;) {
    Text = Text.ltrim("{} \t\r\n");
    StringRef Word =
        Text.take_until([](char C) { return isSpace(C) || C == '['; });
    // One colon ends a label; two are part of a qualifier.
    if (const size_t Colon = Word.find(':');
        Colon != StringRef::npos && !Word.substr(Colon).starts_with("::"))
      Word = Word.take_front(Colon + 1);
    Text = Text.drop_front(Word.size());
    if (Word.consume_back(":")) {
      S.Labels.push_back(Word);
    } else if (!Word.starts_with("@")) {
      S.Mnemonic = Word;
      S.Operands = Text;
      return S;
    }
  }
}

static std::optional<PtxInstruction> readStatement(const Statement &S) {
  PtxInstruction I;
  StringRef Word = S.Mnemonic;
  I.Mnemonic = Word.str();

  if (Word.consume_front("bar.") || Word.consume_front("barrier.")) {
    I.Code = Opcode::Barrier;
    I.Visibility = Word.starts_with("cluster.") ? Scope::Cluster : Scope::Block;
    Word.consume_front("cta.");
    if (Word.starts_with("sync") || Word.starts_with("red.") ||
        Word.starts_with("cluster.wait"))
      return I;
    return std::nullopt;
  }
  if (Word.consume_front("membar.") && !Word.starts_with("proxy")) {
    I.Code = Opcode::Fence;
    I.Semantics = Order::SeqCst;
    I.Visibility = scopeNamed(Word).value_or(Scope::Device);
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
    if (!I.Semantics && !I.IsVolatile)
      return std::nullopt;
    I.Op = I.Code == Opcode::Load ? Operation::Load : Operation::Store;
  } else if (!HasOperation) {
    return std::nullopt;
  }
  if (!I.Type.isKnown() && I.Code != Opcode::BulkTensor)
    return std::nullopt;
  readOperands(S.Operands, I);
  return I;
}

SmallVector<PtxInstruction, 1> readPtx(StringRef Text) {
  SmallVector<PtxInstruction, 1> Instructions;
  const std::string Code = withoutComments(Text);
  for (const StringRef Each : split(Code, ';'))
    if (std::optional<PtxInstruction> I = readStatement(splitStatement(Each)))
      Instructions.push_back(std::move(*I));
  return Instructions;
}

bool hasAtomicPtx(StringRef Text) {
  return any_of(readPtx(Text),
                [](const PtxInstruction &I) { return I.isAtomic(); });
}

/// Every "%N" in \p Text.
static SmallVector<unsigned> indicesIn(StringRef Text) {
  SmallVector<unsigned> Indices;
  while (!(Text = Text.split('%').second).empty())
    if (unsigned Index = 0;
        !Text.consume_front("%") && !Text.consumeInteger(10, Index))
      Indices.push_back(Index);
  return Indices;
}

std::optional<unsigned> firstReadBeforeWrite(StringRef Text,
                                             ArrayRef<unsigned> WriteOnly) {
  SmallVector<unsigned> Unwritten(WriteOnly);
  SmallVector<StringRef> Labels;
  std::optional<unsigned> First;
  const std::string Code = withoutComments(Text);
  for (const StringRef Each : split(Code, ';')) {
    const Statement S = splitStatement(Each);
    append_range(Labels, S.Labels);
    const StringRef Name = S.Mnemonic.split('.').first;
    const SmallVector<StringRef> Operands = splitOperands(S.Operands);
    // After a backward branch the text's order is not the order of execution.
    // Of the instructions with results, only tcgen05 has one in second place.
    if (Name == "brx" || Name == "tcgen05" ||
        (Name == "bra" && is_contained(Labels, Operands.front())))
      return std::nullopt;

    const bool HasResult = !Operands.front().starts_with("[");
    for (const StringRef Operand : drop_begin(Operands, HasResult))
      for (const unsigned Index : indicesIn(Operand))
        if (!First && is_contained(Unwritten, Index))
          First = Index;
    if (HasResult)
      for (const unsigned Index : indicesIn(Operands.front()))
        erase(Unwritten, Index);
  }
  return First;
}

} // namespace tl_atomic

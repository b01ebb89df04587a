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
      .Case("e4m3", {Scalar::E4M3})
      .Case("e4m3x2", {Scalar::E4M3, 2})
      .Case("e4m3x4", {Scalar::E4M3, 4})
      .Case("e5m2", {Scalar::E5M2})
      .Case("e5m2x2", {Scalar::E5M2, 2})
      .Case("e5m2x4", {Scalar::E5M2, 4})
      .Case("f16", {Scalar::F16})
      .Case("f16x2", {Scalar::F16, 2})
      .Case("bf16", {Scalar::BF16})
      .Case("bf16x2", {Scalar::BF16, 2})
      .Case("f32", {Scalar::F32})
      .Case("f64", {Scalar::F64})
      .Default({});
}

std::optional<Order> ptxOrder(StringRef Word) {
  return StringSwitch<std::optional<Order>>(Word)
      .Case("relaxed", Order::Relaxed)
      .Case("acquire", Order::Acquire)
      .Case("release", Order::Release)
      .Case("acq_rel", Order::AcqRel)
      .Cases({"sc", "seq_cst"}, Order::SeqCst)
      .Default(std::nullopt);
}

std::optional<Scope> ptxScope(StringRef Word) {
  return StringSwitch<std::optional<Scope>>(Word)
      .Case("cta", Scope::Block)
      .Case("cluster", Scope::Cluster)
      .Cases({"gpu", "gl"}, Scope::Device)
      .Case("sys", Scope::System)
      .Default(std::nullopt);
}

bool PtxInstruction::has(StringRef Word) const {
  return is_contained(split(Mnemonic, '.'), Word);
}

/// The qualifiers that no field of an instruction stands for.
static bool isOtherQualifier(StringRef Word) {
  return is_contained({"noftz",      "ftz",
                       "volatile",   "weak",
                       "mmio",       "local",
                       "const",      "param",
                       "nc",         "ca",
                       "cg",         "cs",
                       "lu",         "cv",
                       "wb",         "wt",
                       "bulk_group", "acc::f16",
                       "acc::f32",   "mbarrier::complete_tx::bytes"},
                      Word) ||
         Word.starts_with("L1::") || Word.starts_with("L2::");
}

/// Reads qualifiers, which ptxas takes in any order.
static void readQualifiers(StringRef Qualifiers, PtxInstruction &I) {
  uint8_t Width = 1;
  for (const StringRef Word : split(Qualifiers, '.')) {
    const std::optional<Operation> Op =
        StringSwitch<std::optional<Operation>>(Word)
            .Case("exch", Operation::Exchange)
            .Case("cas", Operation::CompareSwap)
            .Default(parseOperation(Word));
    if (Op) {
      I.Op = *Op;
      I.HasOperation = true;
    } else if (const Element Type = typeNamed(Word); Type.isKnown()) {
      I.Type = Type;
      I.IsUntyped = Word.starts_with("b") && Type.isInteger();
    } else if (const std::optional<Order> Semantics = ptxOrder(Word)) {
      I.Semantics = Semantics;
    } else if (const std::optional<Scope> Visibility = ptxScope(Word)) {
      I.Visibility = *Visibility;
      I.HasScope = true;
    } else if (is_contained({"v2", "v4", "v8"}, Word)) {
      Width = Word.back() - '0';
    } else if (is_contained(
                   {"global", "shared", "shared::cta", "shared::cluster"},
                   Word)) {
      // A bulk form names its destination's space, then its source's.
      if (I.Space == StateSpace::Generic)
        I.Space = Word == "global" ? StateSpace::Global : StateSpace::Shared;
    } else {
      I.IsUnderstood &= isOtherQualifier(Word);
    }
  }
  I.RegisterBits = I.Type.bits();
  I.IsVector = Width > 1;
  I.Type.Lanes *= Width;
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

/// \p Mapped names the registers that hold the result of a mapa.
static void readOperands(StringRef Text, ArrayRef<StringRef> Mapped,
                         PtxInstruction &I) {
  SmallVector<StringRef> Operands = splitOperands(Text);
  if (!I.IsVector && Text.contains('{'))
    I.RegisterBits = 0;
  Operands.resize(5);
  StringRef *Next = Operands.begin();
  if (I.Code == Opcode::Atom || I.Code == Opcode::Load) {
    StringRef Results = *Next++;
    I.Result = consumeIndex(Results);
    for (StringRef Each : drop_begin(split(Results, ',')))
      if (const std::optional<unsigned> Index = consumeIndex(Each))
        I.OtherResults.push_back(*Index);
  }

  StringRef Address = *Next++;
  I.IsRemote = is_contained(Mapped, Address.split('+').first.trim("[] \t\n"));
  I.Address = consumeIndex(Address);
  Address = Address.trim("] \t\n");
  if (I.Code != Opcode::BulkTensor && !Address.empty() &&
      (!Address.consume_front("+") ||
       Address.trim().getAsInteger(0, I.Displacement)))
    I.Address.reset();

  // multimem.st has few types, so code moves any data under them.
  if (I.Code == Opcode::Store && I.has("multimem"))
    return;
  if (I.Op == Operation::CompareSwap)
    I.Expected = consumeIndex(*Next++);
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
  std::string Mnemonic;
  StringRef Operands;
  bool HasSemicolon = true;

  StringRef opcode() const { return StringRef(Mnemonic).split('.').first; }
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
      S.Mnemonic += Word;
      S.Operands = Text;
      // There may be spaces before a qualifier.
      if (!Text.ltrim().starts_with("."))
        return S;
    }
  }
}

static SmallVector<Statement> splitStatements(StringRef Code) {
  SmallVector<Statement> Statements;
  for (const StringRef Each : split(Code, ';'))
    Statements.push_back(splitStatement(Each));
  if (!Statements.empty() && !Code.ends_with(";"))
    Statements.back().HasSemicolon = false;
  return Statements;
}

/// Takes the opcode off \p Mnemonic, and leaves the qualifiers.
static std::optional<Opcode> consumeOpcode(StringRef &Mnemonic) {
  // The first that fits counts.
  static constexpr std::pair<StringLiteral, std::optional<Opcode>> Prefixes[] =
      {{"atom.", Opcode::Atom},
       {"red.async.", Opcode::Red},
       {"red.", Opcode::Red},
       {"ld.", Opcode::Load},
       {"st.async.", Opcode::OtherSync},
       {"st.", Opcode::Store},
       {"multimem.red.async.", std::nullopt},
       {"multimem.red.", Opcode::Red},
       {"multimem.ld_reduce.", Opcode::Load},
       {"multimem.st.async.", std::nullopt},
       {"multimem.st.", Opcode::Store},
       {"cp.reduce.async.bulk.tensor.", Opcode::BulkTensor},
       {"cp.reduce.async.bulk.", Opcode::Bulk},
       {"cp.async.mbarrier.", Opcode::OtherSync},
       {"mbarrier.", Opcode::OtherSync},
       {"membar.proxy.", Opcode::OtherSync},
       {"membar.", Opcode::Fence},
       {"fence.proxy.", Opcode::OtherSync},
       {"fence.", Opcode::Fence},
       {"barrier.cluster.arrive", Opcode::OtherSync},
       {"barrier.", Opcode::Barrier},
       {"bar.", Opcode::Barrier}};
  for (const auto &[Prefix, Code] : Prefixes)
    if (Mnemonic.consume_front(Prefix))
      return Code;
  return std::nullopt;
}

static std::optional<PtxInstruction> readStatement(const Statement &S,
                                                   ArrayRef<StringRef> Mapped) {
  StringRef Qualifiers = S.Mnemonic;
  const std::optional<Opcode> Code = consumeOpcode(Qualifiers);
  if (!Code)
    return std::nullopt;
  PtxInstruction I;
  I.Code = *Code;
  I.Mnemonic = S.Mnemonic;
  I.IsUnderstood = S.HasSemicolon;
  I.OperandCount = splitOperands(S.Operands).size();
  if (I.Code == Opcode::Barrier) {
    I.Visibility = I.has("cluster") ? Scope::Cluster : Scope::Block;
    if (I.has("warp") || !(I.has("sync") || I.has("red") || I.has("wait")))
      return std::nullopt;
    return I;
  }

  readQualifiers(Qualifiers, I);
  if (!I.HasScope && I.has("multimem"))
    I.Visibility = Scope::System;
  if (I.Code == Opcode::Fence && !I.Semantics)
    I.Semantics = I.has("membar") ? Order::SeqCst : Order::AcqRel;
  if (I.has("proxy"))
    I.Code = Opcode::OtherSync;
  if (I.Code >= Opcode::Fence) {
    I.Type = {};
    return I;
  }

  if (I.Code == Opcode::Load || I.Code == Opcode::Store) {
    I.IsVolatile = I.has("volatile");
    I.IsWeak = !I.Semantics && !I.HasScope && !I.IsVolatile && I.isPlain();
    if (I.HasOperation)
      I.Reduction = I.Op;
    I.Op = I.Code == Opcode::Load ? Operation::Load : Operation::Store;
  } else if (!I.HasOperation && !I.IsUnderstood) {
    return std::nullopt;
  }
  if (!I.Type.isKnown() && I.Code != Opcode::BulkTensor && !I.IsUnderstood)
    return std::nullopt;
  readOperands(S.Operands, Mapped, I);
  return I;
}

/// Follows \p S in the list of registers that hold the result of a mapa.
static void trackMapped(const Statement &S, SmallVector<StringRef> &Mapped) {
  const StringRef Result = splitOperands(S.Operands).front();
  erase(Mapped, Result);
  if (S.opcode() == "mapa")
    Mapped.push_back(Result);
}

SmallVector<PtxInstruction, 1> readPtx(StringRef Text, bool WithWeak) {
  SmallVector<PtxInstruction, 1> Instructions;
  SmallVector<StringRef> Mapped;
  const std::string Code = withoutComments(Text);
  for (const Statement &S : splitStatements(Code)) {
    if (std::optional<PtxInstruction> I = readStatement(S, Mapped);
        I && (WithWeak || !I->IsWeak))
      Instructions.push_back(std::move(*I));
    trackMapped(S, Mapped);
  }
  return Instructions;
}

std::optional<unsigned> mappedOperand(StringRef Text) {
  if (!Text.contains("mapa"))
    return std::nullopt;
  SmallVector<StringRef> Mapped;
  const std::string Code = withoutComments(Text);
  for (const Statement &S : splitStatements(Code))
    trackMapped(S, Mapped);
  for (StringRef Register : Mapped)
    if (const std::optional<unsigned> Index = consumeIndex(Register))
      return Index;
  return std::nullopt;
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
  for (const Statement &S : splitStatements(Code)) {
    append_range(Labels, S.Labels);
    const StringRef Name = S.opcode();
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

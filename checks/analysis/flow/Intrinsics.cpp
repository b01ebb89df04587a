//===- Intrinsics.cpp - What the toolkit's functions compute --------------===//

#include "analysis/flow/Intrinsics.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {
namespace {

enum class Kind : uint8_t {
  Other,
  BitCast,
  Conversion,
  Identity,
  OtherThread,
  NonNegative,
  Magnitude,
  Whole,
  Max,
  Min,
  SignBit,
};

} // namespace

static Kind kindOf(StringRef Name) {
  const bool IsReserved = Name.consume_front("__");
  Name.consume_front("builtin_");
  if (IsReserved && Name.contains("_as_"))
    return Kind::BitCast;
  return llvm::StringSwitch<Kind>(Name)
      .Case("bit_cast", Kind::BitCast)
      .Cases({"float2half", "float2half_rn", "half2float", "float2bfloat16",
              "float2bfloat16_rn", "bfloat162float", "double2float_rn"},
             Kind::Conversion)
      .StartsWith("cvta_", Kind::Identity)
      .Cases({"nvvm_get_smem_pointer", "expect", "assume_aligned"},
             Kind::Identity)
      .StartsWith("shfl", Kind::OtherThread)
      .Cases({"fabs", "fabsf", "abs", "labs", "llabs", "habs"}, Kind::Magnitude)
      .Cases({"sqrt",  "sqrtf",  "rsqrt",   "rsqrtf",    "hsqrt", "exp",
              "expf",  "hexp",   "exp2",    "exp2f",     "exp10", "exp10f",
              "hypot", "hypotf", "norm3df", "saturatef", "cosh",  "coshf",
              "acos",  "acosf",  "pow",     "powf"},
             Kind::NonNegative)
      .StartsWith("fsqrt_", Kind::NonNegative)
      .Cases({"floor", "floorf", "ceil", "ceilf", "round", "roundf", "rint",
              "rintf", "trunc", "truncf", "nearbyint", "nearbyintf"},
             Kind::Whole)
      .Cases({"max", "fmax", "fmaxf", "hmax"}, Kind::Max)
      .Cases({"min", "fmin", "fminf", "hmin"}, Kind::Min)
      .Cases({"signbit", "signbitf"}, Kind::SignBit)
      .Default(Kind::Other);
}

static std::optional<Value> testSpace(StringRef Name, const Value &V) {
  const uint8_t Asked = llvm::StringSwitch<uint8_t>(Name)
                            .Case("__isGlobal", Global)
                            .Case("__isShared", Shared)
                            .Case("__isLocal", Local)
                            .Case("__isConstant", Constant)
                            .Default(0);
  if (!Asked || !V.Address || llvm::popcount(V.Address->Spaces) != 1)
    return std::nullopt;
  return Value::integer(V.Address->Spaces == Asked);
}

static Value extreme(Kind Which, const Value &A, const Value &B, Symbol Id) {
  Value V = Value::unknown(Id);
  V.IsWhole = A.IsWhole && B.IsWhole;
  V.Sign = A.Sign | B.Sign;
  const Signs Winning = Which == Kind::Max ? SignClear : SignSet;
  if (isWithin(A.Sign, Winning) || isWithin(B.Sign, Winning))
    V.Sign &= Winning;
  if (A.Lane.Exceeds == Excess::SignExtension &&
      B.Lane.Exceeds == Excess::SignExtension)
    V.Lane = A.Lane;
  return V;
}

std::optional<Value> callIntrinsic(StringRef Name, ArrayRef<Typed> Args,
                                   Element Result, const Expr *Where) {
  if (Args.empty())
    return std::nullopt;
  const Kind Which = kindOf(Name);
  const Typed &First = Args[Which == Kind::OtherThread && Args.size() > 1 &&
                            Name.ends_with("_sync")];
  Value V = Value::unknown(symbol(Name, First.V.Id, Args.back().V.Id));
  switch (Which) {
  case Kind::Other:
    return testSpace(Name, First.V);
  case Kind::BitCast:
    return reinterpret(First, Result);
  case Kind::Conversion:
    return convert(First, Result);
  case Kind::Identity:
    return First.V;
  case Kind::OtherThread:
    V.Sign = First.V.Sign;
    V.Meaning = First.V.Meaning;
    V.IsWhole = First.V.IsWhole;
    return V;
  case Kind::Magnitude:
    V.IsWhole = First.V.IsWhole;
    [[fallthrough]];
  case Kind::NonNegative:
    V.Sign = SignClear;
    return V;
  case Kind::Whole:
    V.IsWhole = true;
    V.Sign = isWithin(First.V.Sign, SignClear) ? SignClear : AnySign;
    return V;
  case Kind::Max:
  case Kind::Min:
    if (Args.size() != 2)
      return std::nullopt;
    return extreme(Which, First.V, Args[1].V, V.Id);
  case Kind::SignBit:
    V.Test = {First.V.Id, SignSet, SignClear, Where};
    return V;
  }
  llvm_unreachable("all kinds are handled");
}

bool keepsNonNegative(StringRef Name, bool IsUserCode, ArrayRef<Typed> Args) {
  const auto Mentions = [&](std::initializer_list<StringRef> Words) {
    return llvm::any_of(
        Words, [&](StringRef W) { return Name.contains_insensitive(W); });
  };
  if (IsUserCode
          ? !Mentions({"reduce", "max", "sum"})
          : Mentions({"log", "sin", "cos", "tan", "neg", "sub", "minus"}))
    return false;
  const auto Floats = llvm::make_filter_range(
      Args, [](const Typed &A) { return A.Type.isFloating(); });
  return !Floats.empty() && llvm::all_of(Floats, [](const Typed &A) {
    return isWithin(A.V.Sign, SignClear | Lowest);
  });
}

} // namespace tl_atomic

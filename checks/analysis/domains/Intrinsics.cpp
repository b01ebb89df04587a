//===- Intrinsics.cpp - What the toolkit's functions compute --------------===//

#include "analysis/domains/Intrinsics.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace clang;

namespace tl_atomic {
namespace {

enum class Kind : uint8_t {
  Other,
  Conversion,
  Identity,
  OtherThread,
  NonNegative,
  Magnitude,
  Whole,
  MultiplyAdd,
  Sum,
  Difference,
  Product,
  Quotient,
  CopySign,
  KeepsSigns,
  ChangesSign,
  Logarithm,
  Power,
  Max,
  Min,
  SignBit,
};

} // namespace

static Kind kindOf(StringRef Name) {
  Name.consume_front("__");
  Name.consume_front("builtin_");
  for (const StringRef Mode : {"_rn", "_rz", "_ru", "_rd", "_nan"})
    Name.consume_back(Mode);
  return llvm::StringSwitch<Kind>(Name)
      .Cases({"float2half", "half2float", "float2bfloat16", "bfloat162float",
              "double2float", "double2half", "double2bfloat16"},
             Kind::Conversion)
      .Cases({"int2float", "uint2float", "ll2float", "ull2float", "int2double",
              "uint2double", "ll2double", "ull2double", "int2half", "uint2half",
              "int2bfloat16", "uint2bfloat16"},
             Kind::Conversion)
      .StartsWith("cvta_", Kind::Identity)
      .Cases({"nvvm_get_smem_pointer", "expect", "assume_aligned"},
             Kind::Identity)
      .StartsWith("shfl", Kind::OtherThread)
      .Cases({"fabs", "fabsf", "abs", "labs", "llabs", "habs", "habs2"},
             Kind::Magnitude)
      .Cases({"sqrt",      "sqrtf",  "rsqrt", "rsqrtf", "hsqrt",
              "exp",       "expf",   "hexp",  "exp2",   "exp2f",
              "exp10",     "exp10f", "hypot", "hypotf", "norm3df",
              "saturatef", "cosh",   "coshf", "acos",   "acosf"},
             Kind::NonNegative)
      .Cases({"fsqrt", "frsqrt", "dsqrt", "h2exp", "h2sqrt", "erfc", "erfcf",
              "fdim", "fdimf", "norm4df", "rhypotf", "normcdff"},
             Kind::NonNegative)
      .Cases({"norm3d", "norm4d", "rnorm3df", "rnorm4df", "normf", "rhypot",
              "hexp2", "hrsqrt", "normcdf"},
             Kind::NonNegative)
      .Cases({"popc", "popcll", "clz", "clzll", "ffs", "ffsll"},
             Kind::NonNegative)
      .Cases({"pow", "powf"}, Kind::Power)
      .Cases({"fma", "fmaf", "hfma", "hfma2"}, Kind::MultiplyAdd)
      .Cases({"fadd", "dadd", "hadd2"}, Kind::Sum)
      .Cases({"fsub", "dsub", "hsub", "hsub2"}, Kind::Difference)
      .Cases({"fmul", "dmul", "hmul", "hmul2"}, Kind::Product)
      .Cases({"fdiv", "ddiv", "fdividef", "hdiv", "h2div"}, Kind::Quotient)
      .Cases({"copysign", "copysignf"}, Kind::CopySign)
      .Cases({"fmod", "fmodf", "ldexp", "ldexpf", "scalbn", "scalbnf"},
             Kind::KeepsSigns)
      .Cases(
          {"low2float",    "high2float",    "low2half",     "high2half",
           "low2bfloat16", "high2bfloat16", "half22float2", "bfloat1622float2",
           "half2half2",   "float2half2",   "frcp",         "drcp",
           "hrcp",         "cbrt",          "cbrtf",        "tanh",
           "tanhf",        "atanf",         "erff",         "log1p",
           "log1pf",       "expm1f"},
          Kind::KeepsSigns)
      .Cases({"log", "logf", "log2", "log2f", "log10", "log10f", "hlog"},
             Kind::Logarithm)
      .Cases({"sin", "sinf", "hsin", "cos", "cosf", "hcos", "tan", "tanf",
              "hneg", "hneg2"},
             Kind::ChangesSign)
      .Cases({"floor", "floorf", "ceil", "ceilf", "round", "roundf", "rint",
              "rintf", "trunc", "truncf", "nearbyint", "nearbyintf"},
             Kind::Whole)
      .Cases({"max", "fmax", "fmaxf", "hmax", "hmax2"}, Kind::Max)
      .Cases({"min", "fmin", "fminf", "hmin", "hmin2"}, Kind::Min)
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

static std::optional<double> literalOf(const Expr *E) {
  E = E ? E->IgnoreParenImpCasts() : nullptr;
  if (const auto *Real = dyn_cast_or_null<FloatingLiteral>(E))
    return Real->getValueAsApproximateDouble();
  if (const auto *Whole = dyn_cast_or_null<IntegerLiteral>(E))
    return Whole->getValue().roundToDouble();
  return std::nullopt;
}

/// Whether \p Operand adds one or more to a magnitude.
static bool isAtLeastOne(const Typed &Operand) {
  const auto *Sum =
      Operand.Source
          ? dyn_cast<BinaryOperator>(Operand.Source->IgnoreParenImpCasts())
          : nullptr;
  return Sum && Sum->getOpcode() == BO_Add &&
         isWithin(Operand.V.Sign, SignClear) &&
         (literalOf(Sum->getLHS()) >= 1 || literalOf(Sum->getRHS()) >= 1);
}

static Value extreme(Kind Which, const Value &A, const Value &B, Symbol Id) {
  Value V = Value::unknown(Id);
  V.IsWhole = A.IsWhole && B.IsWhole;
  V.Sign = A.Sign | B.Sign;
  const Signs Winning = Which == Kind::Max ? SignClear : SignSet;
  if (A.Id == symbol(B.Id, UO_Minus) || B.Id == symbol(A.Id, UO_Minus))
    V.Sign = Winning;
  else if (isWithin(A.Sign, Winning) || isWithin(B.Sign, Winning))
    V.Sign = V.Sign & Unseen ? Winning : V.Sign & Winning;
  else if (Which == Kind::Max &&
           (isWithin(A.Sign, UnseenSign) || isWithin(B.Sign, UnseenSign)))
    V.Sign = UnseenSign;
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
    V.inheritDoubt(First.V.Sign);
    return V;
  case Kind::KeepsSigns:
    V.Sign = First.V.Sign;
    return V;
  case Kind::CopySign:
    V.Sign = isWithin(Args.back().V.Sign, SignClear) ? SignClear : AnySign;
    V.inheritDoubt(Args.back().V.Sign);
    return V;
  case Kind::Power:
    // Only an odd exponent shows that a negative base stays negative.
    V.Sign = std::fmod(literalOf(Args.back().Source).value_or(0), 2) == 1
                 ? First.V.Sign
                 : SignClear;
    return V;
  case Kind::Logarithm:
    if (isAtLeastOne(First))
      V.Sign = SignClear;
    [[fallthrough]];
  case Kind::ChangesSign:
    V.inheritDoubt(First.V.Sign);
    return V;
  case Kind::Sum:
  case Kind::Difference:
  case Kind::Product:
  case Kind::Quotient:
    if (Args.size() != 2)
      return std::nullopt;
    if (Which == Kind::Product || Which == Kind::Quotient)
      return calculate(Which == Kind::Product ? BO_Mul : BO_Div, First, Args[1],
                       Where);
    return calculate(Which == Kind::Sum ? BO_Add : BO_Sub, First, Args[1],
                     Where);
  case Kind::MultiplyAdd:
    if (Args.size() != 3)
      return std::nullopt;
    return calculate(BO_Add, {calculate(BO_Mul, First, Args[1], Where), Result},
                     Args[2], Where);
  case Kind::Max:
  case Kind::Min:
    if (Args.size() != 2)
      return std::nullopt;
    return extreme(Which, First.V, Args[1].V, V.Id);
  case Kind::SignBit:
    V.addTest({First.V.Id, SignSet, SignClear, Where});
    return V;
  }
  llvm_unreachable("all kinds are handled");
}

int8_t boundsOfOperands(StringRef Name) {
  const Kind Which = kindOf(Name);
  const bool IsWhole = Which == Kind::Whole;
  if (Which == Kind::Max || (IsWhole && Name.contains("ceil")))
    return 1;
  return Which == Kind::Min || (IsWhole && Name.contains("floor")) ? -1 : 0;
}

bool areMagnitudes(ArrayRef<Typed> Args) {
  const auto Floats = llvm::make_filter_range(
      Args, [](const Typed &A) { return A.Type.isFloating(); });
  return !Floats.empty() && llvm::all_of(Floats, [](const Typed &A) {
    return isWithin(A.V.Sign, UnseenSign | Lowest);
  });
}

} // namespace tl_atomic

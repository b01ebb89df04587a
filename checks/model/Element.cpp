//===- Element.cpp - The types that atomics work on -----------------------===//

#include "model/Element.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tl_atomic {
namespace {

struct ScalarInfo {
  StringLiteral Name;
  unsigned Bits;
  bool SignedInteger;
};

} // namespace

// In the order of Scalar.
static constexpr ScalarInfo Scalars[] = {
    {"unknown", 0, false},     {"bool", 8, false},
    {"int8", 8, true},         {"uint8", 8, false},
    {"int16", 16, true},       {"uint16", 16, false},
    {"int32", 32, true},       {"uint32", 32, false},
    {"int64", 64, true},       {"uint64", 64, false},
    {"int128", 128, true},     {"float8_e4m3", 8, false},
    {"float8_e5m2", 8, false}, {"float16", 16, false},
    {"bfloat16", 16, false},   {"float32", 32, false},
    {"float64", 64, false}};

static const ScalarInfo &info(Scalar Kind) {
  return Scalars[static_cast<unsigned>(Kind)];
}

bool Element::isSignedInteger() const { return info(Kind).SignedInteger; }

unsigned Element::laneBits() const { return info(Kind).Bits; }

std::string Element::name() const {
  const std::string Name = info(Kind).Name.str();
  return Lanes == 1 ? Name : Name + "x" + std::to_string(Lanes);
}

std::optional<Scalar> parseScalar(StringRef Name) {
  for (const auto &[Index, Info] : drop_begin(enumerate(Scalars)))
    if (Info.Name == Name)
      return static_cast<Scalar>(Index);
  return std::nullopt;
}

/// CUDA's vector types, such as uint2 and double4_16a.
static Element vectorElement(StringRef Name) {
  if (!Name.consume_back("_16a"))
    Name.consume_back("_32a");
  if (Name.empty() || Name.back() < '1' || Name.back() > '4')
    return {};
  const StringRef Lane = Name.drop_back();
  const Scalar Kind = StringSwitch<Scalar>(Lane)
                          .Case("char", Scalar::S8)
                          .Case("uchar", Scalar::U8)
                          .Case("short", Scalar::S16)
                          .Case("ushort", Scalar::U16)
                          .Case("int", Scalar::S32)
                          .Case("uint", Scalar::U32)
                          .Cases({"long", "longlong"}, Scalar::S64)
                          .Cases({"ulong", "ulonglong"}, Scalar::U64)
                          .Case("float", Scalar::F32)
                          .Case("double", Scalar::F64)
                          .Default(Scalar::Unknown);
  if (Kind == Scalar::Unknown)
    return {};
  return {Kind, static_cast<uint8_t>(Name.back() - '0')};
}

Element elementOfClass(StringRef Name) {
  // PyTorch has been moving its scalar classes from c10 to this namespace.
  const bool IsTorch =
      Name.consume_front("torch::headeronly::") || Name.consume_front("c10::");
  if (IsTorch || Name.consume_front("cutlass::") || Name.consume_front("tl::"))
    return {StringSwitch<Scalar>(Name)
                .Cases({"Half", "half_t"}, Scalar::F16)
                .Cases({"BFloat16", "bfloat16_t"}, Scalar::BF16)
                .Cases({"Float8_e4m3fn", "float_e4m3_t"}, Scalar::E4M3)
                .Cases({"Float8_e5m2", "float_e5m2_t"}, Scalar::E5M2)
                .Default(Scalar::Unknown),
            1, Spelling::Wrapper};
  return StringSwitch<Element>(Name)
      .Case("__half", {Scalar::F16})
      .Case("__half2", {Scalar::F16, 2})
      .Case("__nv_bfloat16", {Scalar::BF16})
      .Case("__nv_bfloat162", {Scalar::BF16, 2})
      .Case("__nv_fp8_e4m3", {Scalar::E4M3})
      .Case("__nv_fp8_e5m2", {Scalar::E5M2})
      .Default(vectorElement(Name));
}

} // namespace tl_atomic

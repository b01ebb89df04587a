//===- Api.cpp - The shapes of known atomic functions ---------------------===//

#include "model/Api.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tl_atomic {

ArrayRef<BuiltinName> builtinNames() {
  static constexpr BuiltinName Names[] = {
      {"atomicAdd", Operation::Add},        {"atomicSub", Operation::Sub},
      {"atomicMin", Operation::Min},        {"atomicMax", Operation::Max},
      {"atomicAnd", Operation::And},        {"atomicOr", Operation::Or},
      {"atomicXor", Operation::Xor},        {"atomicInc", Operation::Inc},
      {"atomicDec", Operation::Dec},        {"atomicExch", Operation::Exchange},
      {"atomicCAS", Operation::CompareSwap}};
  return Names;
}

static std::optional<Api> shape(Family From, std::optional<Operation> Op,
                                uint8_t Lanes = 1) {
  if (!Op)
    return std::nullopt;
  return Api{From, *Op, Lanes};
}

static std::optional<Api> findBuiltin(StringRef Name) {
  Scope Visibility = Scope::Device;
  if (Name.consume_back("_block"))
    Visibility = Scope::Block;
  else if (Name.consume_back("_system"))
    Visibility = Scope::System;
  for (const BuiltinName &Builtin : builtinNames())
    if (Builtin.Name == Name)
      return Api{Family::Builtin, Builtin.Op, 1, Visibility};
  return std::nullopt;
}

static std::optional<Api> findNvAtomic(StringRef Name) {
  const bool IsByValue = Name.consume_back("_n");
  Name.consume_front("fetch_");
  const std::optional<Operation> Op = Name == "compare_exchange"
                                          ? Operation::CompareSwap
                                          : parseOperation(Name);
  if (!Op)
    return std::nullopt;
  Api Shape{Family::NvAtomic, *Op, 1, Scope::System};
  if (isTransfer(*Op) && !IsByValue)
    Shape.Passes = Form::Generic;
  return Shape;
}

std::optional<Scope> toNvScope(uint64_t Number) {
  static constexpr Scope Scopes[] = {Scope::Thread, Scope::Block,
                                     Scope::Cluster, Scope::Device,
                                     Scope::System};
  if (Number >= std::size(Scopes))
    return std::nullopt;
  return Scopes[Number];
}

std::optional<Api> findFunction(StringRef Name) {
  if (Name.consume_front("__nv_atomic_"))
    return findNvAtomic(Name);
  if (Name.starts_with("atomic"))
    return findBuiltin(Name);
  if (Name == "tma_store_add")
    return Api{Family::TileLang, Operation::Add, 1, Scope::Device, true};
  if (Name.consume_front("gpuAtomic")) {
    Name.consume_back("NoReturn");
    return shape(Family::PyTorch, parseOperation(Name.lower()));
  }
  if (!Name.consume_front("Atomic"))
    return std::nullopt;
  Name.consume_back("Ret");
  uint8_t Lanes = 1;
  if (Name.consume_back("x2"))
    Lanes = 2;
  else if (Name.consume_back("x4"))
    Lanes = 4;
  return shape(Family::TileLang, parseOperation(Name.lower()), Lanes);
}

static Api member(Operation Op, Form Passes) {
  Api Shape{Family::AtomicRef, Op};
  Shape.Passes = Passes;
  return Shape;
}

std::optional<Api> findAtomicMember(StringRef Name) {
  if (Name == "wait")
    return member(Operation::Load, Form::Wait);
  if (Name == "test")
    return member(Operation::Load, Form::Flag);
  if (Name == "test_and_set")
    return member(Operation::Exchange, Form::Flag);
  if (Name == "clear")
    return member(Operation::Store, Form::Flag);
  if (Name.starts_with("compare_exchange"))
    return shape(Family::AtomicRef, Operation::CompareSwap);
  if (Name.consume_front("operator"))
    return shape(Family::AtomicRef, StringSwitch<std::optional<Operation>>(Name)
                                        .Cases({"+=", "++"}, Operation::Add)
                                        .Cases({"-=", "--"}, Operation::Sub)
                                        .Case("&=", Operation::And)
                                        .Case("|=", Operation::Or)
                                        .Case("^=", Operation::Xor)
                                        .Case("=", Operation::Store)
                                        .Default(std::nullopt));
  const bool Fetches = Name.consume_front("fetch_");
  const std::optional<Operation> Op = parseOperation(Name);
  if (Op && Fetches == isTransfer(*Op))
    return std::nullopt;
  return shape(Family::AtomicRef, Op);
}

std::optional<Api> findRuntimeFunction(StringRef Name) {
  if (Name == "compare_exchange")
    return shape(Family::Runtime, Operation::CompareSwap);
  if (Name == "warp_add") {
    Api Shape{Family::Runtime, Operation::Add};
    Shape.Passes = Form::Pairs;
    return Shape;
  }
  if (!Name.consume_front("fetch_"))
    Name.consume_front("store_");
  return shape(Family::Runtime, parseOperation(Name));
}

bool namesAtomic(StringRef Name) {
  if (Name.starts_with("fetch_") || Name.starts_with("compare_exchange"))
    return findAtomicMember(Name).has_value();
  if (Name.starts_with("store_"))
    return findRuntimeFunction(Name).has_value();
  return findFunction(Name).has_value();
}

StringRef provider(Family From) {
  static constexpr StringLiteral Names[] = {
      "CUDA",     "libcu++", "PTX",         "the runtime",
      "TileLang", "PyTorch", "the project", "CUDA"};
  return Names[static_cast<unsigned>(From)];
}

} // namespace tl_atomic

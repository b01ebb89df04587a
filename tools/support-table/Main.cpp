//===- Main.cpp - Prints docs/support.md from the model -------------------===//

#include "model/Support.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <vector>

using namespace llvm;
using namespace tl_atomic;

namespace {

struct Row {
  StringRef Name;
  Element Type;
};

using O = Operation;
using S = Scalar;

} // namespace

static constexpr Row Rows[] = {
    {"bool", {S::Bool}},
    {"int8_t", {S::S8}},
    {"uint8_t", {S::U8}},
    {"int16_t", {S::S16}},
    {"uint16_t", {S::U16}},
    {"int", {S::S32}},
    {"unsigned", {S::U32}},
    {"long long", {S::S64}},
    {"unsigned long long", {S::U64}},
    {"int64_t", {S::S64, 1, Spelling::Long}},
    {"uint64_t", {S::U64, 1, Spelling::Long}},
    {"__nv_fp8_e4m3", {S::E4M3}},
    {"__nv_fp8_e5m2", {S::E5M2}},
    {"__half", {S::F16}},
    {"__half2", {S::F16, 2}},
    {"__nv_bfloat16", {S::BF16}},
    {"__nv_bfloat162", {S::BF16, 2}},
    {"cutlass::half_t", {S::F16, 1, Spelling::Wrapper}},
    {"float", {S::F32}},
    {"float2", {S::F32, 2}},
    {"float4", {S::F32, 4}},
    {"double", {S::F64}}};

/// Prints the rows that have an entry.
static void printTable(StringRef Title, StringRef Text,
                       ArrayRef<Operation> Columns,
                       function_ref<std::string(Operation, Element)> Cell) {
  outs() << "\n## " << Title << "\n\n" << Text << "\n\n| Destination |";
  for (const Operation Op : Columns)
    outs() << ' ' << name(Op) << " |";
  outs() << "\n| --- |";
  for (size_t I = 0; I < Columns.size(); ++I)
    outs() << " --- |";
  outs() << '\n';
  for (const Row &R : Rows) {
    if (all_of(Columns, [&](Operation Op) { return Cell(Op, R.Type).empty(); }))
      continue;
    outs() << "| `" << R.Name << "` |";
    for (const Operation Op : Columns)
      outs() << ' ' << Cell(Op, R.Type) << " |";
    outs() << '\n';
  }
}

static std::string describe(Since From) {
  if (!From)
    return "";
  return *From == AnyArch ? "yes" : "sm_" + std::to_string(*From);
}

static bool isHardwareScalar(Element Type) {
  return Type.Lanes == 1 && Type.Spelled == Spelling::Native;
}

static void printBuiltins(ArrayRef<Operation> Updates) {
  printTable("CUDA's built-ins",
             "`atomicAdd` and its siblings. On Linux `int64_t`, `uint64_t` and "
             "`size_t` are `long` types, which none takes.\n"
             "From sm_90, exchange and compare-and-swap also take any "
             "trivially copyable type of 16 bytes that is aligned to 16.",
             Updates, [](Operation Op, Element Type) {
               return describe(builtinSupport({Family::Builtin, Op}, Type));
             });
  printTable("The `_block` and `_system` forms", "These lack the 16-bit types.",
             Updates, [](Operation Op, Element Type) {
               return describe(builtinSupport(
                   {Family::Builtin, Op, 1, Scope::Block}, Type));
             });
}

static void printBulk() {
  const std::vector<Operation> Columns{O::Add, O::Min, O::Max};
  printTable("TMA tensor reductions",
             "`cp.reduce.async.bulk.tensor`, from sm_90, by the type of the "
             "tensor map. Any other type fails at launch.",
             Columns, [](Operation Op, Element Type) -> std::string {
               const TensorSupport Support = tensorSupport(Op, Type.Kind);
               if (!isHardwareScalar(Type) || Support == TensorSupport::No)
                 return "";
               return Support == TensorSupport::Yes ? "yes" : "undocumented";
             });
  printTable("Bulk reductions", "`cp.reduce.async.bulk` into global memory.",
             Columns, [](Operation Op, Element Type) {
               PtxInstruction I;
               I.Code = Opcode::Bulk;
               I.Op = Op;
               I.Type = Type;
               return isHardwareScalar(Type) ? describe(ptxSupport(I)) : "";
             });
}

int main() {
  outs() << "# Support table\n\n"
            "What the checks hold to be legal, with the first architecture "
            "that has it. A type that is not listed has no\n"
            "operation. `build/bin/tl-atomic-support-table` prints this page "
            "from `checks/model`, and the conformance tests hold\n"
            "the model against nvcc and ptxas. TileLang, PyTorch and "
            "`cuda::atomic_ref` have no table: the checks judge the\n"
            "headers that are included.\n";
  const std::vector<Operation> Updates{
      O::Add, O::Sub, O::Min, O::Max,      O::And,        O::Or,
      O::Xor, O::Inc, O::Dec, O::Exchange, O::CompareSwap};
  printBuiltins(Updates);
  printBulk();
  printTable("What fixes can call",
             "The [runtime](runtime.md), on every target from sm_60 and with "
             "every order and scope. c10's wrappers are like\n"
             "`cutlass::half_t`.",
             Updates, [](Operation Op, Element Type) {
               return runtimeSupports(Op, Type) ? "yes" : "";
             });
}

//===- Main.cpp - Prints docs/support.md from the model -------------------===//

#include "model/PtxDefect.h"
#include "model/Support.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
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
    {"__int128", {S::Int128}},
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

static void printNvAtomics() {
  printTable("`__nv_atomic_*`",
             "From CUDA 12.8. The last four columns are the `_n` forms; those "
             "without `_n` take any type of the same size.",
             {O::Add, O::Sub, O::Min, O::Max, O::And, O::Or, O::Xor,
              O::Exchange, O::CompareSwap, O::Load, O::Store},
             [](Operation Op, Element Type) {
               return describe(nvAtomicSupport({Family::NvAtomic, Op}, Type));
             });
}

/// For an instruction with its operands.
static std::string describePtx(const std::string &Statement) {
  const auto Read = readPtx(Statement + ";");
  if (Read.empty() || !ptxDefect(Read.front(), PtxPart::Type).empty())
    return "";
  return describe(ptxSupport(Read.front()));
}

/// \p Opcode with each operation, on each type that has one.
static void printInstruction(StringRef Opcode, StringRef Text) {
  static constexpr StringLiteral Operations[] = {
      "add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"};
  static constexpr StringLiteral Types[] = {
      "b16",     "b32",     "b64",    "b128",   "u32",    "s32",
      "u64",     "s64",     "f16",    "f16x2",  "bf16",   "bf16x2",
      "f32",     "f64",     "v2.f16", "v4.f16", "v8.f16", "v2.bf16",
      "v4.bf16", "v8.bf16", "v2.f32", "v4.f32", "e4m3x4", "e5m2x4"};
  const auto Cell = [&](StringRef Op, StringRef Type) {
    const bool NeedsNoFtz =
        Type.contains("f16") && !Opcode.contains("multimem");
    return describePtx((Opcode + "." + Op + (NeedsNoFtz ? ".noftz." : ".") +
                        Type + (Opcode == "atom" ? " d, [a], b" : " [a], b") +
                        (Op == "cas" ? ", c" : ""))
                           .str());
  };
  const auto Columns =
      to_vector(make_filter_range(Operations, [&](StringRef Op) {
        return any_of(Types, [&](StringRef T) { return !Cell(Op, T).empty(); });
      }));
  outs() << "\n## `" << Opcode << "`\n\n" << Text << "\n\n| Type |";
  for (const StringRef Op : Columns)
    outs() << ' ' << Op << " |";
  outs() << "\n| --- |";
  for (size_t I = 0; I < Columns.size(); ++I)
    outs() << " --- |";
  outs() << '\n';
  for (const StringRef Type : Types) {
    if (all_of(Columns, [&](StringRef Op) { return Cell(Op, Type).empty(); }))
      continue;
    outs() << "| `." << Type << "` |";
    for (const StringRef Op : Columns)
      outs() << ' ' << Cell(Op, Type) << " |";
    outs() << '\n';
  }
}

static void printPtx() {
  printInstruction(
      "atom", "`red` has the same, but for `exch` and `cas`. 16-bit floats "
              "need `.noftz`, and vectors global memory.");
  printInstruction("red.async",
                   "Into a cluster's shared memory. Into global memory it "
                   "needs sm_100.");
  printInstruction("multimem.red", "Global memory only.");
  printInstruction("multimem.ld_reduce",
                   "Global memory only. The 8-bit floats also need a target "
                   "that ends in `a` or `f`, which is not checked.");

  static constexpr StringLiteral Forms[] = {
      "membar.gl",
      "fence.sc.gpu",
      "fence.acq_rel.cluster",
      "fence.proxy.async",
      "fence.proxy.tensormap::generic.release.gpu",
      "barrier.cluster.wait",
      "mbarrier.init",
      "mbarrier.arrive state, [a]",
      "mbarrier.arrive state, [a], count",
      "mbarrier.arrive.relaxed.cta",
      "mbarrier.arrive.expect_tx",
      "mbarrier.test_wait",
      "mbarrier.try_wait",
      "cp.async.mbarrier.arrive",
      "ld.acquire.gpu.b128",
      "st.async.shared::cluster",
      "st.async.release.gpu.global"};
  outs() << "\n## Synchronisation\n\n| Instruction | From |\n| --- | --- |\n";
  for (const StringRef Form : Forms)
    outs() << "| `" << Form << "` | " << describePtx(Form.str()) << " |\n";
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
  printNvAtomics();
  printPtx();
  printBulk();
  printTable("Another block's shared memory",
             "These become a plain load and store there, and lose updates.",
             {O::Add, O::Min, O::Max, O::And, O::Or, O::Xor},
             [](Operation Op, Element Type) {
               return isAtomicOnRemote(Op, Type) ? "" : "not atomic";
             });
  printTable("What fixes can call",
             "The [runtime](runtime.md), on every target from sm_60 and with "
             "every order and scope. c10's wrappers are like\n"
             "`cutlass::half_t`.",
             Updates, [](Operation Op, Element Type) {
               return runtimeSupports(Op, Type) ? "yes" : "";
             });
}

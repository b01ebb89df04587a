//===- TmaDtype.cpp - tl-atomic-tma-dtype ---------------------------------===//

#include "analysis/domains/Object.h"
#include "model/PtxDefect.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class TmaDtypeCheck : public AtomicCheck {
public:
  TmaDtypeCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : AtomicCheck(Name, Context) {
    // GCC and Clang mangle Options.get<bool> and store<bool> differently, so
    // those link only with the compiler that built LLVM.
    const StringRef Text = Options.get("AllowFloat64", "false");
    if (const std::optional<bool> Value = llvm::yaml::parseBool(Text))
      AllowFloat64 = *Value;
    else if (long long Number = 0; !Text.getAsInteger(10, Number))
      AllowFloat64 = Number != 0;
    else
      configurationDiag("invalid configuration value '%0' for option "
                        "'%1.AllowFloat64'; expected a bool")
          << Text << Name;
  }

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    AtomicCheck::storeOptions(Map);
    Options.store(Map, "AllowFloat64",
                  StringRef(AllowFloat64 ? "true" : "false"));
  }

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  Scalar tileType(const AtomicCall &Call) const;

  bool AllowFloat64 = false;
};

} // namespace

Scalar TmaDtypeCheck::tileType(const AtomicCall &Call) const {
  const Pointer &Tile = Call.Core->Tile;
  const QualType Type = Tile.View.isNull() ? Tile.Declared : Tile.View;
  const Element Declared = words().element(Type);
  const Element Stored = Call.Core->Operand.Meaning;
  // TileLang passes a tile with its element type, bytes included.
  if (const CallSite &Site = *Call.AnchorSite;
      Site.Shape && Site.Shape->IsBulk && Site.Args.size() > 1 &&
      isa<UnaryOperator>(Site.Args[1]->IgnoreParens()) &&
      isByte(Site.Args[1]->getType()->getPointeeType()) && Tile.View.isNull() &&
      !Stored.isKnown())
    return Scalar::U8;
  // Bytes and integer vectors may hold anything, so go by what was stored.
  if (isByte(Type) || !Declared.isKnown() ||
      (Declared.isInteger() && Declared.Lanes > 1))
    return Stored.Lanes == 1 ? Stored.Kind : Scalar::Unknown;
  return Stored.isFloating() && Stored.bits() == Declared.bits()
             ? Stored.Kind
             : Declared.Kind;
}

static std::string acceptedTypes(Operation Op) {
  std::string List;
  for (const Scalar Kind : {Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::S32,
                            Scalar::U32, Scalar::S64, Scalar::U64})
    if (tensorSupport(Op, Kind) == TensorSupport::Yes)
      List += (List.empty() ? "" : ", ") + Element{Kind}.name();
  return List;
}

std::optional<Fault> TmaDtypeCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (!A.isBulk())
    return std::nullopt;
  if (Call.Failed)
    return Fault{formatv("{0} has no {1} for {2} in this state space", A.Name,
                         name(A.Op), quote(Call.Object))};
  if (const std::string Defect = ptxDefect(*A.Instruction, PtxPart::Type);
      !Defect.empty())
    return Fault{formatv("{0} does not assemble: {1}", A.Name, Defect)};
  if (!A.is(Opcode::BulkTensor))
    return std::nullopt;

  const bool IsEncoded = A.Descriptor.TensorType != Scalar::Unknown;
  const Element Type{IsEncoded ? A.Descriptor.TensorType : tileType(Call)};
  const TensorSupport Support = tensorSupport(A.Op, Type.Kind);
  if (!Type.isKnown() || Support == TensorSupport::Yes ||
      (Support == TensorSupport::Undocumented && AllowFloat64))
    return std::nullopt;

  const StringRef Origin = IsEncoded
                               ? "the type given to cuTensorMapEncodeTiled"
                               : "the tile's element type";
  Fault F;
  if (Support == TensorSupport::Undocumented)
    F.Message = formatv(
        "a TMA tensor {0} on {1} ({2}) is outside the documented set, although "
        "it ran on an H100; set tl-atomic-tma-dtype.AllowFloat64 to allow it",
        name(A.Op), Type.name(), Origin);
  else
    F.Message = formatv("a TMA tensor {0} does not support {1} ({2}) and fails "
                        "at launch; it accepts {3}",
                        name(A.Op), Type.name(), Origin, acceptedTypes(A.Op));
  if (IsEncoded)
    F.Notes.push_back({A.Descriptor.TensorTypeArgument->getExprLoc(),
                       "the tensor map gets its type here"});
  return F;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeTmaDtypeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<TmaDtypeCheck>(Name, Context);
}

} // namespace tl_atomic

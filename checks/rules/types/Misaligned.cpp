//===- Misaligned.cpp - tl-atomic-misaligned ------------------------------===//

#include "analysis/events/Threads.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class MisalignedCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
  std::optional<Fault> judgeThreads(const AtomicCall &Call, StringRef Advice);
  std::optional<Fault> judgeOffsets(const AtomicCall &Call, Event Access,
                                    unsigned Alignment, StringRef Part,
                                    StringRef Advice);
};

} // namespace

static unsigned alignmentOf(const Access &A) {
  if (A.isBulk())
    return BulkGranule;
  // The runtime falls back on single lanes.
  const unsigned Bits =
      A.Via == Family::Runtime ? A.Type.laneBits() : A.Type.bits();
  return llvm::bit_floor(std::max(Bits / 8, 1U));
}

static unsigned tileAlignmentOf(const Access &A) {
  return A.is(Opcode::BulkTensor) ? TensorTileAlignment : BulkGranule;
}

/// The guard of \p Access, less the tests of arguments that neither its address
/// nor its choice of threads depends on. Some launch passes those.
static Symbol withoutFreeTests(const Event &Access, Terms &Table) {
  constexpr size_t MaxTests = 32;
  SmallVector<Symbol> Tests;
  bool IsWhole = true;
  Table.find(Access.Guard, [&](Symbol Id, const Term &T) {
    if (T.Op == BO_LAnd)
      return Terms::Search::Enter;
    Tests.push_back(Id);
    IsWhole = Tests.size() < MaxTests;
    return IsWhole ? Terms::Search::Skip : Terms::Search::Found;
  });
  if (!IsWhole)
    return Access.Guard;

  llvm::DenseSet<Symbol> Bound;
  const auto Bind = [&](Symbol Id, const Term &T) {
    if (T.What != Term::Literal)
      Bound.insert(Id);
    return T.What == Term::Member ? Terms::Search::Skip : Terms::Search::Enter;
  };
  const auto IsBound = [&](Symbol Id, const Term &T) {
    if (Bound.contains(Id) ||
        !llvm::is_contained({Term::Literal, Term::Input, Term::Member,
                             Term::Binary, Term::Cast, Term::Select,
                             Term::Loop},
                            T.What))
      return Terms::Search::Found;
    return Terms::Search::Enter;
  };
  Table.find(Access.Address, Bind);
  Symbol Guard = 0;
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Symbol &Test : Tests) {
      if (!Table.find(Test, IsBound))
        continue;
      Table.find(Test, Bind);
      Guard = Table.both(Guard, std::exchange(Test, 0));
      Changed = true;
    }
  }
  return Guard;
}

/// A thread that a guard lets through, and whose number alone gives it a
/// misaligned offset into the object.
static std::optional<Thread>
findMisalignedThread(const Event &Access, unsigned Alignment,
                     const Terms &Table, const Launch &Shape, bool IsUniform) {
  const auto IsInput = [&](Symbol Id, const Term &T) {
    if (Id == Access.Object)
      return Terms::Search::Skip;
    return llvm::is_contained(
               {Term::Input, Term::Member, Term::Load, Term::Variable}, T.What)
               ? Terms::Search::Found
               : Terms::Search::Enter;
  };
  if (Table.find(Access.Address, IsInput))
    return std::nullopt;
  Sample Run(Table, Shape, IsUniform);
  for (const int64_t Number : llvm::seq(4)) {
    const Thread Who{{Number}, {}, {}};
    Evaluator World = Run.evaluator(Who);
    if (!Run.has(Who) || World.holds(Access.Guard) != true)
      continue;
    const Evaluator::Result Base = World(Access.Object),
                            Address = World(Access.Address);
    if (Base && Address && ((*Address ^ *Base) & (Alignment - 1)))
      return Who;
  }
  return std::nullopt;
}

std::optional<Fault> MisalignedCheck::judgeThreads(const AtomicCall &Call,
                                                   StringRef Advice) {
  const unsigned Alignment = alignmentOf(*Call.Core);
  if (!Call.Context)
    return std::nullopt;
  if (Call.Core->isBulk()) {
    Event Tile = Call.Happens;
    Tile.Address = Tile.Operand;
    Tile.Object = 0;
    if (std::optional<Fault> F =
            judgeOffsets(Call, Tile, tileAlignmentOf(*Call.Core), "source", ""))
      return F;
  }
  if (Call.Core->Destination.isAligned(Alignment))
    return std::nullopt;
  // A narrow element that is updated as a word is tl-atomic-type-pun's subject.
  if (Call.Held.isKnown() && Call.Held.laneBits() < Call.Core->Type.laneBits())
    return std::nullopt;
  return judgeOffsets(Call, Call.Happens, Alignment, "destination", Advice);
}

std::optional<Fault> MisalignedCheck::judgeOffsets(const AtomicCall &Call,
                                                   Event Access,
                                                   unsigned Alignment,
                                                   StringRef Part,
                                                   StringRef Advice) {
  const FunctionDecl *Function = Call.Context->Function;
  Terms &Table = Call.Context->Table;
  Access.Guard = withoutFreeTests(Access, Table);
  // With no caller in sight, all threads may well give the same arguments.
  const bool IsUniform = isKernel(Function) || Call.HasNoCaller;
  for (const Launch &Shape : facts().launches(Function)) {
    std::string Where;
    if (const auto Pair =
            findMisalignedPair(Access, Alignment, Table, Shape, IsUniform))
      Where = formatv("cannot be in both {0} and {1}", Pair->first.describe(),
                      Pair->second.describe());
    else if (const std::optional<Thread> Who = findMisalignedThread(
                 Access, Alignment, Table, Shape, IsUniform))
      Where = "from an aligned base is not in " + Who->describe();
    else
      continue;
    Fault F{formatv("the {0} of {1} must be aligned to {2} bytes, and {3}{4}",
                    Part, calleeName(Call), Alignment, Where, Advice)};
    F.IsStrict = Call.HasNoCaller;
    return F;
  }
  return std::nullopt;
}

std::optional<Fault> MisalignedCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const std::string Callee = calleeName(Call);
  const std::string Advice =
      A.Type.Lanes > 1 ? suggestRuntime(Call, Call.Held, "takes any alignment")
                       : "";
  if (A.Destination.isMisaligned(alignmentOf(A)))
    return Fault{formatv("the destination of {0} must be aligned to {1} bytes, "
                         "and from an aligned base this offset never is{2}",
                         Callee, alignmentOf(A), Advice)};
  if (!A.isBulk() && A.Operand.IsReadMisaligned)
    return Fault{formatv("the value of {0} is loaded as one vector, from an "
                         "offset that is never aligned for it{1}",
                         Callee, Advice)};
  const unsigned TileAlignment = tileAlignmentOf(A);
  if (A.isBulk() && A.Tile.isMisaligned(TileAlignment))
    return Fault{formatv("the source of {0} must be aligned to {1} bytes, and "
                         "from an aligned base this offset never is",
                         Callee, TileAlignment)};
  if (A.Size.Bits.One.urem(BulkGranule) != 0)
    return Fault{
        formatv("the size of {0} must be a multiple of {1} bytes, and {2}",
                Callee, BulkGranule,
                A.Size.constant()
                    ? "it is " + std::to_string(A.Size.constant().value_or(0))
                    : "it never is")};
  return judgeThreads(Call, Advice);
}

std::optional<Fix> MisalignedCheck::mend(const AtomicCall &Call) {
  const std::optional<Api> &Shape = Call.Site->Shape;
  if (!Shape || Call.Held.Kind != Call.Core->Type.Kind || Call.Held.Lanes > 1 ||
      Call.Core->Destination.isMisaligned(Call.Held.bits() / 8))
    return std::nullopt;
  if (Shape->Lanes > 1 && words().payload(Call.Site->Operand).Lanes == 1)
    return retargeter().retarget(*Call.Site);
  return retargeter().retargetAsLanes(*Call.Site);
}

std::unique_ptr<tidy::ClangTidyCheck>
makeMisalignedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MisalignedCheck>(Name, Context);
}

} // namespace tl_atomic

//===- Inventory.cpp - Lists atomics, fences and barriers -----------------===//

#include "analysis/Inventory.h"
#include "model/Hardware.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tl_atomic {

static std::string spacesOf(const Access &A) {
  static constexpr std::pair<Space, llvm::StringLiteral> Names[] = {
      {Global, "global"},
      {Shared, "shared"},
      {Local, "local"},
      {Constant, "constant"},
      {Remote, "cluster"}};
  SmallVector<StringRef, 2> Words;
  for (const auto &[Each, Name] : Names)
    if (A.Destination.Spaces & Each)
      Words.push_back(Name);
  if (Words.empty() && A.Instruction &&
      A.Instruction->Space != StateSpace::Generic)
    return A.Instruction->Space == StateSpace::Global ? "global" : "shared";
  return llvm::join(Words, "|");
}

static SiteFacts factsOf(const Access &A, bool IsRetried, Target Pass) {
  SiteFacts Facts;
  Facts.Kind = "atomic";
  Facts.Operation = name(A.Op);
  Facts.Type = A.Type.isKnown() ? A.Type.name() : "";
  Facts.Ordering = A.Ordering ? name(*A.Ordering) : "";
  Facts.Visibility = name(A.Visibility);
  Facts.Space = spacesOf(A);
  // The asynchronous and multicast units do all that they accept by themselves.
  const bool IsPlain = !A.Instruction || A.Instruction->isPlain();
  if (!A.Available || Pass.lacks(*A.Available))
    Facts.Implementation = "none";
  else if (IsRetried || (IsPlain && isCasLoop(A.Via, A.Op, A.Type,
                                              Facts.Space == "shared", Pass)))
    Facts.Implementation = "cas-loop";
  else
    Facts.Implementation = "native";
  return Facts;
}

static std::optional<SiteFacts> factsOf(const Event &E, const Summary &In,
                                        Target Pass) {
  if (E.What == Event::Atomic) {
    const bool IsRetried = E.Core->Op == Operation::CompareSwap &&
                           llvm::any_of(In.Loops, [&](const LoopSummary &Loop) {
                             return Loop.Blocks.contains(E.Block);
                           });
    return factsOf(*E.Core, IsRetried, Pass);
  }
  if (E.What != Event::Fence && E.What != Event::Barrier)
    return std::nullopt;
  SiteFacts Facts;
  Facts.Kind = E.What == Event::Fence ? "fence" : "barrier";
  Facts.Ordering = name(E.Ordering);
  Facts.Visibility = name(E.Visibility);
  Facts.Implementation = "native";
  return Facts;
}

static SourceLocation locationOf(const Stmt *Node) {
  const std::optional<CallParts> Parts = callParts(Node);
  return Parts ? nameLoc(Parts->Callee) : Node->getBeginLoc();
}

void takeInventory(ArrayRef<const Summary *> Live,
                   ArrayRef<AtomicCall> Failures, const Vocabulary &Words,
                   llvm::function_ref<void(SourceLocation, SiteFacts)> Add) {
  for (const Summary *Context : Live) {
    if (!Words.isUserCode(Context->Function))
      continue;
    Context->forEachEvent([&](const Event &Own) {
      llvm::SetVector<const Summary *> Inside;
      const auto Visit = [&](const Event &E, const Summary &In) {
        if (E.What == Event::Call && !Words.isUserCode(E.Callee->Function))
          Inside.insert(E.Callee);
        else if (std::optional<SiteFacts> Facts =
                     factsOf(E, In, Words.target()))
          Add(locationOf(Own.Node), std::move(*Facts));
      };
      Visit(Own, *Context);
      // Visiting appends the callees that it meets.
      for (size_t Next = 0; Next < Inside.size();) {
        const Summary &Callee = *Inside[Next++];
        Callee.forEachEvent([&](const Event &E) { Visit(E, Callee); });
      }
    });
  }
  for (const AtomicCall &Call : Failures) {
    SiteFacts Facts = factsOf(*Call.Core, false, Words.target());
    Facts.Ordering = Facts.Visibility = "";
    Facts.Implementation = "none";
    Add(Call.Site->Loc, std::move(Facts));
  }
}

} // namespace tl_atomic

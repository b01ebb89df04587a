//===- Summary.cpp - What a function does with given arguments ------------===//

#include "analysis/flow/Summary.h"
#include "analysis/flow/Interpreter.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

// A function that leads to no atomic is followed for its result alone: only
// this deep, and in a library only up to this many AST nodes.
constexpr unsigned MaxHelperDepth = 6;
constexpr unsigned MaxLibraryHelperSize = 120;
constexpr unsigned MaxUserHelperSize = 2000;

// With this many summaries of one function, large constants are forgotten.
constexpr size_t ManySummaries = 64;
// With this many, the arguments are.
constexpr size_t TooManySummaries = 4096;

namespace {

/// Renumbers the symbols of a call's inputs from one upwards, so that calls
/// which differ in nothing else share a summary, and numbers the outputs back.
class Renaming {
public:
  Renaming(const State &Caller, bool IsCoarse, Symbol Site)
      : Caller(Caller), IsCoarse(IsCoarse), Site(Site) {}

  Inputs inputs(ArrayRef<Value> Arguments) {
    for (const Value &Argument : Arguments)
      In.Arguments.push_back(inward(Argument, 0));
    return In;
  }

  Symbol outward(Symbol Id) const {
    if (!Id)
      return 0;
    return Id <= Outer.size() ? Outer[Id - 1] : symbol(Id, Site);
  }

  Value outward(Value V) const {
    V.Id = outward(V.Id);
    V.Test.Subject = outward(V.Test.Subject);
    V.Lane.Sum = outward(V.Lane.Sum);
    if (V.Address)
      V.Address->Cell = outward(V.Address->Cell);
    for (auto &[Field, Member] : V.Members)
      Member = std::make_shared<const Value>(outward(*Member));
    return V;
  }

private:
  static constexpr unsigned MaxDepth = 6;
  /// Enough for the alignment of any access, and for any memory order.
  static constexpr unsigned LowBits = 5;

  static void keepLowBits(llvm::KnownBits &Bits) {
    Bits = Bits.trunc(LowBits).anyext(64);
  }

  Symbol inward(Symbol Id) {
    if (!Id)
      return 0;
    const auto [Entry, IsNew] = Inner.try_emplace(Id, Outer.size() + 1);
    if (IsNew)
      Outer.push_back(Id);
    return Entry->second;
  }

  Value inward(Value V, unsigned Depth) {
    Caller.refine(V);
    V.Id = inward(V.Id);
    V.Test.Subject = inward(V.Test.Subject);
    V.Lane.Sum = inward(V.Lane.Sum);
    if (IsCoarse && V.Bits.countMaxActiveBits() > LowBits)
      keepLowBits(V.Bits);
    if (Depth == MaxDepth) {
      V.Address.reset();
      V.Members.clear();
    }
    if (V.Address) {
      keepLowBits(V.Address->Offset);
      const Symbol Cell = V.Address->Cell;
      V.Address->Cell = inward(Cell);
      const SharedValue Content = Cell ? Caller.cell(Cell) : nullptr;
      if (Content && Copied.insert(Cell).second) {
        Value Copy = inward(*Content, Depth + 1);
        In.Cells.emplace_back(V.Address->Cell, std::move(Copy));
      }
    }
    for (auto &[Field, Member] : V.Members)
      Member = std::make_shared<const Value>(inward(*Member, Depth + 1));
    return V;
  }

  const State &Caller;
  bool IsCoarse;
  Symbol Site;
  Inputs In;
  SmallVector<Symbol> Outer;
  llvm::DenseMap<Symbol, Symbol> Inner;
  llvm::DenseSet<Symbol> Copied;
};

} // namespace

const Summary &Summaries::compute(const FunctionDecl *Function,
                                  const Inputs &In) {
  llvm::FoldingSetNodeID Key;
  for (const Value &Argument : In.Arguments)
    Argument.profile(Key);
  for (const auto &[Cell, Content] : In.Cells) {
    Key.AddInteger(Cell);
    Content.profile(Key);
  }
  const auto [Entry, IsNew] = Known[Function].try_emplace(Key);
  Summary &Result = Entry->second;
  if (IsNew) {
    Active.insert(Function);
    runWithSufficientStackSpace(
        [] {}, [&] { Result = Interpreter(*this, Function).run(In); });
    Active.erase(Function);
  }
  return Result;
}

bool Summaries::isTooDeep(const Stmt *Node) {
  if (!isStackNearlyExhausted())
    return false;
  TooDeep.insert(Node);
  return true;
}

const Summary &Summaries::alone(const FunctionDecl *Function) {
  return compute(Function, {});
}

std::optional<Outcome> Summaries::call(const FunctionDecl *Function,
                                       ArrayRef<Value> Arguments, State &Caller,
                                       Symbol Site) {
  const CallGraph::Node *Node = Graph.find(Function);
  if (!Node || !Node->Function->getBody() || Active.contains(Node->Function))
    return std::nullopt;
  Function = Node->Function;
  const size_t Count = Known[Function].size();
  if (!Node->IsRelevant &&
      (HelperDepth == MaxHelperDepth || Count >= TooManySummaries ||
       Node->Size >
           (Node->IsUserCode ? MaxUserHelperSize : MaxLibraryHelperSize)))
    return std::nullopt;
  if (Count >= TooManySummaries)
    return Outcome{&alone(Function), Value::unknown(Site)};

  const llvm::SaveAndRestore Deeper(HelperDepth,
                                    HelperDepth + (Node->IsRelevant ? 0 : 1));
  Renaming Names(Caller, Count >= ManySummaries, Site);
  const Summary &Callee = compute(Function, Names.inputs(Arguments));
  for (const auto &[Cell, Content] : Callee.Written) {
    if (Content)
      Caller.setCell(Names.outward(Cell), Names.outward(*Content));
    else
      Caller.forget(Names.outward(Cell));
  }
  return Outcome{&Callee, Names.outward(Callee.Result)};
}

} // namespace tl_atomic

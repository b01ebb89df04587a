//===- Term.h - How values follow from threads and inputs -------*- C++ -*-===//
//
// Each value number has a definition in terms of others, as in gated SSA form.
// So an index or a condition can be computed for any one thread, after the
// dataflow has settled.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_TERM_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_TERM_H

#include "analysis/domains/Bits.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"
#include <array>

namespace tl_atomic {

/// A member of threadIdx, blockIdx, blockDim or gridDim: three times the
/// variable's place in that list, plus the dimension.
enum Coordinate : uint8_t {
  ThreadIndex = 0,
  BlockIndex = 3,
  BlockSize = 6,
  GridSize = 9,
  LaneIndex = 12,
  CoordinateCount = 13,
};

enum Collective : uint8_t {
  Broadcast,
  /// From a lane above or below.
  Shift,
  Butterfly,
  WarpTotal,
  BlockTotal,
};

struct Term {
  enum Kind : uint8_t {
    /// Some function of the operands and, unless it IsPure, of more.
    Opaque,
    /// Number.
    Literal,
    /// The Coordinate in Number.
    Builtin,
    /// A parameter, or memory that one leads to.
    Input,
    /// The address of Named, a variable that threads share. Number is 1 if each
    /// block has its own, and 2 if that is its dynamic shared memory.
    Variable,
    /// Known only once a template is instantiated.
    Dependent,
    /// A condition on nothing but a template's parameters.
    Configuration,
    /// Read from the address in the first operand.
    Load,
    /// The same by an atomic.
    Fetch,
    /// The field Named of the first operand.
    Member,
    /// The first operand, a thread's own array or vector, with the third stored
    /// at the address in the second. Number is its size. With no operands, it
    /// is an array that nothing has been stored in.
    Insert,
    /// What such an array holds at the address in the second operand.
    Extract,
    /// The first operand plus Number times the second, in bytes. Named is the
    /// member that this leads to, if any, and Type the vector that has it.
    Offset,
    /// Op on two operands of Type.
    Binary,
    /// The first operand as Type.
    Cast,
    /// Whether the first operand is NaN.
    IsNaN,
    /// What other threads make of the first operand: the Collective in Number,
    /// with its lane or mask and its width.
    Exchange,
    /// The second operand if the first holds, or else the third.
    Select,
    /// The first operand on a loop's first trip, and then the second as the
    /// trip before left it.
    Loop,
  };

  Term(Kind What = Opaque, std::array<Symbol, 3> Operands = {},
       int64_t Number = 0)
      : What(What), Operands(Operands), Number(Number) {}
  static Term binary(clang::BinaryOperatorKind Op, Symbol L, Symbol R,
                     Element Type, const clang::Expr *Where = nullptr);
  /// Depends on nothing but \p Operands and \p Which.
  static Term pure(std::array<Symbol, 3> Operands, Symbol Which = 0);

  /// Whether it may be anything in each thread, for all that its kind says.
  bool isObscure() const {
    return (What == Opaque && !IsPure) || What == Insert || What == Extract;
  }

  bool is(Coordinate Which) const { return What == Builtin && Number == Which; }
  /// Whether it is x, y or z of the variable that begins with \p First.
  bool isMemberOf(Coordinate First) const {
    return What == Builtin && Number / 3 == First / 3;
  }
  /// Whether its operator gives one result for many left operands.
  bool folds() const {
    return llvm::is_contained(
        {clang::BO_Rem, clang::BO_And, clang::BO_Div, clang::BO_Shr}, Op);
  }

  Kind What;
  Element Type;
  clang::BinaryOperatorKind Op = clang::BO_Comma;
  /// An operand can be the result of a compare-and-swap.
  bool TakesObserved = false;
  bool IsPure = false;
  /// It is the time, by which a wait may give up.
  bool IsClock = false;
  /// One if it is no less than its operands, and minus one if it is no more.
  int8_t Bounds = 0;
  /// Where the function computes it. For a Loop of its own, the head.
  unsigned Block = 0;
  std::array<Symbol, 3> Operands;
  int64_t Number;
  const clang::Expr *Where = nullptr;
  const clang::ValueDecl *Named = nullptr;
};

/// The definitions of one function's symbols. As a condition, no symbol is
/// true.
class Terms {
public:
  /// Opaque if there is none.
  Term operator[](Symbol Id) const;
  size_t size() const { return Definitions.size(); }
  bool has(Symbol Id) const { return Definitions.contains(Id); }

  void define(Symbol Id, const Term &T) { Definitions[Id] = T; }
  /// Defines a symbol that depends on nothing but \p T.
  Symbol make(const Term &T);
  Symbol literal(int64_t Number);

  Symbol both(Symbol A, Symbol B);
  Symbol either(Symbol A, Symbol B);
  Symbol negation(Symbol Condition);
  Symbol member(Symbol Whole, const clang::FieldDecl *Field);
  /// Stands for two values at once.
  Symbol pair(Symbol A, Symbol B);

  enum class Search : uint8_t { Found, Enter, Skip };
  /// The first symbol in the definition of \p Root that \p Visit finds.
  Symbol find(Symbol Root,
              llvm::function_ref<Search(Symbol, const Term &)> Visit) const;
  bool mentions(Symbol Root,
                llvm::function_ref<bool(Symbol, const Term &)> Test) const;

private:
  llvm::SmallMapVector<Symbol, Term, 4> Definitions;
};

/// Computes terms in a world that an oracle describes.
class Evaluator {
public:
  using Result = std::optional<int64_t>;
  /// Is asked first about each term, and may leave it to the evaluator.
  using Oracle = std::function<Result(Symbol, const Term &, Evaluator &)>;

  Evaluator(const Terms &Table, Oracle Ask)
      : Table(Table), Ask(std::move(Ask)) {}

  Result operator()(Symbol Id);
  std::optional<bool> holds(Symbol Condition);

private:
  Result compute(const Term &T);
  Result computeBinary(const Term &T);

  const Terms &Table;
  Oracle Ask;
  llvm::DenseMap<Symbol, Result> Known;
  unsigned Depth = 0;
};

/// What a callee's symbols stand for at one call.
struct Binding {
  /// The caller's symbols for the inputs one, two and so on.
  llvm::SmallVector<Symbol, 0> Inputs;
  /// Tells the callee's other symbols from those of other calls.
  Symbol Site = 0;
  unsigned Block = 0;
};

/// Copies terms from a callee to its caller, or to a function further up.
class Substitution {
public:
  /// \p Above leads on from the caller, unless \p To is the caller's own.
  Substitution(const Binding &Bound, const Terms &From, Terms &To,
               Substitution *Above = nullptr)
      : Bound(Bound), From(From), To(To), Above(Above) {}

  Symbol operator()(Symbol Id);
  /// The Number that a loop of the callee gets.
  int64_t loop(int64_t Number) const;

private:
  const Binding &Bound;
  const Terms &From;
  Terms &To;
  Substitution *Above;
  llvm::SmallDenseMap<Symbol, Symbol, 16> Done;
  unsigned Depth = 0;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_TERM_H

//===- Interpreter.h - Runs one function on known facts ---------*- C++ -*-===//
//
// An abstract interpreter over the AST. It follows constants into branches,
// runs loops to a fixed point and leaves calls to Summaries. What it cannot
// follow becomes unknown, and nothing unknown is ever reported.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_INTERPRETER_H
#define TL_ATOMIC_ANALYSIS_FLOW_INTERPRETER_H

#include "analysis/flow/Arithmetic.h"
#include "analysis/flow/Summary.h"
#include "clang/AST/ExprCXX.h"

namespace tl_atomic {

class Interpreter {
public:
  Interpreter(Summaries &Callees, const clang::FunctionDecl *Function);

  Summary run(const Inputs &In);

private:
  struct Loop {
    const clang::Stmt *Node = nullptr;
    const clang::Stmt *Variable = nullptr;
    const clang::Expr *Condition = nullptr;
    const clang::Expr *Increment = nullptr;
    llvm::SmallVector<const clang::Stmt *, 2> Body;
    bool TestsFirst = true;
  };
  struct Switch {
    State Entry;
    std::optional<int64_t> Selector;
    bool HasMatch = false;
  };
  /// A call's arguments as they are passed, and with references read.
  struct Arguments {
    llvm::SmallVector<Value, 4> Passed;
    llvm::SmallVector<Typed, 4> Contents;
    bool HasObject = false;
  };

  // Statements.cpp
  void bind(const Inputs &In);
  void initialiseMembers(const clang::CXXConstructorDecl *Constructor,
                         const Inputs &In);
  void exec(const clang::Stmt *Node);
  void execBlock(const clang::CompoundStmt *Block, Value *Last = nullptr);
  void execIf(const clang::IfStmt *If);
  void execSwitch(const clang::SwitchStmt *Node);
  void execLabel(const clang::SwitchCase *Label);
  void execLoop(const Loop &L);
  State iterate(const Loop &L);
  bool endsOnNaN(const Loop &L, const State &Head);
  void execReturn(const clang::ReturnStmt *Return);
  void declare(const clang::VarDecl *Variable);
  /// Goes on where \p Condition holds, and returns the state where it fails.
  State branch(const clang::Expr *Condition);

  // Memory.cpp
  Value variable(const clang::ValueDecl *D, const clang::Expr *Use);
  Value member(Value Object, const clang::FieldDecl *Field);
  Value temporary(const clang::Expr *E, Value Content);
  Value load(const Value &Place, clang::QualType Type);
  void store(const Value &Place, Value Content, clang::QualType Type);
  /// Forgets what code that is not followed may change through \p V.
  void escape(const Value &V, bool IsReadOnly, unsigned Depth = 0);
  /// Adds what the type and the conditions on this path say about \p V.
  Value complete(Value V, clang::QualType Type,
                 const clang::NamedDecl *Holder = nullptr) const;

  // Expressions.cpp. A glvalue evaluates to its address.
  Value eval(const clang::Expr *E);
  Typed read(const clang::Expr *E);
  Value dispatch(const clang::Expr *E);
  std::optional<Value> fold(const clang::Expr *E) const;
  Value evalCast(const clang::CastExpr *Cast);
  Value evalMember(const clang::MemberExpr *E);
  Value evalUnary(const clang::UnaryOperator *E);
  Value evalBinary(const clang::BinaryOperator *E);
  Value evalConditional(const clang::ConditionalOperator *E);
  Value evalList(const clang::Expr *E, llvm::ArrayRef<clang::Expr *> Items);
  Value evalLambda(const clang::LambdaExpr *E);
  Value apply(clang::BinaryOperatorKind Op, const Typed &L, const Typed &R,
              clang::QualType LeftType, const clang::Expr *Where);
  Value offset(Value Base, clang::QualType Pointee, const Value &Index,
               bool Subtracts);

  // Calls.cpp
  Value evalCall(const clang::CallExpr *Call);
  Value evalConstruct(const clang::CXXConstructExpr *Construct);
  void addArgument(Arguments &Args, const clang::Expr *E);
  std::optional<Value> callLibrary(const clang::CallExpr *Call,
                                   const clang::FunctionDecl *Callee,
                                   const Arguments &Args);
  std::optional<Value> callOperator(const clang::CXXOperatorCallExpr *Call,
                                    const Arguments &Args);
  Value invoke(const clang::Expr *Call, const clang::FunctionDecl *Callee,
               Arguments Args);
  void launch(const clang::CallExpr *Call, const Arguments &Args);

  // Orders.cpp
  std::optional<UnmetOrder> unmetOrder(const Summary &Callee, Arguments Args);

  // Accesses.cpp
  Value callPrimitive(const clang::CallExpr *Call, const Api &Shape,
                      const Arguments &Args);
  void execAsm(const clang::GCCAsmStmt *Asm);
  Access instruction(const PtxInstruction &I, llvm::ArrayRef<Value> Operands);
  Effect perform(const clang::Stmt *Node, Access A);
  void record(const clang::Stmt *Node, Event E);
  void recordFence(const clang::Stmt *Node, Order Strength);
  void collectEffects();

  Summaries &Callees;
  const Vocabulary &Words;
  const clang::FunctionDecl *Function;
  bool IsUserCode;
  Summary Out;

  State Now;
  State Returned = State::unreachable();
  Value This;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> Opaques;
  /// The cells that end with the enclosing blocks and statements.
  llvm::SmallVector<Symbol> Scoped;
  unsigned Nesting = 0;

  State *Breaks = nullptr, *Continues = nullptr;
  Switch *Cases = nullptr;
  /// An inner loop resumes from its last fixed point, which keeps a nest cheap.
  llvm::DenseMap<const clang::Stmt *, State> LoopHeads;
  /// The events in the order met, with repeats.
  llvm::SmallVector<const clang::Stmt *> Trace;

  /// Values and cells whose low bits the code tests, so it minds alignment.
  llvm::DenseSet<Symbol> Inspected;
  /// Values that the code compares, so it may keep them in range.
  llvm::DenseSet<Symbol> Compared;
  /// A floating equality test on the result of a compare-and-swap.
  const clang::Expr *RetryTest = nullptr;
  /// Take every such result to be NaN.
  bool AssumesNaN = false;
  bool HasJumped = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_INTERPRETER_H

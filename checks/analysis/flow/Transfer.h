//===- Transfer.h - What each element of the CFG does -----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_TRANSFER_H
#define TL_ATOMIC_ANALYSIS_FLOW_TRANSFER_H

#include "analysis/domains/Arithmetic.h"
#include "analysis/flow/Frame.h"
#include "clang/AST/ExprCXX.h"

namespace tl_atomic {

// Statements.cpp

void bindParameters(Frame &F, const Inputs &In);
/// The cell that a return statement writes.
Symbol resultCell(const Frame &F);
Value placeOf(Frame &F, const clang::VarDecl *Variable);
void transfer(Frame &F, const clang::CFGElement &Element);
/// The object that \p Init makes outlives the statement.
void spare(Frame &F, const clang::Expr *Init);
/// Drops the temporaries, if they end with \p Node.
void endStatement(Frame &F, const void *Node);

// Expressions.cpp. A glvalue evaluates to its address.

/// Runs \p E, whose operands have been run.
Value compute(Frame &F, const clang::Expr *E);
/// The value that \p E was found to have.
Value valueOf(Frame &F, const clang::Expr *E);
/// The same, loaded if it is a place.
Typed read(Frame &F, const clang::Expr *E);
std::optional<Value> fold(const Frame &F, const clang::Expr *E);

// Operators.cpp

Value computeCast(Frame &F, const clang::CastExpr *Cast);
Value computeUnary(Frame &F, const clang::UnaryOperator *E);
Value computeBinary(Frame &F, const clang::BinaryOperator *E);
Value computeChoice(Frame &F, const clang::AbstractConditionalOperator *E);
Value apply(Frame &F, clang::BinaryOperatorKind Op, const Typed &L,
            const Typed &R, clang::QualType LeftType, const clang::Expr *Where);
Value convert(Frame &F, const Typed &From, Element To);

// Calls.cpp

/// A call's arguments as they are passed, and with references read.
struct Arguments {
  llvm::SmallVector<Value, 4> Passed;
  llvm::SmallVector<Typed, 4> Contents;
  bool HasObject = false;
};

Value computeCall(Frame &F, const clang::CallExpr *Call);
Value computeConstruct(Frame &F, const clang::CXXConstructExpr *Construct);
Value invoke(Frame &F, const clang::Expr *Call,
             const clang::FunctionDecl *Callee, Arguments Args);
/// Runs the destructors of the object at \p Place, which \p Made.
void destroy(Frame &F, const Value &Place, clang::QualType Type,
             const clang::Expr *Made);

// Library.cpp

/// The result of a call that is known without its body.
std::optional<Value> callKnown(Frame &F, const clang::CallExpr *Call,
                               const Arguments &Args);

// Collectives.cpp

/// The same for a barrier, a fence, a shuffle or a vote.
std::optional<Value> callCollective(Frame &F, const clang::CallExpr *Call,
                                    const Arguments &Args);

// Orders.cpp

std::optional<UnmetOrder> unmetOrder(Frame &F, const Summary &Callee,
                                     Arguments Args);

// Accesses.cpp

Value callPrimitive(Frame &F, const clang::CallExpr *Call, const Api &Shape,
                    const Arguments &Args);
/// Records \p A on the cell at \p Address, and returns what it reads there.
Value perform(Frame &F, const clang::Stmt *Node, Access A, Symbol Address);
void synchronise(Frame &F, Event::Kind What, const clang::Stmt *Node,
                 Order Ordering, Scope Visibility);
/// What is stored where \p Address points, if anything is known of it.
Value contentOf(const Frame &F, const Value &Address);
/// The address that mapa makes of \p Own.
Value remoteAddress(Symbol Id, const Value &Own);

// Asm.cpp

void transferAsm(Frame &F, const clang::GCCAsmStmt *Asm);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_TRANSFER_H

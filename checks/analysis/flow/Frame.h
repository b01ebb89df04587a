//===- Frame.h - One run of one function, and its memory --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_FRAME_H
#define TL_ATOMIC_ANALYSIS_FLOW_FRAME_H

#include "analysis/flow/ControlFlow.h"
#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// What the transfer functions read and change.
class Frame {
public:
  Frame(Summaries &Callees, const ControlFlow &Flow, Summary &Out);

  /// Adds what the type and the conditions on this path say about \p V.
  Value complete(Value V, clang::QualType Type);
  /// Notes that \p V is computed as \p How, unless it is just one operand.
  Value derive(Value V, Term How);

  // A place is the value of its address.
  Value member(Value Object, const clang::FieldDecl *Field);
  Value element(Value Base, clang::QualType Pointee, const Value &Index,
                bool Subtracts);
  /// A place for \p Content that lasts to the end of the statement.
  Value temporary(const clang::Expr *E, Value Content);

  /// \p By is the statement that performs the access, if any really does.
  Value load(const Value &Place, clang::QualType Type,
             const clang::Stmt *By = nullptr);
  void store(const Value &Place, Value Content, clang::QualType Type,
             const clang::Stmt *By = nullptr);
  /// Forgets what code that is not followed may change through \p V.
  void escape(const Value &V, bool IsReadOnly, unsigned Depth = 0);
  /// Later loads through \p P may give other values, because of \p Why.
  void touch(const Pointer &P, Symbol Why);
  /// Changes with each such touch.
  Symbol version(const Pointer &P);

  void record(Event E);
  /// Returns the event, unless other threads cannot see the memory.
  Event *recordAccess(Event::Kind What, const Value &Place, Symbol Content,
                      clang::QualType Type, const clang::Stmt *By);
  /// Ends the path at a trap.
  void halt(const clang::Stmt *Node);
  /// From here on, shared memory may hold what other threads have stored.
  void meetOthers(const clang::Stmt *Node);

  Summaries &Callees;
  const Vocabulary &Words;
  const ControlFlow &Flow;
  Summary &Out;
  Terms &Table;
  const clang::FunctionDecl *Function;
  bool IsUserCode;
  /// A template with no instantiation.
  bool IsPattern;
  /// The arguments come from a caller that is out of sight.
  bool IsOpen = false;

  Value This;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;

  /// The block that is being run: its state, its guard and its events so far.
  unsigned Block = 0;
  State Now;
  Symbol Guard = 0;
  std::vector<Event> Events;

  /// The statement that is being run: the values of its parts, its temporaries,
  /// and those of them that have a destructor.
  llvm::SmallMapVector<const clang::Expr *, Value, 16> Values;
  llvm::SmallVector<Symbol> Temporaries;
  llvm::SmallVector<const clang::Expr *> Doomed;

  /// Values and cells whose low bits the code tests, so it minds alignment.
  llvm::SmallDenseSet<Symbol> Inspected;
  /// Values that the code compares, so it may keep them in range.
  llvm::SmallDenseSet<Symbol, 16> Compared;

private:
  /// Whether terms say which value each element at \p P has.
  bool isFollowed(const Pointer &P, clang::QualType Type) const;
  void listStructuresAround(const Value &Place);
  Value loadUnwritten(const Value &Place, clang::QualType Type,
                      const clang::Stmt *By);

  /// The objects whose versions matter, since they have been read.
  llvm::SmallDenseSet<Symbol, 16> Versioned;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_FRAME_H

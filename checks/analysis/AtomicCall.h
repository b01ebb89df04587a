//===- AtomicCall.h - The record that rules read ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_ATOMICCALL_H
#define TL_ATOMIC_ANALYSIS_ATOMICCALL_H

#include "analysis/calls/CallSite.h"
#include "analysis/events/Summary.h"
#include "frontend/ErrorLog.h"

namespace tl_atomic {

/// Why a call does not compile.
struct Failure {
  enum Cause : uint8_t {
    /// No such operation on the destination's type.
    Type,
    /// Not on this target.
    Target,
    /// The value does not convert.
    Operand,
    /// The value converts in more than one way.
    Ambiguity,
    /// A user's overload hides the built-in that would do.
    Hiding,
    /// An atomic_ref is given an object of another type than its own.
    Referent,
  };
  Cause Why = Type;
  /// The call that has this fault: the user's, or one in a library's wrapper.
  const CallSite *Call = nullptr;
  /// The error in the callee's body, if that is where it is.
  const CompileError *Inside = nullptr;
  /// All errors that go away with the fault.
  llvm::SmallVector<const CompileError *, 1> Errors;
};

/// One atomic operation that a call or asm statement in user code performs, or
/// would if it compiled.
struct AtomicCall : Effect {
  const CallSite *Site = nullptr;
  /// The site of Anchor, which is Site unless that calls a user's wrapper.
  const CallSite *AnchorSite = nullptr;
  std::optional<Failure> Failed;
  /// The run of Site's function that it is part of; null if it failed.
  const Summary *Context = nullptr;
  /// That function is no kernel, and has no caller in the unit.
  bool HasNoCaller = false;

  /// The type of the object that is updated, as far as the code shows it.
  clang::QualType Object;
  Element Held;
  /// A kernel leads here, so the assembler sees the instruction.
  bool IsEmitted = false;
  /// Min or max on integers, beside the opposite one of the other signedness on
  /// the same object: half of the idiom that orders floats by their sign.
  bool IsHalfOfSplit = false;
  /// Another min or max puts negative floats into the same object.
  bool MeetsNegatives = false;

  bool failsBy(Failure::Cause Why) const {
    return Failed && Failed->Why == Why;
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_ATOMICCALL_H

//===- FailureCause.h - Why an atomic call does not compile -----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_FAILURECAUSE_H
#define TL_ATOMIC_ANALYSIS_CALLS_FAILURECAUSE_H

#include "analysis/AtomicCall.h"

namespace tl_atomic {

struct Diagnosis {
  Failure::Cause Why = Failure::Type;
  Since Available;
};

/// Whether the overloads that \p Site finds are a user's, in a scope where they
/// hide the built-ins of that name.
bool hidesBuiltins(const CallSite &Site, const Vocabulary &Words);

/// For a call for which overload resolution failed. Nothing if the cause is a
/// slip that has nothing to do with types, such as a const destination.
std::optional<Diagnosis> diagnoseCall(const CallSite &Site, bool IsAmbiguous,
                                      const Target &Pass,
                                      const Vocabulary &Words);

/// For a call whose callee has an error in its body. \p Inner is the diagnosis
/// of that error, if it is an atomic call itself.
std::optional<Diagnosis> diagnoseCallee(const CallSite &Site,
                                        std::optional<Diagnosis> Inner,
                                        const Target &Pass,
                                        const Vocabulary &Words);

struct MissingReduction {
  Opcode Code = Opcode::Red;
  Operation Op = Operation::Add;
  clang::QualType Destination;
};

/// For a failed call to a reduction of cuda::ptx, if none of its overloads has
/// the operation for the destination's type.
std::optional<MissingReduction> diagnosePtxFunction(const CallSite &Site,
                                                    const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_FAILURECAUSE_H

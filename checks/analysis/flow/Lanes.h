//===- Lanes.h - Follows a narrow lane into its word ------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_LANES_H
#define TL_ATOMIC_ANALYSIS_FLOW_LANES_H

#include "analysis/flow/Arithmetic.h"

namespace tl_atomic {

/// The part that \p Result, which is "L Op R", plays in the idiom
/// "(Word & ~(Mask << Shift)) | (Lane << Shift)".
LaneFacts trackLane(clang::BinaryOperatorKind Op, const Typed &L,
                    const Typed &R, const Value &Result,
                    const clang::Expr *Where);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_LANES_H

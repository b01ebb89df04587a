//===- Pass.h - Which target a compilation is for ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_PASS_H
#define TL_ATOMIC_FRONTEND_PASS_H

#include "model/Target.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace tl_atomic {

/// Before parsing: makes headers take the branches that they take under nvcc,
/// and replaces Clang's default target, which no current toolkit has.
void prepareTarget(clang::Preprocessor &PP);

/// After parsing.
Target currentTarget(clang::Preprocessor &PP);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_PASS_H

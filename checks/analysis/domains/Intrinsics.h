//===- Intrinsics.h - What the toolkit's functions compute ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_INTRINSICS_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_INTRINSICS_H

#include "analysis/domains/Arithmetic.h"

namespace tl_atomic {

/// The result of the library function \p Name, if it is a conversion, or
/// says something about a sign or an address space.
std::optional<Value> callIntrinsic(llvm::StringRef Name,
                                   llvm::ArrayRef<Typed> Args, Element Result,
                                   const clang::Expr *Where);

/// Whether \p Args has floating values, and none is shown to be negative.
bool areMagnitudes(llvm::ArrayRef<Typed> Args);

/// As Term::Bounds, for the result of the function \p Name.
int8_t boundsOfOperands(llvm::StringRef Name);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_INTRINSICS_H

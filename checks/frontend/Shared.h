//===- Shared.h - Recognises __shared__ variables ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_SHARED_H
#define TL_ATOMIC_FRONTEND_SHARED_H

#include "clang/AST/Attr.h"

namespace tl_atomic {

/// Stands for the attribute on a variable that may have a constructor.
inline constexpr llvm::StringLiteral SharedAnnotation = "tl-atomic shared";

inline bool isShared(const clang::Decl *Variable) {
  return Variable->hasAttr<clang::CUDASharedAttr>() ||
         llvm::any_of(Variable->specific_attrs<clang::AnnotateAttr>(),
                      [](const clang::AnnotateAttr *A) {
                        return A->getAnnotation() == SharedAnnotation;
                      });
}

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_SHARED_H

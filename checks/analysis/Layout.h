//===- Layout.h - What a class is made of -----------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_LAYOUT_H
#define TL_ATOMIC_ANALYSIS_LAYOUT_H

#include "analysis/Vocabulary.h"
#include "clang/AST/DeclCXX.h"

namespace tl_atomic {

/// \p Type's class, if it is as small as a word and has bytes in no member.
const clang::RecordDecl *paddedRecord(clang::QualType Type,
                                      const Vocabulary &Words);

/// The destructors that run for an object of \p Type, in order, each with the
/// members that lead to its object.
void forEachDestructor(
    clang::QualType Type,
    llvm::function_ref<void(const clang::CXXDestructorDecl *,
                            llvm::ArrayRef<const clang::FieldDecl *>)>
        Visit,
    llvm::ArrayRef<const clang::FieldDecl *> Path = {});

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_LAYOUT_H

//===- Rules.h - The factories of the checks --------------------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_RULES_H
#define TL_ATOMIC_RULES_RULES_H

#include "clang-tidy/ClangTidyCheck.h"
#include <memory>

namespace tl_atomic {

using CheckFactory = std::unique_ptr<clang::tidy::ClangTidyCheck>(
    llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

#define RULE(Category, Class, ...) CheckFactory make##Class##Check;
#include "rules/Rules.def"

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_RULES_H

//===- Rules.h - The factories of the checks --------------------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_RULES_H
#define TL_ATOMIC_RULES_RULES_H

#include "clang-tidy/ClangTidyCheck.h"
#include <memory>

namespace tl_atomic {

using CheckFactory = std::unique_ptr<clang::tidy::ClangTidyCheck>(
    llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

CheckFactory makeAddressSpaceCheck;
CheckFactory makeCasLoopCheck;
CheckFactory makeMemoryOrderCheck;
CheckFactory makeMinmaxSignCheck;
CheckFactory makeMisalignedCheck;
CheckFactory makeMissingCastCheck;
CheckFactory makePolyfillCheck;
CheckFactory makeTmaDtypeCheck;
CheckFactory makeTypePunCheck;
CheckFactory makeUnsupportedArchCheck;
CheckFactory makeUnsupportedDtypeCheck;

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_RULES_H

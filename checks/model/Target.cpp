//===- Target.cpp - The compilation pass being analysed -------------------===//

#include "model/Target.h"

namespace tl_atomic {

std::string PassTarget::describe() const {
  return "target " + Name + (IsAssumed ? " (assumed, as none was given)" : "");
}

std::optional<PassTarget> parseTarget(llvm::StringRef Name) {
  llvm::StringRef Rest = Name;
  Arch Number = 0;
  if (!Rest.consume_front("sm_") || Rest.consumeInteger(10, Number))
    return std::nullopt;
  return PassTarget{Name.str(), Number};
}

} // namespace tl_atomic

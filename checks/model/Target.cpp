//===- Target.cpp - A GPU architecture, or the host -----------------------===//

#include "model/Target.h"

namespace tl_atomic {

std::string Target::name() const {
  return "sm_" + std::to_string(Number) + std::string(Suffix ? 1 : 0, Suffix);
}

std::optional<Target> parseTarget(llvm::StringRef Name) {
  Target Parsed;
  if (Name.ends_with("a") || Name.ends_with("f")) {
    Parsed.Suffix = Name.back();
    Name = Name.drop_back();
  }
  if (!Name.consume_front("sm_") || Name.getAsInteger(10, Parsed.Number))
    return std::nullopt;
  return Parsed;
}

} // namespace tl_atomic

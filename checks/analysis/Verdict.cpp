//===- Verdict.cpp - Which compiler errors are accounted for --------------===//

#include "analysis/Verdict.h"
#include <utility>

namespace tl_atomic {

// clang-tidy owns the checks and gives a tool no way to reach them.
static thread_local std::vector<ErrorPosition> Explained;

std::vector<ErrorPosition> takeExplainedErrors() {
  return std::exchange(Explained, {});
}

void publishExplainedErrors(std::vector<ErrorPosition> Errors) {
  Explained = std::move(Errors);
}

} // namespace tl_atomic

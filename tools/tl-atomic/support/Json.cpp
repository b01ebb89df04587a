//===- Json.cpp - JSON from and for text of any encoding ------------------===//

#include "support/Json.h"
#include "llvm/Support/FormatVariadic.h"

namespace tl_atomic::command {

/// LLVM's parser recurses, so deep nesting would overflow the stack.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int MaxDepth = 100;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    if (Text[I] == '"')
      InString = !InString;
    else if (InString)
      I += Text[I] == '\\';
    else
      Depth += (Text[I] == '[' || Text[I] == '{') -
               (Text[I] == ']' || Text[I] == '}');
  }
  return Depth > MaxDepth;
}

Expected<llvm::json::Value> parseJson(StringRef Text) {
  if (nestsTooDeeply(Text))
    return failure("it nests too deeply");
  return llvm::json::parse(asUtf8(withoutBom(Text)));
}

std::string prettyJson(const llvm::json::Value &Value) {
  return llvm::formatv("{0:2}\n", Value);
}

} // namespace tl_atomic::command

//===- Json.h - JSON from and for text of any encoding ----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_JSON_H
#define TL_ATOMIC_TOOL_SUPPORT_JSON_H

#include "support/Files.h"
#include "llvm/Support/JSON.h"

namespace tl_atomic::command {

/// \p Text with U+FFFD for each byte that is not UTF-8.
inline std::string asUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

Expected<llvm::json::Value> parseJson(StringRef Text);

/// Indented, with sorted keys and a final newline.
std::string prettyJson(const llvm::json::Value &Value);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_JSON_H

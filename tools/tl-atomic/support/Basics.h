//===- Basics.h - Types that the whole command uses -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_BASICS_H
#define TL_ATOMIC_TOOL_SUPPORT_BASICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <string>
#include <vector>

namespace tl_atomic::command {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::raw_ostream;
using llvm::StringRef;
using llvm::Twine;

using Strings = std::vector<std::string>;

inline Error failure(const Twine &Message) {
  return llvm::createStringError(Message);
}

/// "1 file", "2 files".
inline std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

/// "'a', 'b', 'c' and 4 more".
inline std::string listed(ArrayRef<std::string> Names) {
  constexpr size_t MaxShown = 3;
  std::string Text = "'" + llvm::join(Names.take_front(MaxShown), "', '") + "'";
  if (Names.size() > MaxShown)
    Text += " and " + std::to_string(Names.size() - MaxShown) + " more";
  return Text;
}

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_BASICS_H

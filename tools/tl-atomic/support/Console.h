//===- Console.h - Messages on standard error -------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_CONSOLE_H
#define TL_ATOMIC_TOOL_SUPPORT_CONSOLE_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// Whether \p Stream is a terminal that takes colour, and NO_COLOR is not set.
bool wantsColor(const raw_ostream &Stream);

void printError(const Twine &Message);
void printError(Error Problem);

/// These two print each text once, however often they are called with it.
void printWarning(const Twine &Message);
void printNote(const Twine &Message);

/// Shows \p Text in place of the last progress line, on a terminal only. Any
/// message, or an empty text, clears it.
void showProgress(const Twine &Text);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_CONSOLE_H

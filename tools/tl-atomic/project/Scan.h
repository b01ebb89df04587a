//===- Scan.h - The CUDA files below a folder -------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_SCAN_H
#define TL_ATOMIC_TOOL_PROJECT_SCAN_H

#include "support/Basics.h"

namespace tl_atomic::command {

bool isHeader(StringRef File);
bool isCudaSource(StringRef File);

struct Scan {
  /// The .cu and .cuh files that are the project's own.
  Strings Files;
  /// The vendored and linked folders that were left out, and hold .cu files.
  Strings Skipped;
};

Expected<Scan> scanFolder(StringRef Folder);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_SCAN_H

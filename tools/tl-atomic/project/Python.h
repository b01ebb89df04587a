//===- Python.h - Finds installed Python packages ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_PYTHON_H
#define TL_ATOMIC_TOOL_PROJECT_PYTHON_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// The folder that `import Name` would load; empty if there is none. Nothing is
/// imported, since that takes seconds for TileLang and PyTorch.
std::string findPythonPackage(StringRef Name);

/// The folder of Python.h; empty if there is none.
const std::string &pythonIncludeFolder();

/// The include folders of NVIDIA's packages: NVSHMEM, NCCL, cuBLAS and so on.
Strings nvidiaIncludeFolders();

/// Those, and the folders in which other packages ship C++ headers.
Strings packageIncludeFolders();

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_PYTHON_H

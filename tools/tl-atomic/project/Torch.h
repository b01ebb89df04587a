//===- Torch.h - How PyTorch builds an extension ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_TORCH_H
#define TL_ATOMIC_TOOL_PROJECT_TORCH_H

#include "support/Basics.h"

namespace tl_atomic::command {

bool isTorchHeader(StringRef Name);

/// The include folders of the active environment's torch, and of what its
/// headers need; none if it is not installed.
Strings torchFolders();

/// The other flags that torch gives nvcc.
Strings torchFlags();

/// TORCH_CUDA_ARCH_LIST, with numbers for its names; empty if it is not set.
std::string torchArchitectures();

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_TORCH_H

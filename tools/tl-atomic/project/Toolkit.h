//===- Toolkit.h - Finds the CUDA toolkit -----------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H
#define TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H

#include "project/Flags.h"
#include "llvm/Support/VersionTuple.h"

namespace tl_atomic::command {

struct Toolkit {
  std::string Root;
  Strings Includes;
  std::string Nvcc; ///< Empty if only the headers are installed.
  llvm::VersionTuple Version;
  std::string Build;  ///< The last part of nvcc's version, if it is known.
  std::string Origin; ///< How it was found.
};

/// The toolkit that \p Command names or runs, else the one in the environment.
Expected<Toolkit> findToolkit(const Flags &Command);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H

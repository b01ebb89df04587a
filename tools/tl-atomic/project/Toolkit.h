//===- Toolkit.h - Finds the CUDA toolkit and the host compiler -*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H
#define TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H

#include "project/Flags.h"

namespace tl_atomic::command {

struct Toolkit {
  std::string Root;
  Strings Includes;
  std::string Nvcc; ///< Empty if only the headers are installed.
  std::string Version;
  std::string Origin; ///< How it was found.
};

/// The toolkit that \p Command names or runs, else the one in the environment.
Expected<Toolkit> findToolkit(const Flags &Command);

/// The GCC that nvcc would run; empty if there is none.
std::string findHostCompiler(const Flags &Command);

/// Flags that make Clang read the C++ library of \p Compiler. Left alone it
/// takes the newest GCC's, which need not be the build's nor be complete.
Strings hostLibraryFlags(StringRef Compiler);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_TOOLKIT_H

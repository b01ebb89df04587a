//===- Installation.cpp - Where the command's own files are ---------------===//

#include "support/Installation.h"
#include "support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using llvm::sys::path::parent_path;

namespace tl_atomic::command {

static Installation locate() {
  Installation Found;
  Found.Executable = realPath("/proc/self/exe");
  const StringRef Prefix = parent_path(parent_path(Found.Executable));
  const std::string Data = joinPath(Prefix, "share/tl-atomic");
  Found.RuntimeInclude = joinPath(Prefix, "include");
  Found.ForcedInclude = joinPath(Data, "include/nvcc_compat.h");
  Found.FallbackInclude = joinPath(Data, "include/fallback");
  Found.TrialUnit = joinPath(Data, "include/trial.cu");
  Found.CheckPages = joinPath(Data, "checks");
  Found.Plugin = joinPath(Prefix, "lib/libTlAtomic.so");

#ifndef TL_ATOMIC_STATIC
  Dl_info Library{};
  if (::dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library))
    Found.ClangLibrary = absolutePath(Library.dli_fname);
#endif
  constexpr StringRef Below = "clang/" CLANG_VERSION_MAJOR_STRING;
  for (const std::string &Resources :
       {joinPath(Data, "clang"),
        joinPath(parent_path(Found.ClangLibrary), Below),
        joinPath(TL_ATOMIC_LLVM_LIBDIR, Below)}) {
    if (isFile(Resources + "/include/__clang_cuda_runtime_wrapper.h")) {
      Found.ClangResources = Resources;
      break;
    }
  }
  return Found;
}

const Installation &installation() {
  static const Installation Found = locate();
  return Found;
}

std::string checkPage(StringRef Check) {
  Check.consume_front("tl-atomic-");
  return joinPath(installation().CheckPages, Check + ".md");
}

Error verifyInstallation() {
  if (installation().ClangResources.empty())
    return failure("cannot find Clang's own headers; 'apt install "
                   "libclang-common-" CLANG_VERSION_MAJOR_STRING
                   "-dev' or 'conda install clang-" CLANG_VERSION_MAJOR_STRING
                   "' gives them");
  if (!isFile(installation().ForcedInclude))
    return failure("the installation is incomplete: '" +
                   installation().ForcedInclude +
                   "' is missing; install tl-atomic again");
  return Error::success();
}

} // namespace tl_atomic::command

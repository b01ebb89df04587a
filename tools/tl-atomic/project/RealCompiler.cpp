//===- RealCompiler.cpp - Finds what the stand-in stands for --------------===//

#include "project/RealCompiler.h"
#include "project/Scan.h"
#include "project/Toolkit.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

/// The programs that stand-ins above this process have run, as in PATH.
constexpr const char *Running = "TL_ATOMIC_NVCC_RUNNING";

bool isBelowStandIn() { return !environment(Running).empty(); }

void markAsRunning(const std::string &Program) {
  ::setenv(Running, (environment(Running) + ":" + Program).c_str(), 1);
}

static bool isStandIn(const std::string &Program) {
  return path::filename(realPath(Program)).starts_with("tl-atomic");
}

static bool leadsBack(const std::string &Program) {
  const std::string Above = environment(Running);
  return isStandIn(Program) ||
         llvm::is_contained(llvm::split(Above, ':'), Program);
}

static Expected<std::string> findNvcc() {
  if (const std::string Named = environment("TL_ATOMIC_NVCC"); !Named.empty()) {
    const std::string Program = findProgram(Named);
    if (Program.empty())
      return failure("TL_ATOMIC_NVCC names '" + Named +
                     "', which is no program");
    if (!leadsBack(Program))
      return Program;
  }
  Strings Folders;
  for (const StringRef Name : {"CUDA_HOME", "CUDA_PATH"})
    if (const std::string Home = environment(Name); !Home.empty())
      Folders.push_back(joinPath(Home, "bin"));
  const std::string Path = environment("PATH");
  for (const StringRef Folder : llvm::split(Path, ':'))
    Folders.push_back(absolutePath(Folder));
  Folders.emplace_back("/usr/local/cuda/bin");
  for (const std::string &Folder : Folders)
    if (const std::string Program = joinPath(Folder, "nvcc");
        llvm::sys::fs::can_execute(Program) && !leadsBack(Program))
      return Program;
  if (const auto Cuda = llvm::expectedToOptional(findToolkit({}));
      Cuda && !Cuda->Nvcc.empty() && !leadsBack(Cuda->Nvcc))
    return Cuda->Nvcc;
  return failure("cannot find the real nvcc; name it in TL_ATOMIC_NVCC, or "
                 "get it with 'pip install nvidia-cuda-nvcc'");
}

static bool isCompiler(const std::string &Word) {
  const StringRef Name = path::filename(Word);
  return (Name.contains("nvcc") || Name.contains("clang")) &&
         !isCudaSource(Word) && !findProgram(Word).empty();
}

Expected<Strings> realCommand(Strings Arguments) {
  const auto Flags = llvm::find_if(
      Arguments, [](StringRef Word) { return Word.starts_with("-"); });
  auto Compiler = std::find_if(Arguments.begin(), Flags, isCompiler);
  if (Compiler == Flags)
    Compiler = Arguments.emplace(Arguments.begin());
  else
    *Compiler = findProgram(*Compiler);
  if (Compiler->empty() || isStandIn(*Compiler))
    if (Error Problem = findNvcc().moveInto(*Compiler))
      return Problem;
  markAsRunning(*Compiler);
  return Arguments;
}

} // namespace tl_atomic::command

//===- Toolkit.cpp - Finds the CUDA toolkit -------------------------------===//

#include "project/Toolkit.h"
#include "project/Python.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <map>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

static std::string prefixOf(StringRef Program) {
  return path::parent_path(path::parent_path(Program)).str();
}

static Strings includeFolders(StringRef Root) {
  const llvm::Triple Host(llvm::sys::getProcessTriple());
  const std::string Platform =
      (Host.isAArch64() ? "sbsa" : Host.getArchName().str()) + "-linux";
  for (const std::string &Below :
       {"targets/" + Platform + "/include", std::string("include")}) {
    const std::string Folder = joinPath(Root, Below);
    if (!isFile(Folder + "/cuda_runtime.h"))
      continue;
    if (isFolder(Folder + "/cccl"))
      return {Folder, Folder + "/cccl"};
    return {Folder};
  }
  // PyPI's CUDA 12 has a folder for each component.
  Strings Folders;
  if (isFile(Root + "/cuda_runtime/include/cuda_runtime.h"))
    for (const std::string &Component : listFolder(Root))
      if (isFolder(Component + "/include") &&
          !path::filename(Component).starts_with("cu1"))
        Folders.push_back(Component + "/include");
  return Folders;
}

static std::optional<Toolkit> toolkitAt(StringRef Root, StringRef Origin) {
  if (Root.empty())
    return std::nullopt;
  Toolkit Found;
  Found.Root = realPath(Root);
  Found.Includes = includeFolders(Found.Root);
  Found.Origin = Origin;
  if (isFile(Found.Root + "/bin/nvcc"))
    Found.Nvcc = Found.Root + "/bin/nvcc";
  bool HasCompilerHeaders = false;
  for (const std::string &Folder : Found.Includes) {
    HasCompilerHeaders |= isFile(Folder + "/crt/host_runtime.h");
    const auto Header = llvm::MemoryBuffer::getFile(Folder + "/cuda.h");
    if (!Header)
      continue;
    StringRef Text =
        (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
    if (unsigned Number = 0; !Text.consumeInteger(10, Number))
      Found.Version = llvm::VersionTuple(Number / 1000, Number % 1000 / 10);
  }
  if (Found.Version.empty() || !HasCompilerHeaders)
    return std::nullopt;
  return Found;
}

static std::optional<Toolkit> toolkitOf(StringRef Nvcc, StringRef Origin) {
  if (Nvcc.empty())
    return std::nullopt;
  if (auto Found = toolkitAt(prefixOf(realPath(Nvcc)), Origin))
    return Found;
  return toolkitAt(prefixOf(Nvcc), Origin);
}

static Expected<Toolkit> namedToolkit(StringRef Root, StringRef Origin) {
  if (std::optional<Toolkit> Found = toolkitAt(Root, Origin))
    return *Found;
  return failure("there is no CUDA toolkit at '" + Root + "', which " + Origin +
                 " names: cuda.h, cuda_runtime.h or crt/ is missing");
}

static Expected<Toolkit> searchToolkit(const Flags &Command) {
  if (!Command.CudaPath.empty())
    return namedToolkit(Command.CudaPath, "--cuda-path");
  if (auto Found = toolkitOf(Command.Nvcc, "the compile command"))
    return *Found;
  if (const std::string Home = environment("CUDA_HOME"); !Home.empty())
    return namedToolkit(Home, "CUDA_HOME");
  if (auto Found = toolkitAt(environment("CUDA_PATH"), "CUDA_PATH"))
    return *Found;
  if (auto Found = toolkitOf(findProgram("nvcc"), "nvcc on PATH"))
    return *Found;
  if (auto Found = toolkitAt(environment("CONDA_PREFIX"), "CONDA_PREFIX"))
    return *Found;
  if (const std::string Nvidia = findPythonPackage("nvidia"); !Nvidia.empty())
    for (const std::string &Root : {Nvidia + "/cu13", Nvidia})
      if (auto Found = toolkitAt(Root, "Python's packages"))
        return *Found;
  for (const StringRef Root : {"/usr/local/cuda", "/opt/cuda", "/usr"})
    if (auto Found = toolkitAt(Root, "its usual place"))
      return *Found;
  return failure("cannot find a CUDA toolkit; put nvcc on PATH, set CUDA_HOME "
                 "or pass --cuda-path, or get its headers with 'pip install "
                 "nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl'");
}

static std::string buildOf(const std::string &Nvcc) {
  const std::string Banner =
      Nvcc.empty() ? ""
                   : llvm::expectedToOptional(runProgram({Nvcc, "--version"}))
                         .value_or("");
  // Cuda compilation tools, release 13.0, V13.0.88
  const StringRef Full =
      StringRef(Banner).split(", V").second.split('\n').first;
  return Full.rsplit('.').second.take_while(llvm::isDigit).str();
}

Expected<Toolkit> findToolkit(const Flags &Command) {
  static std::map<std::pair<std::string, std::string>, Toolkit> Known;
  const std::pair Key(Command.CudaPath, Command.Nvcc);
  if (const auto Seen = Known.find(Key); Seen != Known.end())
    return Seen->second;
  Expected<Toolkit> Found = searchToolkit(Command);
  if (!Found)
    return Found;
  Found->Build = buildOf(Found->Nvcc);
  return Known[Key] = *Found;
}

} // namespace tl_atomic::command

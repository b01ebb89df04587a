//===- Python.cpp - Finds installed Python packages -----------------------===//

#include "project/Python.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "support/Process.h"

namespace tl_atomic::command {

namespace {
struct Interpreter {
  std::string Include;
  Strings Path;
};
} // namespace

static Interpreter askInterpreter() {
  std::string Python = joinPath(environment("VIRTUAL_ENV"), "bin/python3");
  if (environment("VIRTUAL_ENV").empty() || !isFile(Python))
    Python = "python3";
  const std::string Output =
      llvm::expectedToOptional(
          runProgram({Python, "-c",
                      "import sys; del sys.path[0]; import sysconfig; "
                      "print(sysconfig.get_path('include'), *sys.path, "
                      "sep='\\n')"}))
          .value_or("");
  const auto [Include, Path] = StringRef(Output).split('\n');
  Interpreter Result;
  if (isFile(Include + "/Python.h"))
    Result.Include = Include;
  for (const StringRef Line : llvm::split(Path, '\n'))
    Result.Path.push_back(Line.str());
  return Result;
}

static const Interpreter &interpreter() {
  static const Interpreter Asked = askInterpreter();
  return Asked;
}

static std::string findIn(ArrayRef<std::string> Folders, StringRef Name) {
  for (const std::string &Folder : Folders)
    if (!Folder.empty() && isFolder(joinPath(Folder, Name)))
      return absolutePath(Name, Folder);
  return {};
}

std::string findPythonPackage(StringRef Name) {
  // These places are known without the cost of starting Python.
  Strings Known;
  const std::string PythonPath = environment("PYTHONPATH");
  for (const StringRef Folder : llvm::split(PythonPath, ':'))
    Known.push_back(Folder.str());
  for (const std::string &Folder : ancestors(installation().Executable))
    if (StringRef(Folder).ends_with("-packages"))
      Known.push_back(Folder);
  if (std::string Found = findIn(Known, Name); !Found.empty())
    return Found;
  return findIn(interpreter().Path, Name);
}

const std::string &pythonIncludeFolder() { return interpreter().Include; }

Strings nvidiaIncludeFolders() {
  // It is a namespace package, so each folder of the path can add to it.
  Strings Folders;
  for (const std::string &Site : interpreter().Path)
    for (const std::string &Part : listFolder(joinPath(Site, "nvidia")))
      if (isFolder(Part + "/include"))
        Folders.push_back(Part + "/include");
  return Folders;
}

Strings packageIncludeFolders() {
  static constexpr StringRef Places[] = {
      "cutlass_library/source/include",
      "cutlass_library/source/tools/util/include",
      "flashinfer/data/cutlass/include",
      "flashinfer/data/cutlass/tools/util/include",
      "tilelang/3rdparty/cutlass/include",
      "tilelang/3rdparty/cutlass/tools/util/include",
      "pybind11/include",
      "nanobind/include",
      "numpy/_core/include",
      "tvm_ffi/include",
      "include"};
  Strings Folders = nvidiaIncludeFolders();
  for (const StringRef Place : Places)
    if (std::string Found = findPythonPackage(Place); !Found.empty())
      Folders.push_back(std::move(Found));
  if (!pythonIncludeFolder().empty())
    Folders.push_back(pythonIncludeFolder());
  return Folders;
}

} // namespace tl_atomic::command

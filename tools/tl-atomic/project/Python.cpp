//===- Python.cpp - Finds installed Python packages -----------------------===//

#include "project/Python.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "support/Process.h"

namespace tl_atomic::command {

static Strings interpreterPath() {
  std::string Python = joinPath(environment("VIRTUAL_ENV"), "bin/python3");
  if (environment("VIRTUAL_ENV").empty() || !isFile(Python))
    Python = "python3";
  const std::string Output =
      llvm::expectedToOptional(
          runProgram({Python, "-c", "import sys; print(*sys.path, sep='\\n')"}))
          .value_or("");
  Strings Folders;
  for (const StringRef Line : llvm::split(Output, '\n'))
    Folders.push_back(Line.str());
  return Folders;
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
  static const Strings Asked = interpreterPath();
  return findIn(Asked, Name);
}

} // namespace tl_atomic::command

//===- Scan.cpp - The CUDA files below a folder ---------------------------===//

#include "project/Scan.h"
#include "frontend/Library.h"
#include "project/TileLang.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace tl_atomic::command {

bool isHeader(StringRef File) {
  return llvm::is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl"},
                            path::extension(File).lower());
}

bool isCudaSource(StringRef File) { return File.ends_with_insensitive(".cu"); }

static bool holdsCudaSource(StringRef Folder) {
  std::error_code Failed;
  for (fs::recursive_directory_iterator
           It(Folder, Failed, /*follow_symlinks=*/false),
       End;
       !Failed && It != End; It.increment(Failed))
    if (isCudaSource(It->path()))
      return true;
  return false;
}

static Error scan(StringRef Folder, StringRef Top, Scan &Result) {
  if (std::error_code Failed; fs::directory_iterator(Folder, Failed), Failed)
    return failure("cannot read '" + Folder + "': " + Failed.message());
  for (const std::string &Path : listFolder(Folder)) {
    const StringRef Name = path::filename(Path);
    if (Name.starts_with(".") || Name == "CMakeFiles")
      continue;
    if (!isFolder(Path)) {
      if ((isCudaSource(Name) || Name.ends_with_insensitive(".cuh")) &&
          // Despite its name, TileLang's launcher is not CUDA.
          !(Name == "host_kernel.cu" && isInTileLangCache(Path)))
        Result.Files.push_back(Path);
    } else if (fs::is_symlink_file(Path) ||
               isVendoredPath(relativePath(Path, Top) + "/file")) {
      if (!(fs::is_symlink_file(Path) &&
            isInside(realPath(Path), realPath(Top))) &&
          !Name.ends_with("-packages") && holdsCudaSource(Path))
        Result.Skipped.push_back(Path);
    } else if (Error Problem = scan(Path, Top, Result)) {
      return Problem;
    }
  }
  return Error::success();
}

Expected<Scan> scanFolder(StringRef Folder) {
  Scan Result;
  if (Error Problem = scan(Folder, Folder, Result))
    return Problem;
  return Result;
}

} // namespace tl_atomic::command

//===- Library.cpp - Tells users' code from library code ------------------===//

#include "frontend/Library.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace tl_atomic {

/// As its package, its archive or its own installer names the folder.
static bool isNvshmem(StringRef Folder) {
  return Folder.rtrim("_-.0123456789") == "nvshmem" ||
         Folder.starts_with("libnvshmem");
}

/// The innermost folder on \p Path that marks what is below it as a library,
/// with all that leads up to it.
static StringRef vendoredRoot(StringRef Path) {
  static constexpr llvm::StringLiteral Markers[] = {
      "site-packages", "dist-packages", "third_party", "third-party",
      "thirdparty",    "3rdparty",      "3rd_party",   "vendor",
      "vendored",      "external",      "extern",      "_deps",
      "dependencies",  "submodules",    "tl_templates"};
  static constexpr llvm::StringLiteral Libraries[] = {
      "tl_atomic", "cutlass", "cute", "cccl", "cub",
      "thrust",    "ATen",    "c10",  "torch"};
  for (StringRef Folder = path::parent_path(Path); !Folder.empty();
       Folder = path::parent_path(Folder)) {
    const StringRef Name = path::filename(Folder);
    const StringRef Parent = path::filename(path::parent_path(Folder));
    // In CCCL's own tree the headers are in thrust/thrust and cub/cub.
    if (llvm::is_contained(Markers, Name.lower()) ||
        (llvm::is_contained(Libraries, Name) && Parent == "include") ||
        (Name == Parent && (Name == "thrust" || Name == "cub")) ||
        (Name == "include" && (Parent == "libcudacxx" || isNvshmem(Parent))) ||
        (Parent == "include" && isNvshmem(Name)))
      return Folder;
  }
  return {};
}

static SmallString<256> withoutDots(StringRef Path) {
  SmallString<256> Clean(Path);
  path::remove_dots(Clean, /*remove_dot_dot=*/true);
  return Clean;
}

bool isVendoredPath(StringRef Path) {
  return !vendoredRoot(withoutDots(Path)).empty();
}

bool isUserHeader(StringRef Header, StringRef MainFile) {
  const SmallString<256> Path = withoutDots(Header);
  const StringRef Root = vendoredRoot(Path);
  // A project that itself lives below such a folder still owns its headers.
  return Root.empty() || (vendoredRoot(withoutDots(MainFile)) == Root &&
                          !Root.ends_with("-packages"));
}

static SmallString<256> absolutePath(FileEntryRef File,
                                     const SourceManager &SM) {
  SmallString<256> Path(File.getName());
  SM.getFileManager().makeAbsolutePath(Path);
  return Path;
}

bool isUserCode(SourceLocation Loc, const SourceManager &SM) {
  if (Loc.isInvalid())
    return false;
  Loc = SM.getExpansionLoc(Loc);
  const FileID ID = SM.getFileID(Loc);
  if (ID == SM.getMainFileID())
    return true;
  const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
  if (!File || SM.isInSystemHeader(Loc))
    return false;
  const OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  return isUserHeader(absolutePath(*File, SM),
                      Main ? absolutePath(*Main, SM) : SmallString<256>());
}

} // namespace tl_atomic

//===- Library.cpp - Tells users' code from library code ------------------===//

#include "analysis/Library.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace tl_atomic {

/// The innermost folder on \p Path that marks what is below it as a library,
/// with all that leads up to it.
static StringRef vendoredRoot(StringRef Path) {
  static constexpr llvm::StringLiteral Markers[] = {
      "site-packages", "dist-packages", "third_party", "third-party",
      "thirdparty",    "3rdparty",      "3rd_party",   "vendor",
      "vendored",      "external",      "extern",      "_deps",
      "tl_templates"};
  static constexpr llvm::StringLiteral Libraries[] = {
      "tl_atomic", "cutlass", "cute", "cccl", "cub",
      "thrust",    "ATen",    "c10",  "torch"};
  for (StringRef Folder = path::parent_path(Path); !Folder.empty();
       Folder = path::parent_path(Folder)) {
    const StringRef Name = path::filename(Folder);
    if (llvm::is_contained(Markers, Name.lower()) ||
        (llvm::is_contained(Libraries, Name) &&
         path::filename(path::parent_path(Folder)) == "include"))
      return Folder;
  }
  return {};
}

bool isVendoredPath(StringRef Path) {
  SmallString<256> Clean(Path);
  path::remove_dots(Clean, /*remove_dot_dot=*/true);
  return !vendoredRoot(Clean).empty();
}

static SmallString<256> absolutePath(FileEntryRef File,
                                     const SourceManager &SM) {
  SmallString<256> Path(File.getName());
  SM.getFileManager().makeAbsolutePath(Path);
  path::remove_dots(Path, /*remove_dot_dot=*/true);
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
  const SmallString<256> Path = absolutePath(*File, SM);
  const StringRef Root = vendoredRoot(Path);
  if (Root.empty())
    return true;
  // A project that itself lives below such a folder still owns its headers.
  const OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  return Main && vendoredRoot(absolutePath(*Main, SM)) == Root &&
         !Root.ends_with("-packages");
}

} // namespace tl_atomic

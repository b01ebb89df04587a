//===- Files.cpp - Paths, and reading and writing files -------------------===//

#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <cerrno>
#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace tl_atomic::command {

std::string joinPath(StringRef Folder, const Twine &Name) {
  llvm::SmallString<256> Path(Folder);
  path::append(Path, Name);
  return Path.str().str();
}

std::string absolutePath(StringRef Path, StringRef Base) {
  llvm::SmallString<256> Full(Path);
  if (!Base.empty() && path::is_relative(Path))
    Full = joinPath(Base, Path);
  std::ignore = fs::make_absolute(Full);
  llvm::SmallString<256> Clean = Full;
  path::remove_dots(Clean, /*remove_dot_dot=*/true);
  // After a symbolic link, ".." leads elsewhere than it seems to.
  if (Full.str().contains("..") && fs::exists(Full) &&
      !fs::equivalent(Full, Clean))
    return Full.str().str();
  return Clean.str().str();
}

std::string realPath(StringRef Path) {
  llvm::SmallString<256> Real;
  if (!fs::real_path(Path, Real))
    return Real.str().str();
  const std::string Full = absolutePath(Path);
  const StringRef Parent = path::parent_path(Full);
  return Parent.empty() ? Full
                        : joinPath(realPath(Parent), path::filename(Full));
}

bool isInside(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::string relativePath(StringRef Path, StringRef Folder) {
  return std::filesystem::path(Path.str()).lexically_relative(Folder.str());
}

Strings ancestors(StringRef Folder) {
  Strings Folders;
  for (; !Folder.empty(); Folder = path::parent_path(Folder))
    Folders.push_back(Folder.str());
  return Folders;
}

Strings listFolder(StringRef Folder) {
  Strings Paths;
  std::error_code Failed;
  for (fs::directory_iterator It(Folder, Failed), End; !Failed && It != End;
       It.increment(Failed))
    Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

bool isFile(const Twine &Path) { return fs::is_regular_file(Path); }

bool isFolder(const Twine &Path) { return fs::is_directory(Path); }

Expected<std::string> readFile(StringRef Path, unsigned MaxMiB) {
  const auto Fail = [&](const Twine &Why) {
    return failure("cannot read '" + Path + "': " + Why);
  };
  fs::file_status Status;
  if (const std::error_code Failed = fs::status(Path, Status))
    return Fail(Failed.message());
  if (!fs::is_regular_file(Status))
    return Fail("it is not a regular file");
  if (Status.getSize() > uint64_t{MaxMiB} << 20)
    return Fail("it is larger than the limit of " + Twine(MaxMiB) + " MiB");
  const auto Buffer = llvm::MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
      /*IsVolatile=*/true);
  if (!Buffer)
    return Fail(Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

StringRef withoutBom(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

static std::error_code fill(int Descriptor, StringRef Contents,
                            StringRef Replaced) {
  fs::file_status Old;
  if (!fs::status(Replaced, Old)) {
    // Only root may give a file away.
    std::ignore =
        fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
    if (const auto Failed = fs::setPermissions(Descriptor, Old.permissions()))
      return Failed;
  }
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Contents;
  Out.flush();
  const std::error_code Failed = Out.error();
  Out.clear_error();
  return Failed || ::fsync(Descriptor) == 0 ? Failed : llvm::errnoAsErrorCode();
}

Error writeAtomically(StringRef Path, StringRef Contents) {
  const auto Fail = [&](const Twine &Why) {
    return failure("cannot write '" + Path + "': " + Why);
  };
  const std::string Real = realPath(Path);
  if (fs::exists(Real) && (!isFile(Real) || !fs::can_write(Real)))
    return Fail("it is not a writable regular file");
  int Descriptor = -1;
  llvm::SmallString<256> Temporary;
  std::error_code Failed;
  // Not createUniqueFile, which would also replace a '%' in the folder's name.
  do {
    Temporary =
        joinPath(path::parent_path(Real),
                 ".tl-atomic-" + Twine(llvm::sys::Process::GetRandomNumber()));
    Failed = fs::openFileForWrite(Temporary, Descriptor, fs::CD_CreateNew);
  } while (Failed == std::errc::file_exists);
  if (Failed)
    return Fail(Failed.message());
  Failed = fill(Descriptor, Contents, Real);
  ::close(Descriptor);
  if (!Failed)
    Failed = fs::rename(Temporary, Real);
  if (!Failed)
    return Error::success();
  std::ignore = fs::remove(Temporary);
  return Fail(Failed.message());
}

std::string environment(StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

} // namespace tl_atomic::command

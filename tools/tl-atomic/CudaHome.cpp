//===- CudaHome.cpp - A toolkit whose nvcc is the stand-in ----------------===//

#include "Commands.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace tl_atomic::command {

static std::string quoted(StringRef Word) {
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

Expected<std::string> makeCudaHome(const Options &Given) {
  Flags Command;
  Command.CudaPath = Given.Build.CudaPath;
  Expected<Toolkit> Cuda = findToolkit(Command);
  if (!Cuda)
    return Cuda.takeError();
  if (Cuda->Nvcc.empty())
    return failure("the toolkit in '" + Cuda->Root +
                   "' has no nvcc; 'pip install nvidia-cuda-nvcc' gives one");
  if (Given.Engine.Cache.Folder.empty())
    return failure("--print-cuda-home needs the cache's folder");
  if (isInside(Cuda->Root, realPath(Given.Engine.Cache.Folder)))
    return Cuda->Root;
  const std::string &Self = installation().Executable;
  const std::string Home =
      joinPath(Given.Engine.Cache.Folder,
               "cuda-" + llvm::utohexstr(llvm::xxh3_64bits(Cuda->Root + Self)));
  const std::string Nvcc = Home + "/bin/nvcc",
                    StandIn = Home + "/bin/tl-atomic-nvcc";
  if (const auto Failed = fs::create_directories(Home + "/bin"))
    return failure("cannot create '" + Home + "': " + Failed.message());
  if (Error Problem =
          writeAtomically(Nvcc, "#!/bin/sh\nexec " + quoted(StandIn) + " " +
                                    quoted(Cuda->Nvcc) + " \"$@\"\n"))
    return Problem;
  std::ignore =
      fs::setPermissions(Nvcc, fs::all_read | fs::all_exe | fs::owner_write);
  // These leave what is there already.
  std::ignore = fs::create_link(Self, StandIn);
  for (const StringRef Folder : {"", "/bin"})
    for (const std::string &Each : listFolder((Cuda->Root + Folder).str()))
      std::ignore =
          fs::create_link(Each, Home + Folder + "/" + path::filename(Each));
  return Home;
}

} // namespace tl_atomic::command

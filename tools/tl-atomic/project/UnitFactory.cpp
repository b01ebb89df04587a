//===- UnitFactory.cpp - Completes a command into a unit ------------------===//

#include "project/UnitFactory.h"
#include "project/TileLang.h"
#include "project/Toolkit.h"
#include "support/Files.h"
#include "support/Installation.h"

namespace tl_atomic::command {

/// Flags that make Clang accept what nvcc does, and report every error.
static constexpr StringRef Leniency[] = {
    // This also lifts the warnings that are errors by default: narrowing, a
    // missing 'template' keyword, 'register', non-POD variadic arguments.
    "-Wno-everything",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fno-spell-checking",
    "-fbracket-depth=4096",
    "-fconstexpr-steps=100000000",
};

/// Builds name these with -I, yet they hold nothing to report on or to edit. As
/// system folders they can be cached, with the libraries that include them.
static bool isInstalledFolder(StringRef Folder) {
  return Folder.starts_with("/usr/include/") || isFile(Folder + "/Python.h");
}

static Strings clangFlags(const Flags &Command, const Toolkit &Cuda) {
  // Clang's own search knows only NVIDIA's layout, and wants ptxas and
  // libdevice, which parsing does not need. The version decides how <<<>>> is
  // resolved, and the PTX feature which built-ins exist.
  Strings All{"-nocudainc",
              "-nocudalib",
              "--no-cuda-version-check",
              "--cuda-feature=+ptx88",
              "-Xclang",
              "-target-sdk-version=" + Cuda.Version,

              "-include",
              installation().ForcedInclude,
              "-std=" +
                  (Command.Standard.empty() ? "gnu++17" : Command.Standard)};
  for (const StringRef Flag : Leniency)
    All.push_back(Flag.str());
  if (!Command.BuiltByClang && llvm::none_of(Command.Clang, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot");
      }))
    llvm::append_range(All, hostLibraryFlags(findHostCompiler(Command)));
  for (const std::string &Flag : Command.Clang) {
    StringRef Folder = Flag;
    All.push_back(Folder.consume_front("-I") && isInstalledFolder(Folder)
                      ? "-isystem" + Folder.str()
                      : Flag);
  }
  // Listing /usr/include early would hide the C++ library's own <math.h>.
  for (const std::string &Folder : Cuda.Includes)
    if (Folder != "/usr/include")
      All.push_back("-isystem" + Folder);
  All.push_back("-idirafter" + installation().RuntimeInclude);
  All.push_back("-idirafter" + installation().FallbackInclude);
  return All;
}

Error UnitFactory::addUserFlags(Flags &Command, const Unit &Source,
                                StringRef Folder) {
  const Strings Built = std::exchange(Command.Clang, {});
  if (Error Problem = addFlags(
          Command, Source.Config->ExtraArgsBefore.value_or(Strings()), Folder))
    return Problem;
  llvm::append_range(Command.Clang, Built);
  if (Error Problem = addFlags(
          Command, Source.Config->ExtraArgs.value_or(Strings()), Folder))
    return Problem;
  if (!Given.CudaPath.empty())
    Command.CudaPath = absolutePath(Given.CudaPath);
  return addFlags(Command, Given.CompilerFlags, /*Folder=*/{});
}

Expected<Unit> UnitFactory::create(StringRef File, Flags Command,
                                   StringRef Folder) {
  Unit Source;
  Source.File = File;
  Source.RealFile = realPath(File);
  Source.BuiltByClang = Command.BuiltByClang;
  if (Error Problem = Configs.optionsFor(File).moveInto(Source.Config))
    return Problem;
  if (Error Problem = addUserFlags(Command, Source, Folder))
    return Problem;
  const StringRef Text = Texts.original(Source.RealFile).bytes();
  if (Error Problem = addTileLangFlags(Command, File, Text))
    return Problem;
  Expected<Toolkit> Cuda = findToolkit(Command);
  if (!Cuda)
    return Cuda.takeError();
  Source.Flags = clangFlags(Command, *Cuda);
  Source.IsDeviceOnly = Command.IsDeviceOnly;

  Source.TargetsAreOneBuild = Given.Architectures.empty();
  if (Error Problem =
          parseTargets(Source.TargetsAreOneBuild ? Command.Architectures
                                                 : Given.Architectures,
                       Cuda->Nvcc)
              .moveInto(Source.Targets))
    return Problem;
  Source.TargetIsAssumed = Source.Targets.empty();
  if (Source.TargetIsAssumed)
    Source.Targets = {assumedTarget(Text)};
  return Source;
}

} // namespace tl_atomic::command

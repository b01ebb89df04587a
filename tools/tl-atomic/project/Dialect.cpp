//===- Dialect.cpp - Flags that give both compilers one view --------------===//

#include "project/Dialect.h"
#include "model/Identity.h"
#include "project/HostCompiler.h"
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

/// What nvcc and NVRTC have in common.
static Strings nvidiaFlags(const Flags &Command, const Toolkit &Cuda) {
  Strings All{("-D" + NvccMacroPrefix + "__NVCC_DIAG_PRAGMA_SUPPORT__").str()};
  for (const StringRef Name : {"-D__CUDACC_VER_", "-D__CUDA_API_VER_"})
    llvm::append_values(
        All, (Name + "MAJOR__=" + Twine(Cuda.Version.getMajor())).str(),
        (Name + "MINOR__=" + Twine(Cuda.Version.getMinor().value_or(0))).str());
  if (!Cuda.Build.empty())
    All.push_back("-D__CUDACC_VER_BUILD__=" + Cuda.Build);
  if (llvm::is_contained(Command.Clang, "-fgpu-rdc"))
    All.emplace_back("-D__CUDACC_RDC__");
  return All;
}

static Strings nvrtcFlags(const Flags &Command, const Toolkit &Cuda) {
  Strings All = nvidiaFlags(Command, Cuda);
  llvm::append_values(All, "-nostdinc", "-fno-aligned-allocation",
                      "-DTL_ATOMIC_NVRTC=\"" + installation().ClangResources +
                          "/include/__clang_cuda_builtin_vars.h\"");
  return All;
}

static Strings nvccFlags(const Flags &Command, const Toolkit &Cuda) {
  const std::string Host = findHostCompiler(Command);
  Strings All = hostMacroFlags(Host, Command.Host);
  llvm::append_range(All, nvidiaFlags(Command, Cuda));
  All.push_back(("-D" + NvccMacroPrefix + "__NVCC__").str());
  // nvcc has typeof whatever the standard.
  All.emplace_back("-fgnu-keywords");
  if (llvm::none_of(Command.Clang, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot");
      }))
    llvm::append_range(All, hostLibraryFlags(Host));
  return All;
}

Strings clangFlags(const Flags &Command, const Toolkit &Cuda) {
  // Clang takes a toolkit that it does not know for one of the oldest.
  constexpr llvm::VersionTuple NewestKnown(13, 0);
  const std::string Usual = Command.BuiltByNvrtc ? "c++17" : "gnu++17";
  // Clang's own search knows only NVIDIA's layout, and wants ptxas and
  // libdevice, which parsing does not need. The version decides how <<<>>> is
  // resolved, and the PTX feature which built-ins exist.
  Strings All{"-nocudainc",
              "-nocudalib",
              "--no-cuda-version-check",
              "--cuda-feature=+ptx88",
              "-Xclang",
              "-target-sdk-version=" +
                  std::min(Cuda.Version, NewestKnown).getAsString(),
              "-include",
              installation().ForcedInclude,
              "-std=" + (Command.Standard.empty() ? Usual : Command.Standard)};
  for (const StringRef Flag : Leniency)
    All.push_back(Flag.str());
  if (Command.BuiltByNvrtc)
    llvm::append_range(All, nvrtcFlags(Command, Cuda));
  else if (!Command.BuiltByClang)
    llvm::append_range(All, nvccFlags(Command, Cuda));
  else if (llvm::is_contained(Command.Host, "-fopenmp"))
    All.emplace_back("-D_OPENMP=202011");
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

Strings hostFlags(const Flags &Command) {
  const StringRef Standard = Command.Standard;
  // The first forced include is always the command's own.
  Strings All{"-xc++", "-include", "stddef.h",
              "-std=" + (Standard.contains("++") ? Standard : "gnu++17").str()};
  for (const StringRef Flag : Leniency)
    All.push_back(Flag.str());
  llvm::append_range(All, hostLibraryFlags(findHostCompiler(Command)));
  llvm::append_range(All, Command.Clang);
  // Such a unit may be compiled by nvcc, or by a compiler with <omp.h>.
  if (Expected<Toolkit> Cuda = findToolkit(Command))
    for (const std::string &Folder : Cuda->Includes)
      All.push_back("-idirafter" + Folder);
  else
    llvm::consumeError(Cuda.takeError());
  All.push_back("-idirafter" + installation().FallbackInclude);
  return All;
}

Strings nvccCommand(const Flags &Command, const Toolkit &Cuda) {
  if (Command.BuiltByClang || Command.BuiltByNvrtc || Cuda.Nvcc.empty())
    return {};
  Strings All{Cuda.Nvcc, "-w", "-x", "cu", "-c"};
  if (Cuda.Version.getMajor() >= 13)
    All.emplace_back("-fdevice-syntax-only");
  if (!Command.Standard.empty())
    All.push_back("-std=c++" +
                  StringRef(Command.Standard).split("++").second.str());
  if (!Command.HostCompiler.empty())
    All.push_back("-ccbin=" + Command.HostCompiler);
  llvm::append_range(All, Command.NvccSwitches);
  for (const std::string &Flag : Command.Host)
    All.push_back("-Xcompiler=" + Flag);
  for (StringRef Flag : Command.Clang) {
    if (Flag == "-fgpu-rdc")
      All.emplace_back("-rdc=true");
    else if (Flag.consume_front("-isystem") || Flag.consume_front("-idirafter"))
      llvm::append_values(All, "-isystem", Flag.str());
    else if (Flag.consume_front("-iquote"))
      All.push_back("-I" + Flag.str());
    else if (Flag.starts_with("-D"))
      All.push_back(llvm::join(llvm::split(Flag, ','), "\\,"));
    else if (Flag.starts_with("-U") || Flag.starts_with("-I") ||
             Flag == "-include" || !Flag.starts_with("-"))
      All.push_back(Flag.str());
  }
  All.push_back("-I" + installation().RuntimeInclude);
  return All;
}

} // namespace tl_atomic::command

//===- UnitFactory.cpp - Completes a command into a unit ------------------===//

#include "project/UnitFactory.h"
#include "model/Support.h"
#include "project/Command.h"
#include "project/Dialect.h"
#include "project/Shell.h"
#include "project/TileLang.h"
#include "support/Console.h"
#include "support/Files.h"

namespace tl_atomic::command {

/// Only Clang has these, so the flags around them are Clang's too.
static bool isClangFlag(StringRef Word) {
  return Word.starts_with("--cuda-gpu-arch") ||
         Word.starts_with("--offload-") || Word == "-xcuda" ||
         Word == "-Xclang";
}

Error UnitFactory::addUserFlags(Flags &Command, const Unit &Source,
                                StringRef Folder) {
  const auto AddConfigured = [&](const std::optional<Strings> &Words) {
    return addFlags(Command, Words.value_or(Strings()), Folder,
                    Spelling::Clang);
  };
  const Strings Built = std::exchange(Command.Clang, {});
  if (Error Problem = AddConfigured(Source.Config->ExtraArgsBefore))
    return Problem;
  llvm::append_range(Command.Clang, Built);
  if (Error Problem = AddConfigured(Source.Config->ExtraArgs))
    return Problem;
  if (!Given.CudaPath.empty())
    Command.CudaPath = absolutePath(Given.CudaPath);
  if (Given.IsNvrtc)
    Command.BuiltByNvrtc = Command.IsDeviceOnly = Command.IsArchitectureExact =
        true;
  if (Command.BuiltByClang || Command.BuiltByNvrtc ||
      llvm::any_of(Given.CompilerFlags, isClangFlag))
    return addFlags(Command, Given.CompilerFlags, {}, Spelling::Clang);
  // A database's command has had the environment's flags.
  return Folder.empty()
             ? addNvccFlags(Command, Given.CompilerFlags, {})
             : addFlags(Command, Given.CompilerFlags, {}, Spelling::Nvcc);
}

static Expected<std::vector<Target>> builtTargets(const Flags &Command,
                                                  StringRef Nvcc) {
  Strings Lists = Command.Architectures;
  if (Lists.empty() && Command.Architecture.empty() &&
      !Command.DefaultArchitectures.empty()) {
    printNote("taking the targets from TORCH_CUDA_ARCH_LIST: " +
              Command.DefaultArchitectures);
    Lists.push_back(Command.DefaultArchitectures);
  }
  if (Command.Architecture.empty())
    return parseTargets(Lists, Nvcc);
  Lists.push_back(Command.Architecture);
  // -arch=sm_90a also makes PTX for plain compute_90.
  if (StringRef Plain = Command.Architecture;
      !Command.IsArchitectureExact &&
      (Plain.consume_back("a") || Plain.consume_back("f")))
    Lists.push_back(Plain.str());
  return parseTargets(Lists, Nvcc);
}

Error UnitFactory::chooseTargets(Unit &Source, const Flags &Command,
                                 const Toolkit &Cuda) {
  const StringRef Nvcc = Cuda.Nvcc;
  Source.TargetsAreOneBuild = Given.Architectures.empty();
  if (Error Problem =
          (Source.TargetsAreOneBuild ? builtTargets(Command, Nvcc)
                                     : parseTargets(Given.Architectures, Nvcc))
              .moveInto(Source.Targets))
    return Problem;
  if (Source.Targets.empty() && Given.IsExact)
    Source.Targets = {Target{Cuda.Version.getMajor() >= 13 ? 75U : 52U}};
  Source.TargetIsAssumed = Source.Targets.empty();
  if (Source.TargetIsAssumed)
    Source.Targets = {assumedTarget(Texts.original(Source.RealFile).bytes())};

  Strings TooOld;
  llvm::erase_if(Source.Targets, [&](Target Each) {
    if (Each.Number < AnyArch)
      TooOld.push_back(Each.name());
    return Each.Number < AnyArch;
  });
  const std::string Message = "cannot analyse for " + llvm::join(TooOld, ", ") +
                              ": the oldest target supported is " +
                              Target{AnyArch}.name();
  if (Source.Targets.empty())
    return failure(Message);
  if (!TooOld.empty())
    printWarning(Message);
  return Error::success();
}

Expected<Unit> UnitFactory::create(StringRef File, Flags Command,
                                   StringRef Folder) {
  Unit Source;
  Source.File = File;
  Source.RealFile = realPath(File);
  Source.BuiltByClang = Command.BuiltByClang;
  Source.BuiltByNvrtc = Given.IsNvrtc;
  if (Error Problem = Configs.optionsFor(File).moveInto(Source.Config))
    return Problem;
  if (Error Problem = addUserFlags(Command, Source, Folder))
    return Problem;
  if (Error Problem = addTileLangFlags(Command, File,
                                       Texts.original(Source.RealFile).bytes()))
    return Problem;
  for (const std::string &Flag : Command.Unheeded)
    printWarning("ignoring the compiler flag '" + Flag +
                 "', which may change what the code means");
  Expected<Toolkit> Cuda = findToolkit(Command);
  if (!Cuda)
    return Cuda.takeError();
  Source.Flags = clangFlags(Command, *Cuda);
  Source.NvccCommand = nvccCommand(Command, *Cuda);
  Source.IsDeviceOnly = Command.IsDeviceOnly;
  if (Error Problem = chooseTargets(Source, Command, *Cuda))
    return Problem;
  return Source;
}

Expected<Unit> UnitFactory::createForHost(StringRef File,
                                          ArrayRef<std::string> Words,
                                          StringRef Folder) {
  Unit Source;
  Source.File = File;
  Source.RealFile = realPath(File);
  Source.IsHostOnly = true;
  Source.Targets = {DefaultTarget};
  if (Error Problem = Configs.optionsFor(File).moveInto(Source.Config))
    return Problem;
  Flags Command;
  for (const SimpleCommand &Each : simpleCommands(Words, Folder.str()))
    if (Error Problem =
            addFlags(Command, Each.Words, Each.Folder, Spelling::Clang))
      return Problem;
  Source.Flags = hostFlags(Command);
  return Source;
}

} // namespace tl_atomic::command

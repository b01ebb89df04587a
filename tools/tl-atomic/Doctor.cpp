//===- Doctor.cpp - Says what was found and what is missing ---------------===//

#include "Commands.h"
#include "Project.h"
#include "project/Command.h"
#include "project/HostCompiler.h"
#include "project/TileLang.h"
#include "project/Toolkit.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Format.h"

namespace tl_atomic::command {

namespace {

class Doctor {
public:
  explicit Doctor(const Options &Given) : Given(Given) {}
  ExitStatus run();

private:
  enum Need : std::uint8_t { Optional, Required };

  void found(StringRef What, const Twine &Detail) { line("ok", What, Detail); }
  void missing(Need Level, StringRef What, const Twine &Detail) {
    line(Level == Required ? "error" : "warning", What, Detail);
    IsUsable &= Level == Optional;
  }
  static void line(StringRef State, StringRef What, const Twine &Detail) {
    llvm::outs() << llvm::left_justify(State, 9) << llvm::left_justify(What, 15)
                 << Detail << '\n';
  }
  void checkFile(Need Level, StringRef What, const std::string &Path);
  void checkCompilers();
  void checkClangTidy();
  void checkBuild();
  void checkParsing();

  const Options &Given;
  bool IsUsable = true;
};

} // namespace

void Doctor::checkFile(Need Level, StringRef What, const std::string &Path) {
  if (isFile(Path))
    found(What, Path);
  else
    missing(Level, What, Path + " is missing; install tl-atomic again");
}

void Doctor::checkCompilers() {
  Flags Command;
  Command.CudaPath = Given.Build.CudaPath;
  if (Error Problem = addNvccFlags(Command, Given.Build.CompilerFlags, {}))
    missing(Required, "flags", toString(std::move(Problem)));
  if (Expected<Toolkit> Cuda = findToolkit(Command)) {
    found("CUDA toolkit", Cuda->Version.getAsString() + " in " + Cuda->Root +
                              " (from " + Cuda->Origin + ")");
    if (Cuda->Nvcc.empty())
      missing(Optional, "nvcc",
              "not found; it settles what Clang alone rejects, and comes with "
              "'pip install nvidia-cuda-nvcc'");
    else
      found("nvcc", Cuda->Nvcc);
  } else {
    missing(Required, "CUDA toolkit", toString(Cuda.takeError()));
  }
  if (const std::string Host = findHostCompiler(Command); !Host.empty())
    found("host compiler", Host);
  else
    missing(
        Optional, "host compiler",
        "no g++ found, whose C++ library is read; 'apt install g++' gives one");
}

void Doctor::checkClangTidy() {
  constexpr StringRef Major = CLANG_VERSION_MAJOR_STRING;
  bool HasAny = false;
  for (const std::string &Name :
       {std::string("clang-tidy"), "clang-tidy-" + Major.str()}) {
    const std::string Path = findProgram(Name);
    if (Path.empty())
      continue;
    HasAny = true;
    const std::string Banner =
        llvm::expectedToOptional(runProgram({Path, "--version"})).value_or("");
    const StringRef Version =
        StringRef(Banner).split("version ").second.take_while(llvm::isDigit);
    if (Version != Major) {
      missing(Optional, Name,
              Path + " is LLVM " + (Version.empty() ? "?" : Version) +
                  ", but the plugin loads only into LLVM " + Major +
                  "; use clang-tidy-" + Major + " or this command");
      continue;
    }
    const std::string Listed =
        llvm::expectedToOptional(
            runProgram({Path, "-load", installation().Plugin, "--config={}",
                        "-checks=-*,tl-atomic-*", "--list-checks"}))
            .value_or("");
    if (StringRef(Listed).contains("tl-atomic-"))
      found(Name, Path + " loads the plugin");
    else
      missing(Optional, Name,
              Path + " does not load the plugin; it must come from the same "
                     "LLVM distribution that tl-atomic was built with");
  }
  if (!HasAny)
    missing(Optional, "clang-tidy",
            "not found; for the plugin, 'apt install clang-tidy-" + Major +
                "'");
}

void Doctor::checkBuild() {
  if (Given.Database.empty() && Given.Paths.empty() &&
      discoverDatabase(absolutePath(".")).empty())
    return missing(Optional, "build",
                   "no compile_commands.json here; name a build with -p");
  Sources Texts;
  Surveyor Surveys(Texts);
  Project Files(Given, llvm::cantFail(ConfigReader::create("")), Texts,
                Surveys);
  Expected<std::vector<const Unit *>> Units = Files.select();
  if (!Units)
    return missing(Given.Database.empty() && Given.Paths.empty() ? Optional
                                                                 : Required,
                   "build", toString(Units.takeError()));
  std::set<Target> Targets;
  for (const Unit *Each : *Units)
    Targets.insert(Each->Targets.begin(), Each->Targets.end());
  Strings Names;
  for (const Target Each : Targets)
    Names.push_back(Each.name());
  found("build", counted(Units->size(), "CUDA unit") + " for " +
                     llvm::join(Names, ", "));
}

/// Only a parse shows that Clang, the toolkit and the C++ library fit together.
void Doctor::checkParsing() {
  Sources Texts;
  Surveyor Surveys(Texts);
  UnitFactory Factory(Given.Build, llvm::cantFail(ConfigReader::create("")),
                      Texts);
  Expected<Unit> Trial = Factory.create(installation().TrialUnit, {}, {});
  if (!Trial)
    return missing(Required, "trial parse", toString(Trial.takeError()));
  AnalyzerSettings Uncached = Given.Engine;
  Uncached.Cache = {};
  const Analysis Result =
      Analyzer(Uncached, Texts, Surveys).analyze({&*Trial}).front();
  if (Result.Errors.empty())
    found("trial parse", "Clang reads the toolkit's headers");
  else
    missing(Required, "trial parse",
            Result.Errors.front().Main.File + ": " +
                Result.Errors.front().Main.Text);
}

ExitStatus Doctor::run() {
  const Installation &Own = installation();
  found("tl-atomic", TL_ATOMIC_VERSION " at " + Own.Executable);
  if (Error Problem = verifyInstallation())
    missing(Required, "Clang", toString(std::move(Problem)));
  else
    found("Clang", CLANG_VERSION_STRING " in " + Own.ClangResources);
  checkFile(Required, "runtime",
            joinPath(Own.RuntimeInclude, "tl_atomic/atomic.cuh"));
  checkFile(Optional, "plugin", Own.Plugin);
  checkCompilers();
  if (IsUsable) {
    checkParsing();
    checkBuild();
  }
  checkClangTidy();
  if (const std::string Templates = findTileLangTemplates(); !Templates.empty())
    found("TileLang", Templates);
  else
    missing(Optional, "TileLang",
            "not found; for its kernels, 'pip install tilelang'");
  found("header cache",
        Given.Engine.Cache.Folder.empty() ? "off" : Given.Engine.Cache.Folder);
  return IsUsable ? Clean : Incomplete;
}

ExitStatus doctor(const Options &Given) { return Doctor(Given).run(); }

} // namespace tl_atomic::command

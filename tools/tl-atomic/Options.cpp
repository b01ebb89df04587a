//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"
#include "project/Config.h"
#include "support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace cl = llvm::cl;

namespace tl_atomic::command {

static constexpr StringRef Overview =
    R"(finds, explains and fixes faulty atomics in CUDA code

  tl-atomic --arch=sm_80,sm_90 kernel.cu -- -Iinclude
  tl-atomic -p build --fix

Compiler flags, nvcc's or Clang's, follow '--'.
Exit status: 0 clean or all fixed, 1 findings, 2 the analysis is incomplete.
)";

namespace {

using Text = cl::opt<std::string>;
using Switch = cl::opt<bool>;
using Number = cl::opt<unsigned>;

struct CommandLine {
  cl::list<std::string> Paths{cl::Positional, cl::desc("[FILE or DIR...]")};
  Text Database{"p", cl::value_desc("BUILD_DIR"),
                cl::desc("Take files and flags from this build")};
  cl::list<std::string> Architectures{
      "arch", cl::value_desc("sm_80,sm_90a"),
      cl::desc("Targets to analyse, in place of the build's")};
  Text CudaPath{"cuda-path", cl::value_desc("DIR"),
                cl::desc("The CUDA toolkit to use")};
  Switch Nvrtc{"nvrtc", cl::desc("Read the files as NVRTC does, not nvcc")};
  cl::list<std::string> Checks{
      "checks", cl::value_desc("GLOBS"),
      cl::desc("Checks to run; a leading '-' turns one off")};
  Text Strict{"strict", cl::ValueOptional, cl::value_desc("CHECKS"),
              cl::desc("Also report the faults that are only possible")};
  Switch Advice{"advice", cl::desc("Also report atomics that could be faster")};
  cl::list<std::string> Launches{
      "launch", cl::value_desc("KERNEL=GRID/BLOCK"),
      cl::desc("A launch that the source does not show, as in k=64x4/128")};
  Text ChangedSince{"changed-since", cl::value_desc("REV"),
                    cl::desc("Only files that a change since REV affects")};
  Text Shard{"shard", cl::value_desc("I/N"), cl::init("1/1"),
             cl::desc("Only the I-th of N parts of the files")};
  Switch ParseAll{"parse-all", cl::desc("No effect: every file is parsed")};
  Switch FailOnUnjudged{"fail-on-unjudged",
                        cl::desc("Status 2 if an atomic was not judged")};

  Switch Fix{"fix", cl::desc("Apply the safe fixes")};
  Switch Diff{"diff", cl::desc("Print the fixes as a patch; change nothing")};
  Switch UnsafeFixes{"unsafe-fixes",
                     cl::desc("With --fix or --diff, take unsafe fixes too")};
  Switch OnlyNamed{"edit-named-only",
                   cl::desc("With --fix or --diff, edit only the named paths")};
  Switch NoRuntime{"no-runtime",
                   cl::desc("Offer only the fixes that need no new header")};

  cl::opt<Format> Output{
      "format", cl::desc("The output format"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "As Clang (default)"),
                 clEnumValN(Format::Json, "json", "For scripts"),
                 clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
                 clEnumValN(Format::GitHub, "github", "GitHub annotations"),
                 clEnumValN(Format::GitLab, "gitlab", "GitLab Code Quality"))};
  cl::opt<cl::boolOrDefault, false, cl::parser<cl::boolOrDefault>> UseColor{
      "use-color", cl::desc("Use colour (default: on a terminal)")};
  Switch Inventory{"inventory",
                   cl::desc("Also list each atomic, fence and barrier")};
  Switch Quiet{"quiet", cl::desc("Print no summary")};
  Switch Timing{"timing", cl::desc("Say how much CPU time the checks took")};
  Text Baseline{"baseline", cl::value_desc("FILE"),
                cl::desc("Leave out the findings in FILE")};
  Text WriteBaseline{"write-baseline", cl::value_desc("FILE"),
                     cl::desc("Accept the present findings into FILE")};
  Text Depfile{"depfile", cl::value_desc("STAMP.d"),
               cl::desc("List the files read, as a Make rule for STAMP")};

  Number Jobs{"j", cl::Prefix, cl::value_desc("N"),
              cl::desc("Workers to run at once (default: one a core)")};
  cl::alias LongJobs{"jobs", cl::aliasopt(Jobs), cl::desc("The same as -j")};
  Number Timeout{"timeout", cl::value_desc("SECONDS"), cl::init(600),
                 cl::desc("Limit for a file and target (default: 600)")};
  Text CacheFolder{"cache-dir", cl::value_desc("DIR"),
                   cl::desc("The header cache (default: ~/.cache/tl-atomic)")};
  Number CacheSize{"cache-size", cl::value_desc("MIB"), cl::init(5120),
                   cl::desc("The header cache's bound (default: 5120)")};
  Switch NoCache{"no-cache", cl::desc("Use no header cache")};

  Text Export{"export-compile-commands", cl::value_desc("DIR"),
              cl::desc("Write a database for clang-tidy and clangd")};
  Switch Doctor{"doctor", cl::desc("Say what was found and what is missing")};
  Switch ListChecks{"list-checks", cl::desc("List the checks")};
  Text Explain{"explain", cl::value_desc("CHECK"),
               cl::desc("Print a check's page of the manual")};
  Switch PrintIncludeDir{"print-include-dir",
                         cl::desc("Print the runtime's include folder")};
  Switch PrintCudaHome{"print-cuda-home",
                       cl::desc("Print a CUDA_HOME whose nvcc checks too")};
  Switch Help{"help", cl::desc("Print this text")};
  cl::alias ShortHelp{"h", cl::aliasopt(Help)};
  Switch Version{"version", cl::desc("Print the version")};
};

} // namespace

static Error validate(const CommandLine &Given) {
  // An empty value is mostly a shell variable that was not set.
  for (const Text *Each :
       {&Given.Database, &Given.CudaPath, &Given.ChangedSince, &Given.Baseline,
        &Given.WriteBaseline, &Given.Depfile, &Given.CacheFolder, &Given.Export,
        &Given.Explain})
    if (Each->getNumOccurrences() && Each->empty())
      return failure("the option '" + Each->ArgStr + "' needs a value");
  const std::pair<const cl::Option *, const cl::Option *> Conflicts[] = {
      {&Given.Fix, &Given.Diff},
      {&Given.WriteBaseline, &Given.Fix},
      {&Given.WriteBaseline, &Given.Diff},
      {&Given.WriteBaseline, &Given.Baseline},
      {&Given.WriteBaseline, &Given.ChangedSince},
      {&Given.WriteBaseline, &Given.Shard},
      {&Given.Nvrtc, &Given.Database},
      {&Given.Export, &Given.Fix},
      {&Given.Export, &Given.Diff}};
  for (const auto &[One, Other] : Conflicts)
    if (One->getNumOccurrences() && Other->getNumOccurrences())
      return failure("--" + One->ArgStr + " and --" + Other->ArgStr +
                     " cannot be used together");
  if (Given.Inventory && (Given.Diff || (Given.Output != Format::Text &&
                                         Given.Output != Format::Json)))
    return failure("--inventory is printed as text or JSON only");
  if (Given.Diff && Given.Output != Format::Text)
    return failure("--diff prints a patch, and takes no --format");
  return Error::success();
}

static Action actionOf(const CommandLine &Given) {
  if (Given.Help)
    cl::PrintHelpMessage();
  else if (Given.Version)
    llvm::outs() << "tl-atomic " TL_ATOMIC_VERSION
                    " (LLVM " CLANG_VERSION_STRING ")\n";
  const std::pair<bool, Action> Requests[] = {
      {Given.Help || Given.Version, Action::Nothing},
      {Given.Doctor, Action::Doctor},
      {Given.ListChecks, Action::ListChecks},
      {!Given.Explain.empty(), Action::Explain},
      {Given.PrintIncludeDir, Action::PrintIncludeDir},
      {Given.PrintCudaHome, Action::PrintCudaHome},
      {!Given.Export.empty(), Action::ExportCommands}};
  for (const auto &[IsAsked, What] : Requests)
    if (IsAsked)
      return What;
  return Action::Lint;
}

static AnalyzerSettings engineSettings(const CommandLine &Given) {
  AnalyzerSettings Settings;
  Settings.Workers = {
      llvm::hardware_concurrency(Given.Jobs).compute_thread_count(),
      Given.Timeout};
  Settings.ListLibraryFiles = !Given.Depfile.empty();
  Settings.HashMeanings = Given.Fix || Given.Diff;
  Settings.TakeInventory = Given.Inventory;
  Settings.Cache.MaxBytes = uint64_t{Given.CacheSize} << 20;
  if (Given.NoCache || Given.CacheSize == 0)
    return Settings;
  if (!Given.CacheFolder.empty())
    Settings.Cache.Folder = absolutePath(Given.CacheFolder);
  else if (llvm::SmallString<128> Home; llvm::sys::path::cache_directory(Home))
    Settings.Cache.Folder = absolutePath("tl-atomic", Home);
  return Settings;
}

Expected<Options> parseOptions(ArrayRef<const char *> Words) {
  Options Result;
  const ArrayRef<const char *> Own =
      Words.take_until([](StringRef Word) { return Word == "--"; });
  Result.HasCompilerFlags = Own.size() < Words.size();
  if (Result.HasCompilerFlags)
    Result.Build.CompilerFlags.assign(Own.end() + 1, Words.end());

  // libLLVM has thousands of options that mean nothing here. Listing them
  // registers the last of them, so that the reset removes all.
  cl::getRegisteredOptions();
  cl::ResetCommandLineParser();
  CommandLine Given;
  if (!cl::ParseCommandLineOptions(static_cast<int>(Own.size()), Own.data(),
                                   Overview, &llvm::errs()))
    return failure("invalid arguments; compiler flags go after '--'");
  if (Error Problem = validate(Given))
    return Problem;
  const auto [Index, Count] = StringRef(Given.Shard).split('/');
  if (!llvm::to_integer(Index, Result.Shard, 10) ||
      !llvm::to_integer(Count, Result.ShardCount, 10) || Result.Shard < 1 ||
      Result.Shard > Result.ShardCount)
    return failure("invalid --shard '" + Given.Shard +
                   "'; expected I/N with I from 1 to N");

  Result.What = actionOf(Given);
  Result.Paths = Given.Paths;
  Result.Database = Given.Database;
  Result.Build.Architectures = Given.Architectures;
  Result.Build.CudaPath = Given.CudaPath;
  Result.Build.IsNvrtc = Given.Nvrtc;
  Result.HasCompilerFlags |= Given.Nvrtc;
  Result.Checks = llvm::join(Given.Checks, ",");
  if (Given.NoRuntime)
    Result.Switches["tl-atomic.NoRuntime"] = "true";
  if (Given.Advice)
    Result.Switches["tl-atomic.Advice"] = "true";
  if (!Given.Launches.empty())
    Result.Switches["tl-atomic.Launches"] = llvm::join(Given.Launches, ";");
  if (Given.Strict.getNumOccurrences())
    if (Error Problem =
            expandChecks(Given.Strict.empty() ? "*" : Given.Strict.getValue())
                .moveInto(Result.Switches["tl-atomic.Strict"]))
      return Problem;
  Result.ChangedSince = Given.ChangedSince;
  Result.Fix = Given.Fix;
  Result.Diff = Given.Diff;
  Result.UnsafeFixes = Given.UnsafeFixes;
  Result.EditsOnlyNamed = Given.OnlyNamed;
  Result.Output = Given.Output;
  if (Given.UseColor != cl::BOU_UNSET)
    Result.Color = Given.UseColor == cl::BOU_TRUE;
  Result.Quiet = Given.Quiet;
  Result.ShowsTime = Given.Timing;
  Result.FailOnUnjudged = Given.FailOnUnjudged;
  Result.Baseline = Given.Baseline;
  Result.WriteBaseline = Given.WriteBaseline;
  Result.Depfile = Given.Depfile;
  Result.ExportFolder = Given.Export;
  Result.ExplainedCheck = Given.Explain;
  Result.Engine = engineSettings(Given);
  return Result;
}

} // namespace tl_atomic::command

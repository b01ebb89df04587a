//===- StandIn.cpp - Checks each source, then runs nvcc -------------------===//

#include "Commands.h"
#include "project/Command.h"
#include "project/RealCompiler.h"
#include "project/Scan.h"
#include "project/Shell.h"
#include "support/Console.h"
#include "support/Files.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

/// One entry for each source that \p Command compiles as CUDA.
static std::vector<DatabaseEntry> compiledBy(const Strings &Command) {
  const std::string Here = absolutePath(".");
  Flags All;
  // If the flags are wrong, the compiler will say so.
  llvm::consumeError(addNvccFlags(All, ArrayRef(Command).drop_front(), Here));
  std::vector<DatabaseEntry> Entries;
  for (const std::string &File : All.Inputs) {
    // Under -x cu, the value of an unknown flag must not pass for a source.
    if (All.OnlyInforms || !isFile(File) ||
        !(isHeader(File) ||
          path::extension(File).starts_with_insensitive(".c")))
      continue;
    if (const auto Read =
            llvm::expectedToOptional(readCommand(Command, File, Here));
        Read && *Read)
      Entries.push_back({Here, File, Command});
  }
  return Entries;
}

static Expected<Options> optionsFromEnvironment() {
  const Strings Words = splitCommand(environment("TL_ATOMIC_OPTIONS"));
  std::vector<const char *> All{"tl-atomic-nvcc"};
  for (const std::string &Word : Words)
    All.push_back(Word.c_str());
  Expected<Options> Given = parseOptions(All);
  if (!Given)
    return failure("in TL_ATOMIC_OPTIONS: " + toString(Given.takeError()));
  if (Given->What != Action::Lint || Given->Fix || Given->Diff ||
      !Given->WriteBaseline.empty() || !Given->Paths.empty() ||
      !Given->Database.empty() || Given->ShardCount > 1 || Given->Build.IsNvrtc)
    return failure("TL_ATOMIC_OPTIONS can say how to check, but not what else "
                   "to check or do; run tl-atomic itself for that");
  // The build runs as many compilers at once as it sees fit.
  Given->Engine.Workers.Jobs = 1;
  Given->Engine.IsPartOfBuild = Given->Build.IsExact = true;
  return Given;
}

static Error becomeProgram(const Strings &Command) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  ::execvp(Words.front(), Words.data());
  return failure("cannot run '" + Command.front() +
                 "': " + llvm::sys::StrError());
}

static Expected<int> checkAndCompile(const Strings &Arguments) {
  const bool IsChecked = isBelowStandIn();
  Expected<Strings> Command = realCommand(Arguments);
  if (!Command)
    return Command.takeError();
  std::vector<DatabaseEntry> Sources;
  if (!IsChecked)
    Sources = compiledBy(*Command);
  if (Sources.empty())
    return becomeProgram(*Command);

  const std::string Mode = environment("TL_ATOMIC_MODE");
  if (!llvm::is_contained({"", "error", "warn"}, Mode))
    return failure("TL_ATOMIC_MODE is '" + Mode + "', not 'error' or 'warn'");
  Expected<Options> Given = optionsFromEnvironment();
  if (!Given)
    return Given.takeError();
  llvm::errs().enable_colors(Given->Color.value_or(wantsColor(llvm::errs())));
  Given->Pending = Sources;
  const Advance Said = lintPending(*Given);
  llvm::errs() << Said.Findings;
  if (Mode != "warn" &&
      (Said.Status == HasFindings ||
       (Said.Status == Incomplete && Given->FailOnUnjudged))) {
    llvm::errs() << Said.Errors;
    printError("not compiling '" + Sources.front().File +
               "'; TL_ATOMIC_MODE=warn would go on");
    return Said.Status;
  }
  if (Said.Errors.empty())
    return becomeProgram(*Command);

  const int Status = llvm::sys::ExecuteAndWait(
      findProgram(Command->front()),
      std::vector<StringRef>(Command->begin(), Command->end()));
  if (Status == 0) {
    printWarning("'" + Sources.front().File +
                 "' compiles, but was not checked in full:");
    llvm::errs() << Said.Errors;
  }
  return Status < 0 ? Incomplete : Status;
}

int standInForNvcc(const Strings &Arguments) {
  Expected<int> Status = checkAndCompile(Arguments);
  if (Status)
    return *Status;
  printError(Status.takeError());
  return Incomplete;
}

} // namespace tl_atomic::command

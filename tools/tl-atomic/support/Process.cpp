//===- Process.cpp - Other programs, and worker processes -----------------===//

#include "support/Process.h"
#include "support/Files.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <array>
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace tl_atomic::command {

std::string findProgram(StringRef Name) {
  const auto Path = llvm::sys::findProgramByName(Name);
  return Path && fs::can_execute(*Path) ? *Path : "";
}

Expected<std::string> runProgram(const Strings &Command, unsigned Seconds) {
  const std::string Program = findProgram(Command.front());
  if (Program.empty())
    return failure("'" + Command.front() + "' is not installed");
  llvm::SmallString<128> OutPath;
  llvm::SmallString<128> ErrPath;
  for (auto *Path : {&OutPath, &ErrPath})
    if (const auto Failed = fs::createTemporaryFile("tl-atomic", "", *Path))
      return failure("cannot create a temporary file: " + Failed.message());
  const llvm::FileRemover RemoveOut(OutPath);
  const llvm::FileRemover RemoveErr(ErrPath);

  std::vector<StringRef> Words(Command.begin(), Command.end());
  Words.front() = Program;
  std::string Why;
  if (llvm::sys::ExecuteAndWait(Program, Words, std::nullopt,
                                {StringRef(), OutPath.str(), ErrPath.str()},
                                Seconds, 0, &Why) == 0)
    return readFile(OutPath, MaxDataMiB);
  Why += llvm::expectedToOptional(readFile(ErrPath)).value_or("");
  return failure("'" + Command.front() + "' failed: " + StringRef(Why).trim());
}

double cpuSeconds() {
  tms Used{};
  ::times(&Used);
  return static_cast<double>(Used.tms_utime + Used.tms_stime + Used.tms_cutime +
                             Used.tms_cstime) /
         static_cast<double>(::sysconf(_SC_CLK_TCK));
}

namespace {
struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  std::string Output;
};
} // namespace

/// Clang chases pointers through a heap that only grows, and spends a sixth of
/// its time on page faults and TLB misses unless that has huge pages.
static void growHeapInHugePages() {
  constexpr int Large = 16 << 20, Ahead = 1 << 30;
  ::mallopt(M_MMAP_THRESHOLD, 2 * Large);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  ::mallopt(M_TOP_PAD, Ahead);
  char *const Begin = static_cast<char *>(::sbrk(0));
  void *volatile Probe = std::malloc(Large);
  std::free(Probe);
  ::mallopt(M_TOP_PAD, Large);
  ::madvise(Begin, static_cast<char *>(::sbrk(0)) - Begin, MADV_HUGEPAGE);
}

static Expected<Worker> start(size_t Task, unsigned Seconds,
                              llvm::function_ref<std::string(size_t)> Work) {
  const auto Fail = [] {
    return failure("cannot start a worker: " + llvm::sys::StrError());
  };
  std::array<int, 2> Ends{};
  if (::pipe(Ends.data()) != 0)
    return Fail();
  const pid_t Process = ::fork();
  if (Process == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    llvm::sys::Process::PreventCoreFiles();
    std::signal(SIGALRM, SIG_DFL);
    ::alarm(Seconds);
    growHeapInHugePages();
    llvm::raw_fd_ostream(Ends[1], /*shouldClose=*/false) << Work(Task);
    ::_exit(0);
  }
  ::close(Ends[1]);
  if (Process > 0)
    return Worker{Task, Process, Ends[0], {}};
  ::close(Ends[0]);
  return Fail();
}

/// Takes what the worker has written; false once it has ended.
static bool receive(Worker &From) {
  std::array<char, 1 << 16> Chunk;
  const ssize_t Size = llvm::sys::RetryAfterSignal(-1, ::read, From.Pipe,
                                                   Chunk.data(), Chunk.size());
  if (Size > 0)
    From.Output.append(Chunk.data(), Size);
  return Size > 0;
}

static Expected<std::string> finish(Worker &Ended, unsigned Seconds) {
  ::close(Ended.Pipe);
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, ::waitpid, Ended.Process, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return failure("the analysis timed out after " +
                   counted(Seconds, "second") + " (see --timeout)");
  if (WIFSIGNALED(Status))
    return failure(Twine("the analysis crashed (") +
                   ::strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) != 0)
    return failure("the analysis crashed (exit status " +
                   Twine(WEXITSTATUS(Status)) + ")");
  return std::move(Ended.Output);
}

void runInWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, Expected<std::string>)> Done) {
  // A caller that ignores SIGCHLD would hide how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Limits.Jobs) {
      if (Expected<Worker> New = start(Next, Limits.Seconds, Work))
        Running.push_back(std::move(*New));
      else
        Done(Next, New.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    ::poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
    for (size_t I = Running.size(); I-- > 0;) {
      if (Pipes[I].revents == 0 || receive(Running[I]))
        continue;
      Done(Running[I].Task, finish(Running[I], Limits.Seconds));
      Running.erase(Running.begin() + static_cast<ptrdiff_t>(I));
    }
  }
}

} // namespace tl_atomic::command

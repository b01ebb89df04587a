//===- Main.cpp - The tl-atomic command -----------------------------------===//

#include "Commands.h"
#include "rules/Catalogue.h"
#include "support/Console.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "llvm/Support/Format.h"

using namespace tl_atomic::command;
using tl_atomic::allChecks;
using tl_atomic::CheckInfo;

static void listChecks() {
  size_t Width = 0;
  for (const CheckInfo &Check : allChecks())
    Width = std::max(Width, Check.Name.size());
  for (const CheckInfo &Check : allChecks())
    llvm::outs() << llvm::left_justify(Check.Name, Width + 2) << Check.Summary
                 << '\n';
}

static Error explain(StringRef Name) {
  Expected<StringRef> Check = findCheck(Name);
  if (!Check)
    return Check.takeError();
  Expected<std::string> Page = readFile(checkPage(*Check));
  if (!Page)
    return Page.takeError();
  llvm::outs() << *Page;
  return Error::success();
}

static ExitStatus statusOf(Error Problem) {
  if (!Problem)
    return Clean;
  printError(std::move(Problem));
  return Incomplete;
}

static ExitStatus run(const Options &Given) {
  for (raw_ostream *Stream : {&llvm::outs(), &llvm::errs()})
    Stream->enable_colors(Given.Color.value_or(wantsColor(*Stream)));
  switch (Given.What) {
  case Action::Lint:
    return lint(Given);
  case Action::ExportCommands:
    return statusOf(exportCommands(Given));
  case Action::Doctor:
    return doctor(Given);
  case Action::Explain:
    return statusOf(explain(Given.ExplainedCheck));
  case Action::ListChecks:
    listChecks();
    break;
  case Action::PrintIncludeDir:
    llvm::outs() << installation().RuntimeInclude << '\n';
    break;
  case Action::PrintCudaHome: {
    Expected<std::string> Home = makeCudaHome(Given);
    if (!Home)
      return statusOf(Home.takeError());
    llvm::outs() << *Home << '\n';
    break;
  }
  case Action::Nothing:
    break;
  }
  return Clean;
}

int main(int Count, const char **Words) {
  if (StringRef(Words[0]).ends_with("nvcc"))
    return standInForNvcc(Strings(Words + 1, Words + Count));
  Expected<Options> Given = parseOptions(ArrayRef(Words, Count));
  const ExitStatus Status = Given ? run(*Given) : statusOf(Given.takeError());
  // A report that was lost, to a full disk say, must not pass for a clean one.
  llvm::outs().flush();
  const std::error_code Lost = llvm::outs().error();
  llvm::outs().clear_error();
  return Lost ? statusOf(failure("cannot write the output: " + Lost.message()))
              : Status;
}

//===- Invocation.cpp - Runs Clang's driver -------------------------------===//

#include "engine/Invocation.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <map>
#include <set>

namespace tl_atomic::command {

namespace {
struct Driven {
  std::unique_ptr<clang::CompilerInvocation> Invocation;
  Strings FrontendFlags;
  std::string Problem;
};
} // namespace

/// Units mostly share their flags, and workers inherit what is kept here.
static const Driven &drive(const Strings &Flags) {
  static std::map<Strings, Driven> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Flags);
  Driven &Result = Entry->second;
  if (!IsNew)
    return Result;

  const std::string &Resources = installation().ClangResources;
  const std::string Driver = absolutePath("../../../bin/clang++", Resources);
  std::vector<const char *> Words{Driver.c_str(),    "-fsyntax-only",
                                  "-fuse-cuid=none", "-ffile-compilation-dir=.",
                                  "-resource-dir",   Resources.c_str()};
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  Words.push_back(PrefixPath.data());

  clang::DiagnosticOptions DiagnosticOptions;
  clang::TextDiagnosticBuffer Messages;
  clang::CreateInvocationOptions Options;
  Options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), DiagnosticOptions, &Messages,
      /*ShouldOwnClient=*/false);
  Options.CC1Args = &Result.FrontendFlags;
  Result.Invocation = clang::createInvocation(Words, Options);
  if (Messages.err_begin() != Messages.err_end()) {
    Result.Problem = Messages.err_begin()->second;
    Result.Invocation.reset();
  }
  return Result;
}

Expected<std::shared_ptr<clang::CompilerInvocation>>
createInvocation(const Strings &Flags) {
  const Driven &Result = drive(Flags);
  if (!Result.Invocation)
    return failure("Clang rejects the compiler flags: " + Result.Problem);
  auto Copy = std::make_shared<clang::CompilerInvocation>(*Result.Invocation);
  // The worker's exit frees everything faster.
  Copy->getFrontendOpts().DisableFree = true;
  Copy->getFrontendOpts().SkipFunctionBodies = true;
  // Else Clang prints "2 errors generated".
  Copy->getDiagnosticOpts().ShowCarets = false;
  return Copy;
}

std::string invocationIdentity(const Strings &Flags) {
  return llvm::join(drive(Flags).FrontendFlags, StringRef("\0", 1));
}

HeaderSearch headerSearch(const Strings &Flags) {
  namespace frontend = clang::frontend;
  const Driven &Result = drive(Flags);
  if (!Result.Invocation)
    return {};
  const auto &Entries = Result.Invocation->getHeaderSearchOpts().UserEntries;
  std::set<std::string> System;
  for (const auto &Entry : Entries)
    if (Entry.Group > frontend::Angled)
      System.insert(realPath(Entry.Path));

  HeaderSearch Search;
  for (const auto Stage : {frontend::Quoted, frontend::Angled, frontend::System,
                           frontend::After}) {
    for (const auto &Entry : Entries) {
      const bool IsSystem = Entry.Group > frontend::Angled;
      // A folder that is given both ways is a system folder.
      if (Stage != (IsSystem && Entry.Group != frontend::After
                        ? frontend::System
                        : Entry.Group) ||
          (Stage == frontend::Angled && System.count(realPath(Entry.Path))))
        continue;
      Search.Folders.push_back(
          {Entry.Path, Stage == frontend::Quoted, IsSystem});
    }
  }
  const clang::PreprocessorOptions &Macros =
      Result.Invocation->getPreprocessorOpts();
  Search.ForcedIncludes = Macros.MacroIncludes;
  llvm::append_range(Search.ForcedIncludes,
                     llvm::drop_begin(Macros.Includes, OwnForcedIncludes));
  return Search;
}

} // namespace tl_atomic::command

//===- HostCompiler.cpp - What nvcc takes from its host compiler ----------===//

#include "project/HostCompiler.h"
#include "model/Identity.h"
#include "support/Console.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/Path.h"
#include <map>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

std::string findHostCompiler(const Flags &Command) {
  for (const std::string &Name :
       {Command.HostCompiler, environment("NVCC_CCBIN"), std::string("g++"),
        environment("CXX")}) {
    if (Name.empty())
      continue;
    const std::string Path =
        findProgram(isFolder(Name) ? joinPath(Name, "g++") : Name);
    if (!Path.empty())
      return Path;
  }
  return {};
}

Strings hostLibraryFlags(StringRef Compiler) {
  // PREFIX/bin/[TRIPLE-]g++[-VERSION] has PREFIX/lib/gcc/TRIPLE/VERSION.
  const std::string Real = realPath(Compiler);
  const StringRef Name = path::filename(Real);
  if (Compiler.empty() || Name.contains("clang"))
    return {};
  const std::string Prefix = path::parent_path(path::parent_path(Real)).str();
  StringRef Wanted = Name.rsplit('-').second;
  if (Wanted.empty() || !llvm::isDigit(Wanted.front()))
    Wanted = {};
  for (const std::string &Platform : listFolder(Prefix + "/lib/gcc")) {
    const StringRef Triple = path::filename(Platform);
    const Strings Versions = listFolder(Platform);
    if (!Name.starts_with(Triple))
      continue;
    for (const std::string &Folder : llvm::reverse(Versions)) {
      if (!path::filename(Folder).starts_with(Wanted) ||
          !isFile(Folder + "/crtbegin.o"))
        continue;
      Strings Found{"--gcc-install-dir=" + Folder};
      if (const std::string Root = joinPath(Prefix, Triple + "/sysroot");
          isFolder(Root))
        Found.push_back("--sysroot=" + Root);
      return Found;
    }
  }
  return {};
}

using Macros = std::map<std::string, std::string>;

/// Empty if \p Compiler fails. Units mostly ask the same, so answers are kept.
static const Macros &predefined(const std::string &Compiler, Strings Command) {
  static std::map<Strings, Macros> Known;
  Command.insert(Command.begin(), {Compiler, "-dM", "-E", "-xc++", "-"});
  const auto [Entry, IsNew] = Known.try_emplace(Command);
  if (!IsNew || Compiler.empty())
    return Entry->second;
  const std::string Output =
      llvm::expectedToOptional(runProgram(Command)).value_or("");
  for (StringRef Line : llvm::split(Output, '\n'))
    if (Line.consume_front("#define "))
      Entry->second.emplace(Line.split(' ').first, Line.split(' ').second);
  return Entry->second;
}

Strings hostMacroFlags(const std::string &Compiler, const Strings &HostFlags) {
  // Every toolkit that is supported takes this GCC.
  static const Macros Assumed{{"__GNUC__", "11"},
                              {"__GNUG__", "11"},
                              {"__GNUC_MINOR__", "4"},
                              {"__GNUC_PATCHLEVEL__", "0"}};
  const Macros &Plain = predefined(Compiler, {});
  Strings All;
  for (const auto &[Name, Value] : Plain.empty() ? Assumed : Plain)
    if (llvm::is_contained(IdentityMacros, Name))
      All.push_back(("-D" + NvccMacroPrefix + Name + "=" + Value).str());

  const Macros &Given = predefined(Compiler, HostFlags);
  if (Given.empty()) {
    if (!HostFlags.empty())
      printWarning("no host compiler says which macros '" +
                   llvm::join(HostFlags, " ") + "' defines");
    return All;
  }
  for (const auto &[Name, Value] : Plain)
    if (!Given.count(Name))
      All.push_back("-U" + Name);
  for (const auto &[Name, Value] : Given) {
    // These announce GCC's types, which Clang does not have for a GPU.
    if (StringRef(Name).starts_with("__FLT"))
      continue;
    if (const auto Old = Plain.find(Name);
        Old == Plain.end() || Old->second != Value)
      All.push_back((Twine("-D") + Name + "=" + Value).str());
  }
  return All;
}

} // namespace tl_atomic::command

//===- Project.h - The units that the command line stands for ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_H
#define TL_ATOMIC_TOOL_PROJECT_H

#include "Options.h"
#include "project/Database.h"

namespace tl_atomic::command {

class Project {
public:
  Project(const Options &Given, ConfigReader Configs, Sources &Texts,
          Surveyor &Surveys)
      : Given(Given), Factory(Given.Build, std::move(Configs), Texts),
        Surveys(Surveys) {}

  /// The units of the named files and folders, or else of the whole build,
  /// sorted by file.
  Expected<std::vector<const Unit *>> select();

  /// All units of the build, as far as they can be read.
  std::vector<const Unit *> buildUnits();

  /// The build's commands that compile no CUDA.
  std::vector<const DatabaseEntry *> otherCommands();

  const std::string &databasePath() const { return Build.Path; }

private:
  Error openDatabase();
  Expected<Unit *> unitOf(const DatabaseEntry &Entry);
  Expected<bool> addFromBuild(llvm::function_ref<bool(StringRef)> Wanted,
                              bool IsNamed);
  /// \p Folder is where \p File was found; it is empty for a named file.
  Error addUnbuilt(StringRef File, StringRef Folder);
  Error addAlone(StringRef File, StringRef Folder);
  Error addPath(StringRef Typed);
  Error addHeaders();
  Unit *intern(const Unit &New);

  const Options &Given;
  UnitFactory Factory;
  Surveyor &Surveys;
  Database Build;
  Strings RealFiles; ///< For each of the build's entries.
  std::map<const DatabaseEntry *, Unit *> EntryUnits;
  std::map<std::tuple<std::string, Strings, std::vector<Target>>, Unit> Units;
  std::set<const Unit *> Selected;
  /// Each header to analyse, and the folder that it was found in, if any.
  std::vector<std::pair<std::string, std::string>> Headers;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_H

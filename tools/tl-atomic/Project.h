//===- Project.h - The units that the command line stands for ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_H
#define TL_ATOMIC_TOOL_PROJECT_H

#include "Inference.h"
#include "Options.h"
#include "project/Database.h"

namespace tl_atomic::command {

class Project {
public:
  Project(const Options &Given, ConfigReader Configs, Sources &Texts,
          Surveyor &Surveys)
      : Given(Given), Factory(Given.Build, std::move(Configs), Texts),
        Surveys(Surveys), Guesses(Surveys.includes()) {}

  /// The units of the named files and folders, or else of the whole build,
  /// sorted by file.
  Expected<std::vector<const Unit *>> select();

  /// Units for the named headers that \p Analyzed were to read, and did not.
  Expected<std::vector<const Unit *>>
  selectUnread(ArrayRef<const Unit *> Analyzed, ArrayRef<Analysis> Results);

  /// All units of the build, as far as they can be read.
  std::vector<const Unit *> buildUnits();

  /// The build's commands that compile no CUDA.
  std::vector<const DatabaseEntry *> otherCommands();

  /// Their units, as far as they can be read.
  std::vector<const Unit *> hostUnits();

  const std::string &databasePath() const { return Build.Path; }

private:
  Expected<Database> findDatabase() const;
  Error openDatabase();
  Expected<Unit *> unitOf(const DatabaseEntry &Entry);
  /// A file that the build does not compile.
  struct Loose {
    std::string File;
    /// The named folder that it was found in; empty for a named file.
    std::string Folder;
    /// For a header, the units that may include it.
    std::vector<const Unit *> Includers;
  };

  Expected<bool> addFromBuild(llvm::function_ref<bool(StringRef)> Wanted);
  Error addPath(StringRef Typed);
  Error addFolder(const std::string &Folder);
  Error addSources();
  Error addHeaders();
  Expected<std::vector<const Unit *>> possibleIncluders();
  bool isPlainHeader(const Loose &Header);
  bool infersFlags(const Loose &File) const;
  Flags flagsOf(const Loose &File) const;
  Expected<std::vector<const Unit *>> unitsOf(ArrayRef<Loose> Files);
  Unit *intern(const Unit &New);

  const Options &Given;
  UnitFactory Factory;
  Surveyor &Surveys;
  Inference Guesses;
  Database Build;
  Strings RealFiles; ///< For each of the build's entries.
  std::map<const DatabaseEntry *, Unit *> EntryUnits;
  std::map<std::tuple<std::string, Strings, std::vector<Target>>, Unit> Units;
  std::set<const Unit *> Selected;
  std::vector<Loose> LooseSources, Headers;
  bool HasPlainHeader = false;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_H

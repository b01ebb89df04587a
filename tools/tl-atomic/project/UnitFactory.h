//===- UnitFactory.h - Completes a command into a unit ----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_UNITFACTORY_H
#define TL_ATOMIC_TOOL_PROJECT_UNITFACTORY_H

#include "project/Config.h"
#include "project/Flags.h"
#include "project/Toolkit.h"
#include "project/Unit.h"
#include "support/Sources.h"

namespace tl_atomic::command {

/// What the user's command line lays over every compile command.
struct Overrides {
  Strings CompilerFlags;
  Strings Architectures;
  std::string CudaPath;
  bool IsNvrtc = false;
  /// Whether the command is about to run, so that nothing needs assuming.
  bool IsExact = false;
};

class UnitFactory {
public:
  UnitFactory(Overrides Given, ConfigReader Configs, Sources &Texts)
      : Given(std::move(Given)), Configs(std::move(Configs)), Texts(Texts) {}

  /// The unit refers to options that this factory owns. \p Folder is where the
  /// build runs \p Command; it is empty for a file that no build has.
  Expected<Unit> create(StringRef File, Flags Command, StringRef Folder);
  Expected<Unit> createForHost(StringRef File, ArrayRef<std::string> Words,
                               StringRef Folder);

private:
  Error addUserFlags(Flags &Command, const Unit &Source, StringRef Folder);
  Error chooseTargets(Unit &Source, const Flags &Command, const Toolkit &Cuda);

  Overrides Given;
  ConfigReader Configs;
  Sources &Texts;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_UNITFACTORY_H

//===- Inference.h - Flags for files that no build describes ----*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_INFERENCE_H
#define TL_ATOMIC_TOOL_INFERENCE_H

#include "engine/Includes.h"
#include "project/Repository.h"
#include "project/Unit.h"
#include <set>

namespace tl_atomic::command {

/// Finds include folders by the includes that fail.
class Inference {
public:
  explicit Inference(IncludeGraph &Graph) : Graph(Graph) {}

  /// Works out what \p Plain, a unit of the checkout \p Root, lacks.
  void learn(const Unit &Plain, const std::string &Root);
  /// The flags to add to it, in nvcc's spelling. Units get the same ones where
  /// they can, so that they share the header cache.
  Strings flagsFor(const Unit &Plain);
  /// What has been assumed; empty if nothing.
  std::string describe() const;

private:
  struct Folder {
    std::string Flag;
    std::string Path;
    bool operator==(const Folder &Other) const {
      return Flag == Other.Flag && Path == Other.Path;
    }
  };
  struct Needs {
    std::vector<Folder> Folders;
    Strings Flags;
    Reach Files;
  };

  static void add(const Folder &New, HeaderSearch &Search);
  std::vector<Folder> foldersWith(const Directive &Include, StringRef From,
                                  Repository &Checkout);

  IncludeGraph &Graph;
  std::map<std::string, Repository> Checkouts;
  std::map<std::string, Needs> ByFile;
  std::vector<Folder> AllFolders;
  std::optional<Strings> PackageFolders;
  std::set<std::string> ScriptFlags;
  size_t TorchFiles = 0;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_INFERENCE_H

//===- TileLang.cpp - What TileLang's generated files need ----------------===//

#include "project/TileLang.h"
#include "project/Python.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace tl_atomic::command {

static bool usesTileLang(StringRef Source) {
  return Source.contains("#include <tl_templates/") ||
         Source.contains("#include \"tl_templates/");
}

static bool holdsTemplates(StringRef Folder) {
  return !Folder.empty() && isFolder(Folder + "/tl_templates");
}

std::string findTileLangTemplates() {
  if (const std::string Named = environment("TL_TEMPLATE_PATH");
      holdsTemplates(Named))
    return absolutePath(Named);
  const std::string Package = findPythonPackage("tilelang");
  if (Package.empty())
    return {};
  // In a source checkout, src/ lies beside the package and not in it.
  for (const StringRef Place : {"src", "../src"})
    if (holdsTemplates(joinPath(Package, Place)))
      return absolutePath(Place, Package);
  return {};
}

/// The standard differs by release, and only TileLang's Python code names it.
static std::string standardOf(StringRef Root) {
  for (const StringRef Package : {"", "tilelang"}) {
    const std::string Code =
        llvm::expectedToOptional(
            readFile(joinPath(joinPath(Root, Package), "contrib/nvcc.py")))
            .value_or("");
    const StringRef Rest = StringRef(Code).split("\"-std=").second;
    if (!Rest.empty())
      return Rest.split('"').first.str();
  }
  return {};
}

Error addTileLangFlags(Flags &Command, StringRef File, StringRef Source) {
  if (!usesTileLang(Source))
    return Error::success();
  std::string Templates;
  for (StringRef Flag : Command.Clang)
    if (Templates.empty() &&
        (Flag.consume_front("-I") || Flag.consume_front("-isystem")) &&
        holdsTemplates(Flag))
      Templates = Flag;
  if (Templates.empty() && !holdsTemplates(path::parent_path(File))) {
    Templates = findTileLangTemplates();
    if (Templates.empty())
      return failure("'" + File +
                     "' includes tl_templates/, but TileLang is not installed; "
                     "activate its Python environment, or pass its include "
                     "folders after '--'");
    std::string Cutlass = environment("TL_CUTLASS_PATH");
    if (Cutlass.empty())
      Cutlass = joinPath(Templates, "../3rdparty/cutlass/include");
    llvm::append_values(Command.Clang, "-I" + Templates,
                        "-I" + absolutePath(Cutlass));
  }
  if (Command.Standard.empty())
    Command.Standard = standardOf(path::parent_path(Templates));
  return Error::success();
}

Target assumedTarget(StringRef Source) {
  static constexpr std::pair<StringRef, Target> Signs[] = {
      {"tl::tcgen05", {100, 'a'}},  {"tl::tmem_", {100, 'a'}},
      {"tl::wgmma", {90, 'a'}},     {"tl::tma_", {90, 'a'}},
      {"tl::warpgroup", {90, 'a'}}, {"CUtensorMap", {90, 'a'}},
      {"AtomicAddx4", {90, 'a'}},   {"tl::fence_", {90, 'a'}},
      {"tl::mbarrier_", {90, 'a'}}, {"tl::cp_async", {80}},
      {"tl::mma_sync", {80}},       {"tl::gemm_", {80}}};
  if (usesTileLang(Source))
    for (const auto &[Sign, Needed] : Signs)
      if (Source.contains(Sign))
        return Needed;
  return DefaultTarget;
}

bool isInTileLangCache(StringRef File) {
  const std::string Named = environment("TILELANG_CACHE_DIR");
  const StringRef Folder = path::parent_path(File);
  return File.contains("/.tilelang/cache/") ||
         (!Named.empty() && isInside(File, realPath(Named))) ||
         (File.ends_with("_kernel.cu") &&
          (isFile(Folder + "/params.pkl") || isFile(Folder + "/params.json")));
}

} // namespace tl_atomic::command

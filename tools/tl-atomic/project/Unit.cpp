//===- Unit.cpp - A file, and how to parse it -----------------------------===//

#include "project/Unit.h"

namespace tl_atomic::command {

Strings passFlags(const Unit &Source, Pass Which) {
  if (Source.IsHostOnly)
    return Source.Flags;
  const Target Gpu = Which.value_or(Source.Targets.back());
  const auto Macro = [](Target Each) {
    return std::to_string(Each.Number * 10);
  };
  Strings List{Macro(Gpu)};
  if (Source.TargetsAreOneBuild) {
    List.clear();
    llvm::transform(Source.Targets, std::back_inserter(List), Macro);
    List.erase(llvm::unique(List), List.end());
  }

  Strings Flags{"-xcuda", Which ? "--cuda-device-only" : "--cuda-host-only",
                "--cuda-gpu-arch=" + forClang(Gpu).name(),
                "-D__CUDA_ARCH_LIST__=" + llvm::join(List, ",")};
  if (Which) {
    Flags.push_back("-DTL_ATOMIC_TARGET=" + Gpu.name());
    if (forClang(Gpu).Number != Gpu.Number)
      llvm::append_values(Flags, "-U__CUDA_ARCH__",
                          "-D__CUDA_ARCH__=" + Macro(Gpu));
    if (!Source.BuiltByClang && !Source.BuiltByNvrtc)
      Flags.emplace_back("-DCUDA_DOUBLE_MATH_FUNCTIONS");
    if (Source.TargetIsAssumed)
      Flags.emplace_back("-DTL_ATOMIC_TARGET_ASSUMED");
    if (Gpu.Suffix == 'a')
      llvm::append_values(Flags, "-D__CUDA_ARCH_SPECIFIC__=" + Macro(Gpu),
                          "-D__CUDA_ARCH_FEAT_SM" + std::to_string(Gpu.Number) +
                              "_ALL");
    if (Gpu.Suffix)
      Flags.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Macro(Gpu));
  }
  llvm::append_range(Flags, Source.Flags);
  return Flags;
}

} // namespace tl_atomic::command

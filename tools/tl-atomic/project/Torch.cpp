//===- Torch.cpp - How PyTorch builds an extension ------------------------===//

#include "project/Torch.h"
#include "project/Python.h"
#include "support/Files.h"
#include "llvm/ADT/StringSwitch.h"

namespace tl_atomic::command {

bool isTorchHeader(StringRef Name) {
  return llvm::is_contained({"torch", "ATen", "c10", "THC"},
                            Name.split('/').first);
}

Strings torchFolders() {
  const std::string Include = findPythonPackage("torch/include");
  if (Include.empty())
    return {};
  Strings Folders{Include, Include + "/torch/csrc/api/include"};
  if (const std::string &Python = pythonIncludeFolder(); !Python.empty())
    Folders.push_back(Python);
  llvm::append_range(Folders, nvidiaIncludeFolders());
  return Folders;
}

Strings torchFlags() {
  Strings All{
      "-D__CUDA_NO_HALF_OPERATORS__",       "-D__CUDA_NO_HALF_CONVERSIONS__",
      "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
      "--expt-relaxed-constexpr",           "-DTORCH_API_INCLUDE_EXTENSION_H",
      "-DTORCH_EXTENSION_NAME=extension"};
  // The standard differs by release, and only torch's Python code names it.
  static const std::string Code =
      llvm::expectedToOptional(
          readFile(findPythonPackage("torch/utils") + "/cpp_extension.py"))
          .value_or("");
  if (!Code.empty() && !StringRef(Code).contains("'-std=c++17'"))
    All.emplace_back("-std=c++20");
  return All;
}

std::string torchArchitectures() {
  const std::string List = environment("TORCH_CUDA_ARCH_LIST");
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(List, Words, "; ");
  for (StringRef &Word : Words)
    Word = llvm::StringSwitch<StringRef>(Word)
               .Case("Maxwell", "5.0 5.2")
               .Case("Maxwell+Tegra", "5.3")
               .Case("Pascal", "6.0 6.1")
               .Case("Volta", "7.0")
               .Case("Volta+Tegra", "7.2")
               .Case("Turing", "7.5")
               .Case("Ampere", "8.0 8.6")
               .Case("Ampere+Tegra", "8.7")
               .Case("Ada", "8.9")
               .Case("Hopper", "9.0")
               .Case("Blackwell", "10.0 10.3 12.0 12.1")
               .Case("Blackwell+Tegra", "11.0")
               .Default(Word);
  return llvm::join(Words, " ");
}

} // namespace tl_atomic::command

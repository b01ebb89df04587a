//===- Pass.cpp - Which target a compilation is for -----------------------===//

#include "frontend/Pass.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace tl_atomic {

// Defined by the command, which knows what the user asked for.
constexpr llvm::StringLiteral TargetMacro = "TL_ATOMIC_TARGET";
constexpr llvm::StringLiteral AssumedMacro = "TL_ATOMIC_TARGET_ASSUMED";
constexpr llvm::StringLiteral ClangDefault = "sm_52";

static bool isGiven(const Preprocessor &PP, StringRef Macro) {
  return llvm::any_of(
      PP.getPreprocessorOpts().Macros, [&](const auto &Definition) {
        return StringRef(Definition.first).split('=').first == Macro;
      });
}

void prepareTarget(Preprocessor &PP) {
  if (!PP.getLangOpts().CUDAIsDevice || isGiven(PP, TargetMacro))
    return;
  const std::string &CPU = PP.getTargetInfo().getTargetOpts().CPU;
  std::string Text = PP.getPredefines();
  const StringRef Default = "#define __CUDA_ARCH__ 520\n";
  if (const size_t At = Text.find(Default);
      CPU == ClangDefault && At != std::string::npos)
    Text.replace(At, Default.size(),
                 llvm::formatv("#define __CUDA_ARCH__ {0}0\n"
                               "#define {1} sm_{0}\n#define {2}\n",
                               AssumedArch, TargetMacro, AssumedMacro));
  Text += R"(
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif
#if !defined(__CUDACC_VER_MAJOR__) && defined(CUDA_VERSION)
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif
)";
  PP.setPredefines(std::move(Text));
}

Target currentTarget(Preprocessor &PP) {
  if (!PP.getLangOpts().CUDAIsDevice)
    return {};
  std::string Name = PP.getTargetInfo().getTargetOpts().CPU;
  const MacroInfo *Given = PP.getMacroInfo(PP.getIdentifierInfo(TargetMacro));
  if (Given && Given->getNumTokens() == 1 &&
      Given->getReplacementToken(0).is(tok::identifier))
    Name = Given->getReplacementToken(0).getIdentifierInfo()->getName();
  Target Result = parseTarget(Name).value_or(Target{AssumedArch});
  Result.IsAssumed = PP.isMacroDefined(AssumedMacro);
  return Result;
}

} // namespace tl_atomic

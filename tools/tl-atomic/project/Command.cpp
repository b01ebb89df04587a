//===- Command.cpp - Finds the compilation in a command -------------------===//

#include "project/Command.h"
#include "project/Shell.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace tl_atomic::command {

Error addNvccFlags(Flags &Result, ArrayRef<std::string> Words,
                   StringRef Folder) {
  Strings All = splitCommand(environment("NVCC_PREPEND_FLAGS"));
  llvm::append_range(All, Words);
  llvm::append_range(All, splitCommand(environment("NVCC_APPEND_FLAGS")));
  return addFlags(Result, All, Folder, Spelling::Nvcc);
}

static bool isNvcc(StringRef Word) {
  const StringRef Name = path::filename(Word);
  return llvm::is_contained({"nvcc", "nvcc_wrapper", "tl-atomic-nvcc"}, Name) ||
         Name.starts_with("nvcc-");
}

static Expected<std::optional<Flags>> readSimple(const SimpleCommand &Command,
                                                 StringRef File) {
  const ArrayRef<std::string> Words = Command.Words;
  // Launchers and their arguments stand before the compiler.
  const auto *Compiler = llvm::find_if(Words, [](StringRef Word) {
    return !Word.starts_with("-") && !Word.contains('=') &&
           (isNvcc(Word) || path::filename(Word).contains("clang"));
  });
  if (Compiler != Words.begin() && Compiler != Words.end() &&
      llvm::is_contained({"-ccbin", "--compiler-bindir"}, Compiler[-1]))
    Compiler = Words.end();
  // An unknown program that compiles CUDA is a script around nvcc.
  const bool IsKnown = Compiler != Words.end();
  if (!IsKnown)
    Compiler = Words.begin();

  Flags Result;
  const StringRef Name = path::filename(*Compiler);
  Result.BuiltByClang = Name.contains("clang");
  if (isNvcc(Name))
    Result.Nvcc = StringRef(*Compiler).contains('/')
                      ? absolutePath(*Compiler, Command.Folder)
                      : findProgram(*Compiler);
  const ArrayRef<std::string> Rest(Compiler + 1, Words.end());
  Error Problem = Result.BuiltByClang
                      ? addFlags(Result, Rest, Command.Folder, Spelling::Clang)
                      : addNvccFlags(Result, Rest, Command.Folder);
  // Kokkos's wrapper hands every C++ source to nvcc as CUDA.
  const StringRef Extension = path::extension(File);
  const bool IsWrapped =
      Name == "nvcc_wrapper" && !llvm::is_contained(Rest, "--host-only") &&
      llvm::is_contained({".cpp", ".cxx", ".cc", ".C", ".c++"}, Extension);
  const bool IsCuda =
      IsWrapped || (Result.Language.empty()
                        ? Extension.equals_insensitive(".cu")
                        : Result.Language == "cu" || Result.Language == "cuda");
  // The flags that could not be read may be those that make it CUDA.
  if (Problem && (IsCuda || (isNvcc(Name) && Result.Language.empty() &&
                             Extension.starts_with(".c"))))
    return Problem;
  llvm::consumeError(std::move(Problem));
  if (!IsCuda || Result.OnlyPreprocesses || !(IsKnown || Result.Compiles))
    return std::nullopt;
  return Result;
}

Expected<std::optional<Flags>> readCommand(ArrayRef<std::string> Command,
                                           StringRef File, StringRef Folder) {
  for (const SimpleCommand &Each : simpleCommands(Command, Folder.str()))
    if (auto Read = readSimple(Each, File); !Read || *Read)
      return Read;
  return std::nullopt;
}

} // namespace tl_atomic::command

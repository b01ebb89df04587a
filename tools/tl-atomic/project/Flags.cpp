//===- Flags.cpp - Reads nvcc and Clang command lines ---------------------===//

// Only what changes the meaning of source code is kept. All else is dropped,
// so that a flag that Clang does not know, or -Werror, cannot fail the run.

#include "project/Flags.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/Path.h"
#include <cstdint>

namespace path = llvm::sys::path;

namespace tl_atomic::command {

Strings splitCommand(StringRef Command) {
  // LLVM's tokenizer takes a backslash as an escape even in single quotes.
  Strings Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Command.size(); ++I) {
    char C = Command[I];
    const StringRef Next = Command.substr(I + 1, 1);
    if (C == '\\' && Next == "\n" && Quote != '\'') {
      ++I;
      continue;
    }
    if (!Quote && llvm::isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? '\0' : C;
      continue;
    }
    if (C == '\\' && !Next.empty() &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Next))))
      C = Command[++I];
    Words.back() += C;
  }
  return Words;
}

/// nvcc splits an option's value at commas that are neither quoted nor escaped.
static Strings splitAtCommas(StringRef List) {
  Strings Items(1);
  bool Quoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    Quoted ^= List.front() == '"';
    if (List.front() == ',' && !Quoted) {
      Items.emplace_back();
      continue;
    }
    if (List.starts_with("\\,"))
      List = List.drop_front();
    Items.back() += List.front();
  }
  llvm::erase(Items, "");
  return Items;
}

namespace {

enum class Use : std::uint8_t {
  Ignore,
  Macro,
  Folder,
  Include,
  Architecture,
  GenerateCode,
  Standard,
  Language,
  HostCompiler,
  HostOptions,
  OptionsFile,
  CudaPath,
  Keep,
  DefineIf,
};

/// An option with a value, which follows it directly, after '=' or as the next
/// word.
struct Option {
  StringRef Name;
  StringRef OtherName;
  Use Purpose;
  StringRef Clang = {};
  StringRef Condition = {};
};

class Reader {
public:
  Reader(Flags &Result, StringRef Folder) : Result(Result), Folder(Folder) {}
  Error read(ArrayRef<std::string> Words, bool IsNvcc);

private:
  Error readOptionsFile(StringRef Name, bool IsNvcc);
  Error apply(const Option &Which, StringRef Value, bool IsNvcc);
  Error applyToItem(const Option &Which, StringRef Value);
  void readSwitch(StringRef Word);

  Flags &Result;
  StringRef Folder;
  unsigned Depth = 0;
  unsigned FilesRead = 0;
};

} // namespace

static constexpr Option Options[] = {
    {"-D", "--define-macro", Use::Macro, "-D"},
    {"-U", "--undefine-macro", Use::Macro, "-U"},
    {"-I", "--include-path", Use::Folder, "-I"},
    {"-isystem", "--system-include", Use::Folder, "-isystem"},
    {"-iquote", "", Use::Folder, "-iquote"},
    {"-idirafter", "", Use::Folder, "-idirafter"},
    {"-isysroot", "", Use::Folder, "-isysroot"},
    {"--sysroot", "", Use::Folder, "--sysroot="},
    {"--gcc-toolchain", "", Use::Folder, "--gcc-toolchain="},
    {"--gcc-install-dir", "", Use::Folder, "--gcc-install-dir="},
    {"-include-pch", "", Use::Ignore},
    {"-include", "--pre-include", Use::Include, "-include"},
    {"-imacros", "", Use::Include, "-imacros"},
    {"-arch", "--gpu-architecture", Use::Architecture},
    {"--cuda-gpu-arch", "--offload-arch", Use::Architecture},
    {"-gencode", "--generate-code", Use::GenerateCode},
    {"-std", "--std", Use::Standard},
    {"-x", "--x", Use::Language},
    {"-ccbin", "--compiler-bindir", Use::HostCompiler},
    {"-Xcompiler", "--compiler-options", Use::HostOptions},
    {"-optf", "--options-file", Use::OptionsFile},
    {"--cuda-path", "", Use::CudaPath},
    {"-stdlib", "--stdlib", Use::Keep, "-stdlib="},
    {"-target", "--target", Use::Keep, "--target="},
    {"-ftemplate-depth", "--ftemplate-depth", Use::Keep, "-ftemplate-depth="},
    {"-fconstexpr-depth", "", Use::Keep, "-fconstexpr-depth="},
    {"-rdc", "--relocatable-device-code", Use::DefineIf, "-fgpu-rdc", "true"},
    {"-default-stream", "--default-stream", Use::DefineIf,
     "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "per-thread"},
    // The values of these can look like flags.
    {"-Xptxas", "--ptxas-options", Use::Ignore},
    {"-Xlinker", "--linker-options", Use::Ignore},
    {"-Xnvlink", "--nvlink-options", Use::Ignore},
    {"-Xarchive", "--archive-options", Use::Ignore},
    {"-run-args", "--run-args", Use::Ignore},
    {"-Xcudafe", "-Xcicc", Use::Ignore},
    {"-Xfatbin", "-Xcuda-fatbinary", Use::Ignore},
    {"-Xcuda-ptxas", "-mllvm", Use::Ignore},
};

/// The option that \p Word starts with, and the rest of the word.
static std::pair<const Option *, StringRef> findOption(StringRef Word) {
  for (const Option &Each : Options) {
    for (const StringRef Name : {Each.Name, Each.OtherName}) {
      StringRef Rest = Word;
      if (Name.empty() || !Rest.consume_front(Name))
        continue;
      const bool Joins = Name.size() == 2 || Name.starts_with("-i");
      if (Rest.empty() || Rest.starts_with("=") || Joins)
        return {&Each, Rest};
    }
  }
  return {};
}

void Reader::readSwitch(StringRef Word) {
  static constexpr std::pair<StringRef, StringRef> NvccSwitches[] = {
      {"expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
      {"expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
      {"extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
      {"G", "-D__CUDACC_DEBUG__"},
      {"device-debug", "-D__CUDACC_DEBUG__"},
      {"dc", "-fgpu-rdc"},
      {"device-c", "-fgpu-rdc"},
      {"fcuda-rdc", "-fgpu-rdc"},
      {"fgpu-rdc", "-fgpu-rdc"},
      {"pthread", "-pthread"},
      {"nostdinc", "-nostdinc"},
      {"nostdinc++", "-nostdinc++"},
  };
  static constexpr StringRef Features[] = {
      "exceptions",     "rtti",           "signed-char",
      "unsigned-char",  "char8_t",        "short-wchar",
      "short-enums",    "ms-extensions",  "sized-deallocation",
      "operator-names", "access-control", "gpu-defer-diag"};
  if (!Word.starts_with("-"))
    return;
  Result.IsDeviceOnly |=
      llvm::is_contained({"cubin", "ptx", "fatbin", "optix-ir", "ltoir",
                          "cuda-device-only", "offload-device-only"},
                         Word.ltrim('-'));
  for (const auto &[Name, Clang] : NvccSwitches)
    if (Word.ltrim('-') == Name)
      Result.Clang.push_back(Clang.str());
  StringRef Feature = Word;
  if ((Feature.consume_front("-fno-") || Feature.consume_front("-f")) &&
      llvm::is_contained(Features, Feature))
    Result.Clang.push_back(Word.str());
}

Error Reader::readOptionsFile(StringRef Name, bool IsNvcc) {
  constexpr unsigned MaxFiles = 1000;
  const std::string Path = absolutePath(Name, Folder);
  if (Depth == MaxResponseFileDepth || ++FilesRead > MaxFiles)
    return failure("response file '" + Path + "' is past the limit of " +
                   Twine(MaxResponseFileDepth) + " levels of nesting or " +
                   Twine(MaxFiles) + " files a command");
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  ++Depth;
  Error Problem = read(splitCommand(withoutBom(*Text)), IsNvcc);
  --Depth;
  return Problem;
}

Error Reader::applyToItem(const Option &Which, StringRef Value) {
  if (Which.Purpose == Use::OptionsFile)
    return readOptionsFile(Value, /*IsNvcc=*/true);
  std::string Text = Value.str();
  // A forced include that is not in the folder is looked up like any other.
  if (Which.Purpose == Use::Folder ||
      (Which.Purpose == Use::Include && isFile(absolutePath(Value, Folder))))
    Text = absolutePath(Value, Folder);
  if (Which.Purpose == Use::Include)
    llvm::append_values(Result.Clang, Which.Clang.str(), Text);
  else
    Result.Clang.push_back(Which.Clang.str() + Text);
  return Error::success();
}

Error Reader::apply(const Option &Which, StringRef Value, bool IsNvcc) {
  switch (Which.Purpose) {
  case Use::Macro:
  case Use::Folder:
  case Use::Include:
  case Use::Keep:
  case Use::OptionsFile:
    for (const std::string &Item :
         IsNvcc ? splitAtCommas(Value) : Strings{Value.str()})
      if (Error Problem = applyToItem(Which, Item))
        return Problem;
    break;
  case Use::HostOptions: {
    // nvcc hands these to a shell, which splits and unquotes them once more.
    const std::string Line = llvm::join(splitAtCommas(Value), " ");
    return read(splitCommand(Line), /*IsNvcc=*/false);
  }
  case Use::GenerateCode: {
    // The virtual architecture alone decides what the source code may use.
    const StringRef Virtual = Value.split("arch=").second.split(',').first;
    if (Virtual.empty())
      return failure("no architecture in '-gencode " + Value + "'");
    Result.Architectures.push_back(Virtual.str());
    break;
  }
  case Use::Architecture:
    Result.Architectures.push_back(Value.str());
    break;
  case Use::Standard:
    Result.Standard = Value;
    break;
  case Use::Language:
    Result.Language = Value;
    break;
  case Use::HostCompiler:
    Result.HostCompiler =
        Value.contains('/') ? absolutePath(Value, Folder) : Value.str();
    break;
  case Use::CudaPath:
    Result.CudaPath = absolutePath(Value, Folder);
    break;
  case Use::DefineIf:
    if (Value == Which.Condition)
      Result.Clang.push_back(Which.Clang.str());
    break;
  case Use::Ignore:
    break;
  }
  return Error::success();
}

Error Reader::read(ArrayRef<std::string> Words, bool IsNvcc) {
  while (!Words.empty()) {
    const StringRef Word = Words.consume_front();
    if (Word.starts_with("@")) {
      if (Error Problem = readOptionsFile(Word.drop_front(), IsNvcc))
        return Problem;
      continue;
    }
    auto [Which, Value] = findOption(Word);
    if (!Which) {
      readSwitch(Word);
      continue;
    }
    if (Value.empty()) {
      // CMake forces a precompiled header with -Xclang -include -Xclang FILE.
      if (!Words.empty() && Words.front() == "-Xclang")
        Words = Words.drop_front();
      if (Words.empty())
        return failure("the compiler flag '" + Word + "' needs a value");
      Value = Words.consume_front();
    } else {
      Value.consume_front("=");
    }
    if (Value.empty())
      continue;
    if (Error Problem = apply(*Which, Value, IsNvcc))
      return Problem;
  }
  return Error::success();
}

Error addFlags(Flags &Result, ArrayRef<std::string> Words, StringRef Folder) {
  return Reader(Result, Folder).read(Words, /*IsNvcc=*/false);
}

static bool isNvcc(StringRef Word) {
  const StringRef Name = path::filename(Word);
  return Name == "nvcc" || Name == "nvcc_wrapper" || Name.starts_with("nvcc-");
}

Expected<std::optional<Flags>> readCommand(ArrayRef<std::string> Command,
                                           StringRef File, StringRef Folder) {
  // Launchers and their arguments stand before the compiler.
  const auto *Compiler = llvm::find_if(Command, [](StringRef Word) {
    return !Word.starts_with("-") && !Word.contains('=') &&
           (isNvcc(Word) || path::filename(Word).contains("clang"));
  });
  const bool IsCuFile = path::extension(File) == ".cu";
  // An unknown program that compiles a .cu file is a script around nvcc.
  if (Compiler == Command.end()) {
    if (!IsCuFile || llvm::none_of(Command, [](StringRef Word) {
          return llvm::is_contained(
              {"-c", "--compile", "-dc", "-ptx", "-cubin", "-fatbin"}, Word);
        }))
      return std::nullopt;
    Compiler = Command.begin();
  }

  Flags Result;
  Result.BuiltByClang = path::filename(*Compiler).contains("clang");
  Strings Words(Compiler + 1, Command.end());
  if (llvm::is_contained(Words, "-cc1") || llvm::is_contained(Words, "-E"))
    return std::nullopt;
  if (isNvcc(*Compiler)) {
    Result.Nvcc = StringRef(*Compiler).contains('/')
                      ? absolutePath(*Compiler, Folder)
                      : findProgram(*Compiler);
    const Strings Before = splitCommand(environment("NVCC_PREPEND_FLAGS"));
    Words.insert(Words.begin(), Before.begin(), Before.end());
    llvm::append_range(Words, splitCommand(environment("NVCC_APPEND_FLAGS")));
  }
  Error Problem = Reader(Result, Folder).read(Words, !Result.BuiltByClang);
  if (Result.Language.empty()
          ? !IsCuFile
          : Result.Language != "cu" && Result.Language != "cuda") {
    llvm::consumeError(std::move(Problem));
    return std::nullopt;
  }
  if (Problem)
    return Problem;
  return Result;
}

} // namespace tl_atomic::command

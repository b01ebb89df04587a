//===- Flags.cpp - Reads nvcc and Clang command lines ---------------------===//

// Only what changes the meaning of source code is kept. All else is dropped,
// so that a flag that Clang does not know, or -Werror, cannot fail the run.

#include "project/Flags.h"
#include "project/Shell.h"
#include "support/Files.h"
#include <cstdint>

namespace tl_atomic::command {

/// nvcc splits an option's value at commas that are neither quoted nor escaped.
static Strings splitAtCommas(StringRef List) {
  Strings Items(1);
  bool Quoted = false;
  // nvcc fails on -DF(a,b), so that is meant for Clang.
  int Parentheses = 0;
  for (; !List.empty(); List = List.drop_front()) {
    Quoted ^= List.front() == '"';
    if (!Quoted)
      Parentheses += (List.front() == '(') - (List.front() == ')');
    if (List.front() == ',' && !Quoted && Parentheses <= 0) {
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
  Unheeded,
  Architecture,
  AddArchitecture,
  Code,
  Optimize,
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
  Error readOne(ArrayRef<std::string> &Words, bool IsNvcc);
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
    {"--cuda-gpu-arch", "--offload-arch", Use::AddArchitecture},
    {"-code", "--gpu-code", Use::Code},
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
    {"-Xarch_host", "", Use::Unheeded},
    {"-ivfsoverlay", "", Use::Unheeded},
    {"-iwithprefixbefore", "", Use::Unheeded},
    {"-iwithprefix", "", Use::Unheeded},
    {"-specs", "--specs", Use::Unheeded},
    {"-O", "--optimize", Use::Optimize},
    // The values of these can look like flags.
    {"-Xptxas", "--ptxas-options", Use::Ignore},
    {"-Xlinker", "--linker-options", Use::Ignore},
    {"-Xnvlink", "--nvlink-options", Use::Ignore},
    {"-Xarchive", "--archive-options", Use::Ignore},
    {"-run-args", "--run-args", Use::Ignore},
    {"-Xcudafe", "-Xcicc", Use::Ignore},
    {"-Xfatbin", "-Xcuda-fatbinary", Use::Ignore},
    {"-Xcuda-ptxas", "-mllvm", Use::Ignore},
    {"-o", "--output-file", Use::Ignore},
    {"-MF", "--dependency-output", Use::Ignore},
    {"-MT", "--dependency-target-name", Use::Ignore},
};

/// The option that \p Word starts with, and the rest of the word.
static std::pair<const Option *, StringRef> findOption(StringRef Word) {
  for (const Option &Each : Options) {
    for (const StringRef Name : {Each.Name, Each.OtherName}) {
      StringRef Rest = Word;
      if (Name.empty() || !Rest.consume_front(Name))
        continue;
      const bool Joins =
          (Name.size() == 2 && Name != "-o") || Name.starts_with("-i");
      if (Rest.empty() || Rest.starts_with("=") || Joins)
        return {&Each, Rest};
    }
  }
  return {};
}

/// Whether a host compiler may predefine macros for \p Word.
static bool predefines(StringRef Word) {
  static constexpr StringRef Features[] = {
      "openmp",     "fast-math", "finite-math-only",
      "math-errno", "PIC",       "pic",
      "PIE",        "pie",       "inline"};
  if (Word.consume_front("-m"))
    return !llvm::is_contained({"64", "32", "axrregcount"},
                               Word.split('=').first);
  return (Word.consume_front("-fno-") || Word.consume_front("-f")) &&
         llvm::is_contained(Features, Word);
}

void Reader::readSwitch(StringRef Word) {
  static constexpr std::pair<StringRef, StringRef> NvccMacros[] = {
      {"expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
      {"expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
      {"extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
      {"G", "-D__CUDACC_DEBUG__"},
      {"device-debug", "-D__CUDACC_DEBUG__"},
      {"default-device", "-DTL_ATOMIC_NVRTC_DEFAULT_DEVICE"},
      {"device-as-default-execution-space", "-DTL_ATOMIC_NVRTC_DEFAULT_DEVICE"},
      {"device-int128", "-D__CUDACC_RTC_INT128__"},
      {"ewp", "-D__CUDACC_EWP__"},
      {"extensible-whole-program", "-D__CUDACC_EWP__"}};
  static constexpr StringRef Features[] = {
      "exceptions",     "rtti",           "signed-char",
      "unsigned-char",  "char8_t",        "short-wchar",
      "short-enums",    "ms-extensions",  "sized-deallocation",
      "operator-names", "access-control", "gpu-defer-diag"};
  if (Word.starts_with("$") || Word.starts_with("`") ||
      Word.starts_with("-fpack-struct") ||
      llvm::is_contained({"-m32", "-undef", "-I-"}, Word))
    Result.Unheeded.push_back(Word.str());
  if (!Word.starts_with("-"))
    return Result.Inputs.push_back(absolutePath(Word, Folder));
  const auto Is = [Name = Word.ltrim('-')](ArrayRef<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  const bool IsOneImage = Is({"cubin", "ptx", "optix-ir", "ltoir"});
  Result.IsArchitectureExact |= IsOneImage;
  Result.IsDeviceOnly |=
      IsOneImage || Is({"fatbin", "cuda-device-only", "offload-device-only"});
  Result.OnlyPreprocesses |= Is({"E", "preprocess", "cc1"});
  Result.OnlyInforms |=
      Is({"M", "generate-dependencies", "MM", "generate-nonsystem-dependencies",
          "dryrun", "V", "version", "h", "help"});
  Result.Compiles |= Result.IsDeviceOnly ||
                     Is({"c", "compile", "dc", "device-c", "dw", "device-w"});
  for (const auto &[Name, Macro] : NvccMacros) {
    if (!Is(Name))
      continue;
    Result.Clang.push_back(Macro.str());
    Result.NvccSwitches.push_back(Word.str());
  }
  if (Is({"dc", "device-c", "fcuda-rdc", "fgpu-rdc"}))
    Result.Clang.emplace_back("-fgpu-rdc");
  if (predefines(Word))
    Result.Host.push_back(Word.str());
  StringRef Feature = Word;
  if (Is({"pthread", "nostdinc", "nostdinc++"}) ||
      ((Feature.consume_front("-fno-") || Feature.consume_front("-f")) &&
       llvm::is_contained(Features, Feature)))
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
    Result.Architecture = Value;
    break;
  case Use::AddArchitecture:
    Result.Architectures.push_back(Value.str());
    break;
  case Use::Optimize:
    Result.Host.push_back("-O" + Value.str());
    break;
  case Use::Code:
    Result.IsArchitectureExact = true;
    break;
  case Use::Unheeded:
    Result.Unheeded.push_back((Which.Name + " " + Value).str());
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

/// Takes one flag, with its value, from \p Words.
Error Reader::readOne(ArrayRef<std::string> &Words, bool IsNvcc) {
  StringRef Word = Words.consume_front();
  if (Word.consume_front("@"))
    return readOptionsFile(Word, IsNvcc);
  if (Word.consume_front("-Wp,"))
    return read(splitAtCommas(Word), /*IsNvcc=*/false);
  auto [Which, Value] = findOption(Word);
  if (!Which) {
    readSwitch(Word);
    return Error::success();
  }
  if (!Value.empty()) {
    Value.consume_front("=");
  } else if (Word == "-O" && (Words.empty() || Words.front().size() != 1)) {
    Value = "1";
  } else {
    // CMake forces a precompiled header with -Xclang -include -Xclang FILE.
    if (!Words.empty() &&
        llvm::is_contained({"-Xclang", "-Xpreprocessor"}, Words.front()))
      Words = Words.drop_front();
    if (Words.empty())
      return failure("the compiler flag '" + Word + "' needs a value");
    Value = Words.consume_front();
  }
  return Value.empty() ? Error::success() : apply(*Which, Value, IsNvcc);
}

Error Reader::read(ArrayRef<std::string> Words, bool IsNvcc) {
  std::optional<std::string> First;
  while (!Words.empty())
    if (Error Problem = readOne(Words, IsNvcc))
      First = First.value_or(toString(std::move(Problem)));
  return First ? failure(*First) : Error::success();
}

Error addFlags(Flags &Result, ArrayRef<std::string> Words, StringRef Folder,
               Spelling Style) {
  return Reader(Result, Folder).read(Words, Style == Spelling::Nvcc);
}

} // namespace tl_atomic::command

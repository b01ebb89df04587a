//===- CompilerMacros.cpp - Which compiler a file takes itself to meet ----===//

#include "frontend/Hooks.h"
#include "model/Identity.h"

using namespace clang;

namespace tl_atomic {

static MacroInfo *nvccValue(Preprocessor &PP, StringRef Name) {
  return PP.getMacroInfo(PP.getIdentifierInfo((NvccMacroPrefix + Name).str()));
}

bool readsAsNvcc(Preprocessor &PP) {
  // NVRTC, which has the same front end, defines this one too.
  return nvccValue(PP, "__NVCC_DIAG_PRAGMA_SUPPORT__");
}

/// Such a library has no other branch for CUDA. PyTorch's few such headers use
/// nvcc's built-ins there, and do well without.
bool CompilerMacros::knowsOnlyNvcc(FileID File) {
  const auto [Entry, IsNew] = OnlyNvcc.try_emplace(File);
  const SourceManager &SM = PP.getSourceManager();
  if (const OptionalFileEntryRef Header = SM.getFileEntryRefForID(File);
      IsNew && Header && !Header->getName().contains("-packages/")) {
    const StringRef Text = SM.getBufferData(File);
    Entry->second = Text.contains("__NVCC__") && !Text.contains("__clang__");
  }
  return Entry->second;
}

void CompilerMacros::enter(SourceLocation Loc, bool IsUserCode) {
  show(IsUserCode || knowsOnlyNvcc(PP.getSourceManager().getFileID(Loc)));
}

void CompilerMacros::show(bool Nvcc) {
  if (Nvcc == ShowsNvcc)
    return;
  if (Hidden.empty()) {
    if (!readsAsNvcc(PP))
      return;
    for (const StringRef Name : IdentityMacros)
      Hidden.emplace_back(PP.getIdentifierInfo(Name), nvccValue(PP, Name));
  }
  ShowsNvcc = Nvcc;
  const SourceManager &SM = PP.getSourceManager();
  const SourceLocation Loc = SM.getLocForStartOfFile(SM.getMainFileID());
  for (auto &[Name, Other] : Hidden) {
    MacroInfo *Shown = PP.getMacroInfo(Name);
    if (Other)
      PP.appendDefMacroDirective(Name, Other, Loc);
    else if (Shown)
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
    Other = Shown;
  }
}

} // namespace tl_atomic

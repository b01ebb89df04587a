//===- Include.cpp - Adds the runtime's header to a file ------------------===//
//
// clang-tidy's IncludeInserter sorts the header among the includes that the
// preprocessor saw. That can put it inside an #if for one target, or before a
// macro that configures CUDA's headers, and it is blind to a precompiled
// preamble. This reads the file's text, so every pass makes the same edit.
//
//===----------------------------------------------------------------------===//

#include "fixes/Include.h"

using namespace clang;

namespace tl_atomic {

constexpr llvm::StringLiteral RuntimeHeader = "tl_atomic/atomic.cuh";

/// Whether \p Directives[Index] keeps what follows from compilers that do not
/// know CUDA, or is the file's include guard.
static bool opensRegion(ArrayRef<DirectiveLine> Directives, size_t Index) {
  const DirectiveLine &D = Directives[Index];
  if (!D.opens() || D.BraceDepth > 0)
    return false;
  if (D.Name == "ifndef" || D.Argument.starts_with("!"))
    return Index + 1 < Directives.size() && D.LeadsFile &&
           Directives[Index + 1].Name == "define" &&
           Directives.back().Name == "endif";
  return D.Argument.contains("__CUDACC__") || D.Argument.contains("__CUDA__") ||
         D.Argument.contains("__NVCC__");
}

std::optional<FixItHint> includeRuntime(SourceLocation Use,
                                        const DirectiveList &List,
                                        const SourceManager &SM) {
  const auto [File, UseOffset] = SM.getDecomposedLoc(Use);

  const ArrayRef<DirectiveLine> All = List.Directives;
  const SmallVector<size_t> Around = enclosingBranches(All, UseOffset);

  for (const DirectiveLine &D : All)
    if (D.Begin < UseOffset && D.Name == "include" &&
        D.Argument.contains(RuntimeHeader) &&
        llvm::all_of(
            enclosingBranches(All, D.Begin),
            [&](size_t Branch) { return llvm::is_contained(Around, Branch); }))
      return std::nullopt;

  // Go after the last include, or failing that the last directive, in the run
  // of directives that starts the region.
  size_t Next = 0;
  unsigned Offset = List.FirstToken;
  for (const size_t Index : Around) {
    if (opensRegion(All, Index)) {
      Next = Index + 1;
      Offset = All[Index].End;
    }
  }
  unsigned Depth = 0;
  bool HasInclude = false, IsIncludePending = false;
  for (const DirectiveLine &D : All.drop_front(Next)) {
    if (D.FollowsCode || D.End > UseOffset || (D.closes() && Depth == 0) ||
        (D.alternates() && Depth == 0))
      break;
    Depth += D.opens() - D.closes();
    IsIncludePending |= D.Name == "include";
    if (Depth == 0 && (IsIncludePending || !HasInclude)) {
      Offset = D.End;
      HasInclude |= std::exchange(IsIncludePending, false);
    }
  }

  const StringRef Text = SM.getBufferData(File);
  return FixItHint::CreateInsertion(
      SM.getComposedLoc(File, Offset),
      ("#include <" + RuntimeHeader + ">" + Text.detectEOL()).str());
}

} // namespace tl_atomic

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

static bool testsCompiler(const DirectiveLine &D) {
  return (D.opens() || D.alternates()) &&
         (D.Argument.contains("__CUDACC__") ||
          D.Argument.contains("__CUDA__") || D.Argument.contains("__NVCC__"));
}

static bool testsTarget(const DirectiveLine &D) {
  return (D.opens() || D.alternates()) && D.Argument.contains("__CUDA_ARCH__");
}

/// Whether the branch at \p Index is taken only if a macro that \p Tests knows
/// is defined.
static bool needs(ArrayRef<DirectiveLine> All, size_t Index,
                  llvm::function_ref<bool(const DirectiveLine &)> Tests) {
  const auto IsNegated = [](const DirectiveLine &D) {
    return D.Name.ends_with("ndef") || D.Argument.starts_with("!");
  };
  const DirectiveLine &D = All[Index];
  if (Tests(D))
    return !IsNegated(D) &&
           (!D.Argument.contains('<') || D.Argument.contains("defined"));
  if (!D.alternates())
    return false;
  const SmallVector<size_t> Before = enclosingBranches(All, D.Begin);
  return !Before.empty() && Tests(All[Before.back()]) &&
         IsNegated(All[Before.back()]) &&
         !All[Before.back()].Argument.contains("&&");
}

/// Whether \p All[Index] keeps what follows from compilers that do not know
/// CUDA, or is the file's include guard.
static bool opensRegion(ArrayRef<DirectiveLine> All, size_t Index) {
  const DirectiveLine &D = All[Index];
  if (D.BraceDepth > 0)
    return false;
  return needs(All, Index, testsCompiler) ||
         ((D.Name == "ifndef" || D.Argument.starts_with("!")) && D.LeadsFile &&
          Index + 1 < All.size() && All[Index + 1].Name == "define" &&
          All.back().Name == "endif" && !testsCompiler(D));
}

bool hostMayRead(SourceLocation Use, const DirectiveList &List,
                 const SourceManager &SM) {
  const ArrayRef<DirectiveLine> All = List.Directives;
  const unsigned Offset = SM.getFileOffset(Use);
  return !SM.isWrittenInMainFile(Use) && llvm::any_of(All, testsCompiler) &&
         llvm::none_of(All,
                       [&](const DirectiveLine &D) {
                         return D.Begin <= Offset && Offset < D.End;
                       }) &&
         llvm::none_of(enclosingBranches(All, Offset), [&](size_t Index) {
           return needs(All, Index, testsCompiler) ||
                  needs(All, Index, testsTarget);
         });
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
            [&](size_t Branch) {
              return llvm::is_contained(Around, Branch) ||
                     needs(All, Branch, testsCompiler);
            }))
      return std::nullopt;

  // Go after the last include, or failing that the last directive, in the run
  // of directives that starts the region.
  size_t Next = 0;
  unsigned Offset = List.FirstToken;
  bool IsCudaOnly = false;
  for (const size_t Index : Around) {
    if (opensRegion(All, Index)) {
      IsCudaOnly |= needs(All, Index, testsCompiler);
      Next = Index + 1;
      Offset = All[Index].End;
    }
  }
  unsigned Depth = 0;
  bool HasInclude = false, IsIncludePending = false, FollowsPragma = false;
  for (const DirectiveLine &D : All.drop_front(Next)) {
    if (D.FollowsCode || D.End > UseOffset || (D.closes() && Depth == 0) ||
        (D.alternates() && Depth == 0))
      break;
    Depth += D.opens() - D.closes();
    IsIncludePending |= D.Name == "include";
    // A pragma may be about the next declaration, or open a region.
    if (D.Name == "include" || (D.Name == "pragma" && D.Argument != "once"))
      FollowsPragma = D.Name == "pragma";
    if (Depth == 0 && !FollowsPragma && (IsIncludePending || !HasInclude)) {
      Offset = D.End;
      HasInclude |= std::exchange(IsIncludePending, false);
    }
  }

  const std::string EOL = SM.getBufferData(File).detectEOL().str();
  std::string Text = "#include <" + RuntimeHeader.str() + ">" + EOL;
  // A host compiler's command need not have the runtime's folder.
  const StringRef Name = SM.getFilename(Use);
  if (!IsCudaOnly && !Name.ends_with_insensitive(".cu") &&
      (!Name.ends_with_insensitive(".cuh") || llvm::any_of(All, testsCompiler)))
    Text = "#ifdef __CUDACC__" + EOL + Text + "#endif" + EOL;
  return FixItHint::CreateInsertion(SM.getComposedLoc(File, Offset), Text);
}

} // namespace tl_atomic

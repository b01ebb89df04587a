//===- UserDecls.cpp - The user's declarations, parsed or loaded ----------===//

#include "frontend/UserDecls.h"
#include "frontend/Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace tl_atomic {

// A typedef of this name has an annotation that starts where each file does.
constexpr llvm::StringLiteral MarkerName = "__tl_atomic_user_files";

void markUserFiles(const UnitContext &Unit, ASTContext &Context) {
  TypedefDecl *Marker = Context.buildImplicitTypedef(Context.IntTy, MarkerName);
  for (const SourceLocation Start : Unit.UserFiles)
    if (!Context.getSourceManager().isWrittenInMainFile(Start))
      Marker->addAttr(
          AnnotateAttr::CreateImplicit(Context, "", nullptr, 0, Start));
  if (Marker->hasAttrs())
    Context.getTranslationUnitDecl()->addDecl(Marker);
}

std::vector<FileID> precompiledUserFiles(ASTContext &Context) {
  std::vector<FileID> Files;
  for (const NamedDecl *Marker : Context.getTranslationUnitDecl()->lookup(
           &Context.Idents.get(MarkerName)))
    for (const Attr *Each : Marker->attrs())
      Files.push_back(
          Context.getSourceManager().getFileID(Each->getLocation()));
  return Files;
}

static SmallVector<Decl *> topLevelDecls(ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  // Loading changes this list, so it is copied first.
  SmallVector<Decl *> Parsed(Context.getTranslationUnitDecl()->noload_decls());
  llvm::DenseMap<FileID, bool> IsUsers;
  llvm::erase_if(Parsed, [&](const Decl *D) {
    if (D->isFromASTFile() || D->getLocation().isInvalid())
      return true;
    const auto [Entry, IsNew] =
        IsUsers.try_emplace(SM.getFileID(SM.getExpansionLoc(D->getLocation())));
    if (IsNew)
      Entry->second = isUserCode(D->getLocation(), SM);
    return !Entry->second;
  });

  SmallVector<Decl *> All;
  for (const FileID File : precompiledUserFiles(Context))
    Context.getExternalSource()->FindFileRegionDecls(
        File, 0, SM.getFileIDSize(File), All);
  llvm::erase_if(All, [](const Decl *D) {
    return !D->getLexicalDeclContext()->isTranslationUnit();
  });
  llvm::sort(All, [&](const Decl *A, const Decl *B) {
    return SM.isBeforeInTranslationUnit(SM.getExpansionLoc(A->getLocation()),
                                        SM.getExpansionLoc(B->getLocation()));
  });
  All.append(Parsed);
  return All;
}

static void visit(const Decl *D, llvm::SetVector<const Decl *> &Found) {
  if (!D || isa<ParmVarDecl>(D) || !Found.insert(D))
    return;
  const auto VisitAll = [&](auto &&Range) {
    for (const Decl *Each : SmallVector<const Decl *>(Range))
      visit(Each, Found);
  };
  if (const auto *Friend = dyn_cast<FriendDecl>(D))
    visit(Friend->getFriendDecl(), Found);
  if (const auto *Template = dyn_cast<TemplateDecl>(D))
    visit(Template->getTemplatedDecl(), Found);
  if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D))
    VisitAll(Function->specializations());
  if (const auto *Class = dyn_cast<ClassTemplateDecl>(D))
    VisitAll(Class->specializations());
  if (const auto *Scope = dyn_cast<DeclContext>(D))
    VisitAll(Scope->decls());
}

std::vector<const Decl *> userDecls(ASTContext &Context) {
  llvm::SetVector<const Decl *> Found;
  for (const Decl *Top : topLevelDecls(Context))
    visit(Top, Found);
  return {Found.begin(), Found.end()};
}

} // namespace tl_atomic

//===- UnevaluatedCalls.cpp - Accepts host functions in decltype ----------===//
//
// nvcc resolves a call first, and asks where the callee can run only if the
// call is evaluated. Clang drops a host function from the candidates at once,
// often inside a substitution, where there is no error to recover from.
//
//===----------------------------------------------------------------------===//

#include "frontend/Hooks.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tl_atomic {

void UnevaluatedCalls::trackDeviceCode(const Token &Next) {
  if (Next.is(tok::l_brace))
    Braces += Braces > 0 || FollowsDeviceAttribute;
  else if (Next.is(tok::r_brace))
    Braces -= Braces > 0;
  if (Next.isOneOf(tok::l_brace, tok::semi))
    FollowsDeviceAttribute = false;
  else if (Next.is(tok::identifier) && Previous == tok::l_paren)
    FollowsDeviceAttribute |= Next.getIdentifierInfo()->isStr("device") ||
                              Next.getIdentifierInfo()->isStr("global");
}

void UnevaluatedCalls::see(const Token &Next) {
  trackDeviceCode(Next);
  if (Next.is(tok::l_paren))
    Parens +=
        Parens > 0 || llvm::is_contained({tok::kw_decltype, tok::kw_sizeof,
                                          tok::kw_noexcept, tok::kw_typeof},
                                         Previous);
  else if (Next.is(tok::r_paren))
    Parens -= Parens > 0;

  if (Parens > 0 && Next.is(tok::identifier)) {
    if (Previous != tok::coloncolon)
      Name.clear();
    Name.push_back(Next.getIdentifierInfo());
  } else if (Next.isNot(tok::coloncolon)) {
    if (!Name.empty() && Next.isOneOf(tok::l_paren, tok::less))
      admitCallee();
    Name.clear();
  }
  Previous = Next.getKind();
}

/// What \p Name means in \p Scope or in a namespace that it uses.
static DeclContext::lookup_result lookUp(const DeclContext *Scope,
                                         ArrayRef<IdentifierInfo *> Name) {
  DeclContext::lookup_result Found = Scope->lookup(Name.front());
  for (const UsingDirectiveDecl *Using : Scope->using_directives())
    if (Found.empty())
      Found = Using->getNominatedNamespace()->lookup(Name.front());
  if (Name.size() == 1 || Found.empty())
    return Found;
  const NamedDecl *Inner = Found.front()->getUnderlyingDecl();
  return isa<NamespaceDecl, CXXRecordDecl>(Inner)
             ? lookUp(cast<DeclContext>(Inner), Name.drop_front())
             : DeclContext::lookup_result();
}

void UnevaluatedCalls::admitCallee() {
  DeclContext::lookup_result Found;
  for (const DeclContext *Scope = Unit.Semantics ? Unit.Semantics->CurContext
                                                 : nullptr;
       Scope && Found.empty(); Scope = Scope->getParent())
    if (Scope->isFileContext() || Scope->isRecord())
      Found = lookUp(Scope, Name);
  // An alias outside device code may be used in it, and is mostly built on a
  // template like std::declval.
  const bool InDeviceCode = Braces > 0 || FollowsDeviceAttribute;
  SmallVector<FunctionDecl *> Callees;
  for (NamedDecl *Each : Found) {
    FunctionDecl *Callee = Each->getUnderlyingDecl()->getAsFunction();
    if (!Callee || Callee->hasAttr<CUDADeviceAttr>() ||
        Callee->hasAttr<CUDAGlobalAttr>())
      return;
    if (InDeviceCode || (Callee->isTemplated() && Callee->param_empty()))
      Callees.push_back(Callee);
  }
  llvm::for_each(Callees, allowOnBothSides);
}

} // namespace tl_atomic

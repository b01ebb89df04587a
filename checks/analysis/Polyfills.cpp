//===- Polyfills.cpp - Users' own definitions of built-ins ----------------===//

#include "analysis/Polyfills.h"
#include "model/Support.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace tl_atomic {

static std::optional<Polyfill> asPolyfill(const FunctionDecl *Function,
                                          const Vocabulary &Words) {
  const std::optional<Api> Shape = findFunction(simpleName(Function));
  if (!Shape || Shape->From != Family::Builtin ||
      !Function->isThisDeclarationADefinition() ||
      Function->getNumParams() != 1 + Shape->operands() ||
      isHostOnly(Function) || Function->hasAttr<EnableIfAttr>())
    return std::nullopt;
  const QualType First = Function->getParamDecl(0)->getType();
  const QualType Cell = First->getPointeeType();
  const Since Available = builtinSupport(*Shape, Words.element(Cell));
  if (!Available || !First->isPointerType() || Cell.hasQualifiers() ||
      llvm::any_of(
          drop_begin(Function->parameters()), [&](const ParmVarDecl *P) {
            return !Words.context().hasSameUnqualifiedType(P->getType(), Cell);
          }))
    return std::nullopt;
  return Polyfill{Function, Shape->Op, Words.element(Cell), *Available, {}};
}

std::vector<Polyfill> findPolyfills(const ErrorLog &Errors,
                                    const Vocabulary &Words) {
  std::vector<Polyfill> Found;
  for (const Decl *D : Words.userDecls()) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function || !Function->getLexicalDeclContext()->isTranslationUnit() ||
        Function->getTemplatedKind() != FunctionDecl::TK_NonTemplate)
      continue;
    std::optional<Polyfill> Fill = asPolyfill(Function, Words);
    if (!Fill)
      continue;
    for (const CompileError &Error : Errors)
      if (Error.Loc == Function->getLocation())
        Fill->Errors.push_back(&Error);
    Found.push_back(std::move(*Fill));
  }
  return Found;
}

} // namespace tl_atomic

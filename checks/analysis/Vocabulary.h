//===- Vocabulary.h - Recognises types and functions ------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_VOCABULARY_H
#define TL_ATOMIC_ANALYSIS_VOCABULARY_H

#include "model/Support.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace tl_atomic {

/// The names that options add to those that the model knows.
struct ExtraNames {
  llvm::StringMap<Operation> Functions;
  llvm::StringMap<Scalar> Types;
};

/// Maps the declarations of one translation unit to the model's terms.
class Vocabulary {
public:
  Vocabulary(clang::ASTContext &Context, Target Pass, ExtraNames Extra);

  clang::ASTContext &context() const { return Context; }
  const Target &target() const { return Pass; }

  llvm::ArrayRef<const clang::Decl *> userDecls() const { return UserDecls; }

  Element element(clang::QualType Type) const;
  /// The element that a value holds, or that a pointer or array leads to.
  Element payload(clang::QualType Type) const;
  /// Zero if \p Type has no constant size.
  uint64_t sizeOf(clang::QualType Type) const;

  bool isUserCode(clang::SourceLocation Loc) const;
  bool isUserCode(const clang::FunctionDecl *Function) const;

  /// The API that \p D, a function or a function template, belongs to.
  std::optional<Api> api(const clang::NamedDecl *D) const;
  /// The same, if \p Function is one that the analysis does not look into.
  std::optional<Api> primitive(const clang::FunctionDecl *Function) const;
  /// Whether the wide built-ins accept a pointer to \p Type.
  bool isWide(clang::QualType Type) const;
  /// Where \p Callee, a primitive of shape \p Shape, exists for an object of
  /// type \p Cell.
  Since support(const clang::FunctionDecl *Callee, const Api &Shape,
                clang::QualType Cell) const;

private:
  Element classify(const clang::CXXRecordDecl *Class) const;
  Since nvSupport(const Api &Shape, clang::QualType Cell) const;

  clang::ASTContext &Context;
  Target Pass;
  ExtraNames Extra;
  std::vector<const clang::Decl *> UserDecls;
  mutable llvm::DenseMap<const clang::Decl *, Element> Classes;
  mutable llvm::DenseMap<clang::FileID, bool> UserFiles;
};

/// Empty for an operator or a constructor.
llvm::StringRef simpleName(const clang::NamedDecl *D);

/// Empty for a declaration that is in none.
llvm::StringRef outermostNamespace(const clang::Decl *D);

/// What a cuda::atomic_ref, atomic or atomic_flag holds.
struct AtomicClass {
  clang::QualType Value;
  Scope Visibility = Scope::System;
  bool IsReference = false;
};
std::optional<AtomicClass> atomicClass(clang::QualType Type);

/// The built-in that \p Function stands for, if it is in tl_atomic::compat.
std::optional<Api> compatibleBuiltin(const clang::FunctionDecl *Function);

/// Whether \p Type is one of the memory_order enumerations.
bool isOrderType(clang::QualType Type);

/// The arguments of a call to a __nv_atomic_* function that must be constants.
struct NvControls {
  const clang::Expr *Ordering = nullptr;
  /// Null but for a compare-exchange.
  const clang::Expr *FailureOrdering = nullptr;
  const clang::Expr *Visibility = nullptr;
};
NvControls nvControls(const clang::CallExpr *Call, const Api &Shape);

/// The value of \p E, which may be null, if it is an integer constant.
std::optional<uint64_t> constantOf(const clang::Expr *E,
                                   const clang::ASTContext &Context);

/// Whether \p Function returns an address in another block's shared memory.
bool mapsToRemote(const clang::FunctionDecl *Function);

/// Whether \p Function gives its argument's bits another type.
bool isBitCast(const clang::FunctionDecl *Function);

/// Whether \p Function orders memory, as __threadfence does.
bool isFence(const clang::FunctionDecl *Function);

/// Whether \p Call fills a CUtensorMap, directly or through a pointer.
bool encodesTensorMap(const clang::CallExpr *Call);

/// libcu++ calls an undefined function where a PTX form is missing. If
/// \p Function is that of a reduction or of synchronisation, returns the
/// architecture that it names.
std::optional<unsigned> missingPtxArch(const clang::FunctionDecl *Function);

bool isKernel(const clang::FunctionDecl *Function);
bool isHostOnly(const clang::FunctionDecl *Function);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_VOCABULARY_H

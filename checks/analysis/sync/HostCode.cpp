//===- HostCode.cpp - What the host does around a launch ------------------===//

#include "analysis/sync/HostCode.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace tl_atomic {

/// The function that holds \p Launch, outside the lambdas of dispatch macros.
static const Stmt *bodyAround(const CallGraph::Edge &Launch) {
  const FunctionDecl *Function = Launch.From->Function;
  while (const auto *Outer = dyn_cast_or_null<FunctionDecl>(
             Function->getParentFunctionOrMethod()))
    Function = Outer;
  return Function->getBody();
}

static StringRef calleeOf(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call ? simpleName(Call->getDirectCallee()) : "";
}

static const VarDecl *variableOf(const Stmt *S) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// The variable v, if \p E is "&v".
static const VarDecl *addressed(const Expr *E) {
  const auto *Address = dyn_cast<UnaryOperator>(E->IgnoreParenCasts());
  return Address && Address->getOpcode() == UO_AddrOf
             ? variableOf(Address->getSubExpr()->IgnoreParens())
             : nullptr;
}

/// The tensor t, if \p E is "t.Name()" for one of \p Names.
static const VarDecl *objectOf(const Stmt *S, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
  return Call && llvm::is_contained(Names, calleeOf(Call)) &&
                 outermostNamespace(Call->getDirectCallee()) == "at"
             ? variableOf(Call->getImplicitObjectArgument()->IgnoreParenCasts())
             : nullptr;
}

const VarDecl *baseVariable(const Expr *Argument) {
  Argument = Argument->IgnoreImplicit()->IgnoreParenCasts();
  if (const VarDecl *Tensor =
          objectOf(Argument, {"data_ptr", "mutable_data_ptr", "data"}))
    return Tensor;
  return Argument->getType()->isPointerType() ? variableOf(Argument)
                                              : addressed(Argument);
}

static bool allocates(const Stmt *S, const VarDecl *Pointer) {
  return llvm::is_contained({"cudaMalloc", "cudaMallocAsync",
                             "cudaMallocManaged", "cudaMallocPitch",
                             "cudaMallocFromPoolAsync"},
                            calleeOf(S)) &&
         addressed(cast<CallExpr>(S)->getArg(0)) == Pointer;
}

/// The call of at::empty or its like that \p Tensor is made from.
static const Expr *emptyTensor(const VarDecl *Tensor) {
  const auto *Call = dyn_cast_or_null<CallExpr>(
      Tensor->getInit() ? Tensor->getInit()->IgnoreUnlessSpelledInSource()
                        : nullptr);
  return llvm::is_contained(
             {"empty", "empty_like", "empty_strided", "new_empty"},
             calleeOf(Call)) &&
                 llvm::is_contained({"at", "torch"},
                                    outermostNamespace(Call->getDirectCallee()))
             ? Call
             : nullptr;
}

/// Whether \p S names \p Memory without writing it or passing it on.
static bool leavesAlone(const Stmt *S, const VarDecl *Memory) {
  // The pointer's own address is no device memory, so such a call fails.
  if (calleeOf(S).starts_with("cudaMemset"))
    return addressed(cast<CallExpr>(S)->getArg(0)) == Memory;
  return objectOf(S, {"size", "sizes", "stride", "numel", "dim", "scalar_type",
                      "dtype", "device", "options", "is_cuda",
                      "is_contiguous"}) == Memory ||
         isa<UnaryExprOrTypeTraitExpr>(S);
}

const Stmt *freshAllocation(const CallGraph::Edge &Launch,
                            const Expr *Argument) {
  const VarDecl *Memory = baseVariable(Argument);
  if (!Memory || !Memory->hasLocalStorage() || isa<ParmVarDecl>(Memory) ||
      Memory->getType()->isReferenceType())
    return nullptr;
  const SourceManager &SM = Memory->getASTContext().getSourceManager();
  const Stmt *Allocation = emptyTensor(Memory);
  bool IsUsed = false, IsPast = false;
  const Stmt *Loop = nullptr;
  llvm::SmallDenseSet<const Stmt *> Captures;
  const auto Visit = [&](const Stmt *S) {
    // A dispatch macro repeats the launch for each type.
    if (const auto *E = dyn_cast<Expr>(S);
        E &&
        SM.getSpellingLoc(E->getBeginLoc()) ==
            SM.getSpellingLoc(Argument->getBeginLoc()) &&
        E->getStmtClass() == Argument->getStmtClass())
      return false;
    if (allocates(S, Memory)) {
      Allocation = S;
      return false;
    }
    IsUsed |= variableOf(S) == Memory;
    return !leavesAlone(S, Memory);
  };
  walk(bodyAround(Launch), [&](const Stmt *S) {
    if (IsPast || isa<LabelStmt>(S)) {
      IsUsed |= !IsPast;
      return false;
    }
    IsPast = S == Launch.Call;
    if (!Loop && isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) &&
        contains(S, [&](const Stmt *Inner) { return Inner == Launch.Call; }))
      Loop = S;
    if (IsPast)
      walk(Loop && !isa<DoStmt>(Loop) ? Loop : S, Visit);
    // A lambda names all that it captures, whatever it does with it.
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      Captures.insert_range(Lambda->capture_inits());
    return !IsPast && !Captures.contains(S) && Visit(S);
  });
  return IsPast && !IsUsed ? Allocation : nullptr;
}

static bool waitsForDevice(const Stmt *S) {
  const StringRef Name = calleeOf(S);
  return Name.starts_with("cuda") &&
         (Name.ends_with("Synchronize") || Name.ends_with("Query") ||
          Name.starts_with("cudaMemcpy"));
}

static bool isStrongRead(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
    return Cast->getCastKind() == CK_LValueToRValue &&
           Cast->getSubExpr()->getType().isVolatileQualified();
  const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
  return isa<AtomicExpr>(S) ||
         (Call && Call->getRecordDecl() &&
          simpleName(Call->getRecordDecl()).contains("atomic") &&
          llvm::is_contained({"cuda", "std"},
                             outermostNamespace(Call->getRecordDecl())));
}

const Stmt *hostPoll(const CallGraph::Edge &Launch, const VarDecl *Memory,
                     const FieldDecl *Field) {
  llvm::SmallDenseSet<const VarDecl *> Wholes{Memory}, Flags;
  const auto Names = [&](const Stmt *E) {
    const auto Has = [&](const auto &Set) {
      return contains(E, [&](const Stmt *S) {
        return variableOf(S) && Set.contains(variableOf(S));
      });
    };
    const auto IsField = [&](const Stmt *S) {
      return isa<MemberExpr>(S) &&
             cast<MemberExpr>(S)->getMemberDecl() == Field;
    };
    return Has(Flags) || (Has(Wholes) && (!Field || contains(E, IsField)));
  };
  bool IsRunning = false;
  const Stmt *Poll = nullptr;
  walk(bodyAround(Launch), [&](const Stmt *S) {
    if (calleeOf(S) == "cudaHostGetDevicePointer" &&
        addressed(cast<CallExpr>(S)->getArg(0)) == Memory)
      Wholes.insert(baseVariable(cast<CallExpr>(S)->getArg(1)));
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Alias = dyn_cast<VarDecl>(D);
            Alias && !Alias->getType()->isArithmeticType() &&
            Names(Alias->getInit()))
          Flags.insert(Alias);
    IsRunning = S == Launch.Call || (IsRunning && !waitsForDevice(S));
    const Expr *Test = nullptr;
    if (const auto *Loop = dyn_cast<WhileStmt>(S))
      Test = Loop->getCond();
    else if (const auto *Loop = dyn_cast<DoStmt>(S))
      Test = Loop->getCond();
    if (IsRunning && !Poll && Test && Names(Test) &&
        contains(Test, isStrongRead) && !contains(S, waitsForDevice))
      Poll = Test;
    return true;
  });
  return Poll;
}

} // namespace tl_atomic

//===- Fences.cpp - Which calls a fence may follow ------------------------===//

#include "analysis/calls/Fences.h"
#include "analysis/Walk.h"
#include "model/Ptx.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace tl_atomic {

static bool isAsmFence(const Stmt *S) {
  const auto *Asm = dyn_cast<GCCAsmStmt>(S);
  return Asm && llvm::any_of(readPtx(Asm->getAsmString()),
                             [](const PtxInstruction &Each) {
                               return Each.Code == Opcode::Fence;
                             });
}

Fences::Fences(const CallGraph &Graph, const Vocabulary &Words)
    : Graph(Graph), Words(Words) {
  SmallVector<const CallGraph::Node *> Work;
  for (const CallGraph::Node &Node : Graph.nodes()) {
    bool IsFence = isFence(Node.Function);
    if (Node.HasAsm)
      walk(Node.Function->getBody(),
           [&](const Stmt *S) { return !(IsFence |= isAsmFence(S)); });
    if (IsFence)
      Work.push_back(&Node);
  }
  while (!Work.empty()) {
    const CallGraph::Node *Node = Work.pop_back_val();
    // An atomic's own fences are for its own access.
    if (Words.primitive(Node->Function) ||
        !Fencing.insert(Node->Function->getCanonicalDecl()).second)
      continue;
    for (const CallGraph::Edge &Caller : Node->Callers)
      Work.push_back(Caller.From);
  }
}

bool Fences::isFencing(const Stmt *S) const {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee
             ? isFence(Callee) || Fencing.contains(Callee->getCanonicalDecl())
             : isAsmFence(S);
}

/// In a loop, a fence follows the whole loop's body.
SourceLocation Fences::lastFence(const FunctionDecl *Function) {
  if (const auto Known = Last.find(Function); Known != Last.end())
    return Known->second;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const Stmt *Body = Function->getBody();
  SourceLocation Found;
  walk(Body || !Pattern ? Body : Pattern->getBody(), [&](const Stmt *S) {
    const bool IsLoop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
    bool HasFence = isFencing(S);
    if (IsLoop)
      walk(S,
           [&](const Stmt *Inner) { return !(HasFence |= isFencing(Inner)); });
    if (HasFence)
      Found = S->getEndLoc();
    return !IsLoop;
  });
  return Last[Function] = Found;
}

bool Fences::mayFollowReturn(const FunctionDecl *Function) {
  const auto [Known, IsNew] = AfterReturn.try_emplace(Function);
  const CallGraph::Node *Node = Graph.find(Function);
  if (!IsNew || !Node || isKernel(Function))
    return Known->second;
  const bool Follows =
      llvm::any_of(Node->Callers, [&](const CallGraph::Edge &Caller) {
        return mayFollow(Caller.From->Function, Caller.Call->getExprLoc());
      });
  return AfterReturn[Function] = Follows;
}

bool Fences::mayFollow(const FunctionDecl *Function, SourceLocation Loc) {
  const SourceLocation Fence = lastFence(Function);
  return (Fence.isValid() &&
          Words.context().getSourceManager().isBeforeInTranslationUnit(
              Loc, Fence)) ||
         (!Fencing.empty() && mayFollowReturn(Function));
}

} // namespace tl_atomic

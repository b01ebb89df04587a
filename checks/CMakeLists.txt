# The model knows no Clang, so it does without the precompiled header.
add_library(tlAtomicModel OBJECT
  model/Api.cpp
  model/Check.cpp
  model/Element.cpp
  model/Operation.cpp
  model/Ptx.cpp
  model/PtxDefect.cpp
  model/Support.cpp
  model/Target.cpp)
target_link_libraries(tlAtomicModel PUBLIC tlAtomicLLVM)

add_library(tlAtomicChecks OBJECT
  frontend/AsmOperands.cpp
  frontend/CallParts.cpp
  frontend/CompilerMacros.cpp
  frontend/Conditions.cpp
  frontend/Declarations.cpp
  frontend/DirectiveLexer.cpp
  frontend/ErrorLog.cpp
  frontend/Library.cpp
  frontend/Pass.cpp
  frontend/Repairs.cpp
  frontend/UnevaluatedCalls.cpp
  frontend/UnitContext.cpp
  frontend/UserDecls.cpp
  analysis/CallGraph.cpp
  analysis/CallSite.cpp
  analysis/Contexts.cpp
  analysis/Coverage.cpp
  analysis/Damage.cpp
  analysis/Entries.cpp
  analysis/FailureCause.cpp
  analysis/Failures.cpp
  analysis/Fences.cpp
  analysis/Meaning.cpp
  analysis/Polyfills.cpp
  analysis/Spellings.cpp
  analysis/UnitFacts.cpp
  analysis/Vocabulary.cpp
  analysis/flow/Accesses.cpp
  analysis/flow/Arithmetic.cpp
  analysis/flow/Calls.cpp
  analysis/flow/Expressions.cpp
  analysis/flow/Intrinsics.cpp
  analysis/flow/Lanes.cpp
  analysis/flow/Memory.cpp
  analysis/flow/Orders.cpp
  analysis/flow/Pointers.cpp
  analysis/flow/State.cpp
  analysis/flow/Statements.cpp
  analysis/flow/Summary.cpp
  analysis/flow/Value.cpp
  fixes/Builtins.cpp
  fixes/Directives.cpp
  fixes/Editor.cpp
  fixes/Include.cpp
  fixes/Overloads.cpp
  fixes/Peel.cpp
  fixes/Repairs.cpp
  fixes/Retarget.cpp
  fixes/Rewrite.cpp
  fixes/SharedEdits.cpp
  rules/AddressSpace.cpp
  rules/AtomicCheck.cpp
  rules/CasLoop.cpp
  rules/MemoryOrder.cpp
  rules/MinmaxSign.cpp
  rules/Misaligned.cpp
  rules/MissingCast.cpp
  rules/Module.cpp
  rules/Notes.cpp
  rules/Polyfill.cpp
  rules/SharedState.cpp
  rules/TmaDtype.cpp
  rules/TypePun.cpp
  rules/UnsupportedArch.cpp
  rules/UnsupportedDtype.cpp)
target_link_libraries(tlAtomicChecks PUBLIC tlAtomicLLVM)
target_precompile_headers(tlAtomicChecks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/ASTContext.h>
  <clang/AST/ExprCXX.h>
  <clang/Lex/Preprocessor.h>)

# The plugin takes every Clang symbol from the clang-tidy that loads it.
add_library(TlAtomic MODULE)
target_link_libraries(TlAtomic PRIVATE tlAtomicChecks tlAtomicModel)

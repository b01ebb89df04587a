# The model knows no Clang, so it does without the precompiled header.
add_library(tlAtomicModel OBJECT
  model/Check.cpp)
target_link_libraries(tlAtomicModel PUBLIC tlAtomicLLVM)

add_library(tlAtomicChecks OBJECT
  analysis/Library.cpp
  analysis/Verdict.cpp
  rules/Module.cpp)
target_link_libraries(tlAtomicChecks PUBLIC tlAtomicLLVM)
target_precompile_headers(tlAtomicChecks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/ASTContext.h>
  <clang/AST/ExprCXX.h>
  <clang/Lex/Preprocessor.h>)

# The plugin takes every Clang symbol from the clang-tidy that loads it.
add_library(TlAtomic MODULE)
target_link_libraries(TlAtomic PRIVATE tlAtomicChecks tlAtomicModel)

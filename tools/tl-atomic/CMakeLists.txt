find_library(TL_ATOMIC_CLANG_CPP
  NAMES clang-cpp libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(TL_ATOMIC_CLANG_TIDY clangTidy
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(TL_ATOMIC_CLANG_TIDY_UTILS clangTidyUtils
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

# Only these files see Clang's AST. They share one precompiled header, and all
# others a light one.
add_library(tlAtomicFrontend OBJECT
  engine/Frontend.cpp
  engine/Invocation.cpp
  engine/Layers.cpp
  engine/Precompile.cpp)
target_include_directories(tlAtomicFrontend PUBLIC .)
target_link_libraries(tlAtomicFrontend PUBLIC tlAtomicLLVM)
target_precompile_headers(tlAtomicFrontend PRIVATE
  <clang/AST/ASTContext.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>)

add_executable(tl-atomic
  Doctor.cpp
  Export.cpp
  Inference.cpp
  Lint.cpp
  Main.cpp
  Options.cpp
  Outcome.cpp
  Project.cpp
  Selection.cpp
  engine/Analyzer.cpp
  engine/Arbiter.cpp
  engine/Finding.cpp
  engine/HeaderCache.cpp
  engine/Includes.cpp
  engine/Job.cpp
  engine/Outline.cpp
  engine/Survey.cpp
  fix/Diff.cpp
  fix/EditSet.cpp
  fix/Fixer.cpp
  fix/Harm.cpp
  project/Command.cpp
  project/Config.cpp
  project/Database.cpp
  project/Dialect.cpp
  project/Flags.cpp
  project/HostCompiler.cpp
  project/Python.cpp
  project/Repository.cpp
  project/Scan.cpp
  project/Shell.cpp
  project/Target.cpp
  project/TileLang.cpp
  project/Toolkit.cpp
  project/Torch.cpp
  project/Unit.cpp
  project/UnitFactory.cpp
  report/Baseline.cpp
  report/GitHub.cpp
  report/GitLab.cpp
  report/Inventory.cpp
  report/Json.cpp
  report/Report.cpp
  report/Sarif.cpp
  report/Text.cpp
  support/Console.cpp
  support/Files.cpp
  support/Installation.cpp
  support/Json.cpp
  support/Process.cpp
  support/Sources.cpp)
target_precompile_headers(tl-atomic PRIVATE
  <clang-tidy/ClangTidyOptions.h>
  <llvm/ADT/StringExtras.h>
  <llvm/Support/JSON.h>
  <llvm/Support/Path.h>
  <map>
  <set>)
target_compile_definitions(tl-atomic PRIVATE
  TL_ATOMIC_VERSION="${PROJECT_VERSION}"
  TL_ATOMIC_LLVM_LIBDIR="${LLVM_LIBRARY_DIR}")
target_link_libraries(tl-atomic PRIVATE
  tlAtomicFrontend tlAtomicRules tlAtomicChecks tlAtomicModel
  ${TL_ATOMIC_CLANG_TIDY_UTILS} ${TL_ATOMIC_CLANG_TIDY} ${TL_ATOMIC_CLANG_CPP}
  LLVM ${CMAKE_DL_LIBS})
set_target_properties(tl-atomic PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

# The command finds its files from its own place, so the build tree gets the
# layout of an installed one.
set(data share/tl-atomic)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include
  ${PROJECT_BINARY_DIR}/${data}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/checks
  ${PROJECT_BINARY_DIR}/${data}/checks SYMBOLIC)

if(TL_ATOMIC_INSTALL)
  install(DIRECTORY include ${PROJECT_SOURCE_DIR}/docs/checks
    DESTINATION ${data})
endif()

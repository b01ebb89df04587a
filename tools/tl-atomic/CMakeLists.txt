# Only these files see Clang's AST. They share one precompiled header, and all
# others a light one.
add_library(tlAtomicFrontend OBJECT
  engine/Frontend.cpp
  engine/Invocation.cpp
  engine/Layers.cpp
  engine/Precompile.cpp)
target_include_directories(tlAtomicFrontend PUBLIC .)
target_link_libraries(tlAtomicFrontend PUBLIC tlAtomicLLVM)
compile_by_folder(tlAtomicFrontend frontend)
target_precompile_headers(tlAtomicFrontend PRIVATE
  <clang/AST/ASTContext.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>)

add_executable(tl-atomic
  CudaHome.cpp
  Doctor.cpp
  Export.cpp
  Inference.cpp
  Lint.cpp
  Main.cpp
  Options.cpp
  Outcome.cpp
  Project.cpp
  Selection.cpp
  StandIn.cpp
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
  project/Packages.cpp
  project/Python.cpp
  project/RealCompiler.cpp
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
compile_by_folder(tl-atomic)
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
  tlAtomicClang)
set_target_properties(tl-atomic PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

# The command finds its files from its own place, so the build tree gets the
# layout of an installed one.
set(data share/tl-atomic)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include
  ${PROJECT_BINARY_DIR}/${data}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/checks
  ${PROJECT_BINARY_DIR}/${data}/checks SYMBOLIC)
set(stand_in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tl-atomic-nvcc)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK tl-atomic ${stand_in} SYMBOLIC)

if(TL_ATOMIC_INSTALL)
  install(DIRECTORY include ${PROJECT_SOURCE_DIR}/docs/checks
    DESTINATION ${data})
  # A wheel can hold no link, and has a script for it.
  if(NOT SKBUILD)
    install(FILES ${stand_in} DESTINATION bin)
  endif()
  if(TL_ATOMIC_STATIC)
    install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
      DESTINATION ${data}/clang/include)
    install(DIRECTORY licences DESTINATION ${data})
  endif()
endif()

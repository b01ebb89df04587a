# The checks once more, with ASan, UBSan and assertions, for tools/dev sanitize.
# The rest of the command is linked as it is, which halves the time.

set(tree ${PROJECT_BINARY_DIR}/sanitize)
file(MAKE_DIRECTORY ${tree})
foreach(folder include share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${tree}/${folder} SYMBOLIC)
endforeach()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${tree}/bin)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)

add_library(tlAtomicSanitizers INTERFACE)
target_link_libraries(tlAtomicSanitizers INTERFACE tlAtomicLLVM)
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr)
target_link_options(tlAtomicSanitizers INTERFACE ${sanitizers})
target_compile_options(tlAtomicSanitizers INTERFACE
  ${sanitizers} -fno-sanitize-recover=all
  -fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/ignorelist.txt
  -O0 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)

# Compiles the sources of the target again.
function(add_sanitized name target)
  get_target_property(sources ${target} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/checks/)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name} PUBLIC tlAtomicSanitizers)
  compile_by_folder(${name} ${ARGN})
endfunction()

add_sanitized(sanitizedModel tlAtomicModel)
add_sanitized(sanitizedAnalysis tlAtomicChecks)
add_sanitized(sanitizedRules tlAtomicRules rules)
target_precompile_headers(sanitizedAnalysis PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h>
  <clang/Lex/Preprocessor.h>)
target_precompile_headers(sanitizedRules PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/Lex/Preprocessor.h>)

# The linker keeps the first copy of an inline function.
function(add_sanitized_program program)
  add_executable(sanitized-${program} EXCLUDE_FROM_ALL)
  set_target_properties(sanitized-${program} PROPERTIES OUTPUT_NAME ${program})
  target_link_libraries(sanitized-${program} PRIVATE
    sanitizedModel sanitizedAnalysis sanitizedRules
    $<TARGET_OBJECTS:${program}> ${ARGN} tlAtomicSharedClang)
  add_dependencies(sanitized-${program} ${program})
endfunction()

add_sanitized_program(tl-atomic $<TARGET_OBJECTS:tlAtomicFrontend>)
add_sanitized_program(tl-atomic-lattice-laws)

# tlAtomicClang: the parts of Clang and LLVM that the command is linked with.

set(clang_parts
  Tidy TidyUtils Frontend Driver Options Parse Serialization Sema APINotes Edit
  Analysis AnalysisLifetimeSafety ASTMatchers AST Tooling ToolingCore
  ToolingInclusions Rewrite Lex Basic Support)
set(llvm_parts
  FrontendOpenMP FrontendHLSL FrontendDriver FrontendOffloading FrontendAtomic
  FrontendDirective Option WindowsDriver ProfileData Plugins TransformUtils
  Analysis Object ObjectYAML MC MCParser IRReader AsmParser BitReader Core
  Remarks BitstreamReader BinaryFormat TextAPI Symbolize DebugInfoDWARF
  DebugInfoDWARFLowLevel TargetParser Support Demangle)
list(TRANSFORM clang_parts PREPEND ${LLVM_LIBRARY_DIR}/libclang)
list(TRANSFORM llvm_parts PREPEND ${LLVM_LIBRARY_DIR}/libLLVM)
set(archives ${clang_parts} ${llvm_parts})
list(TRANSFORM archives APPEND .a)

# LLVM can compress what it writes.
find_library(TL_ATOMIC_ZLIB libz.a HINTS ${LLVM_LIBRARY_DIR})
find_library(TL_ATOMIC_ZSTD libzstd.a HINTS ${LLVM_LIBRARY_DIR})
list(APPEND archives ${TL_ATOMIC_ZLIB} ${TL_ATOMIC_ZSTD})
set(has_archives ON)
foreach(archive IN LISTS archives)
  if(NOT EXISTS ${archive})
    set(has_archives OFF)
  endif()
endforeach()
option(TL_ATOMIC_STATIC
  "Link Clang into the command, which is faster and then needs no LLVM"
  ${has_archives})

find_library(TL_ATOMIC_CLANG_CPP
  NAMES clang-cpp libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_library(tlAtomicSharedClang INTERFACE)
target_link_libraries(tlAtomicSharedClang INTERFACE
  ${LLVM_LIBRARY_DIR}/libclangTidyUtils.a ${LLVM_LIBRARY_DIR}/libclangTidy.a
  ${TL_ATOMIC_CLANG_CPP} LLVM ${CMAKE_DL_LIBS})

add_library(tlAtomicClang INTERFACE)
if(NOT TL_ATOMIC_STATIC)
  target_link_libraries(tlAtomicClang INTERFACE tlAtomicSharedClang)
  return()
endif()
target_compile_definitions(tlAtomicClang INTERFACE TL_ATOMIC_STATIC)
target_link_libraries(tlAtomicClang INTERFACE
  -Wl,--start-group ${archives} -Wl,--end-group ${CMAKE_DL_LIBS} -pthread)
# Clang's tables would need 100,000 relocations at each start.
target_link_options(tlAtomicClang INTERFACE
  -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections)
if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/ld.lld AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_link_options(tlAtomicClang INTERFACE
    --ld-path=${LLVM_TOOLS_BINARY_DIR}/ld.lld)
endif()

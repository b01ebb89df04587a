# Finds LLVM and Clang 22, and sets how code that uses them is compiled.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
option(TL_ATOMIC_PORTABLE "Need no library at run time but the C library" OFF)
if(NOT TL_ATOMIC_PORTABLE)
  # An LLVM outside the loader's search path is still found after installing.
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

find_package(LLVM 22.1 QUIET CONFIG PATHS /usr/lib/llvm-22)
if(NOT LLVM_FOUND OR NOT EXISTS ${LLVM_INCLUDE_DIR}/clang-tidy/ClangTidyCheck.h)
  message(FATAL_ERROR
    "The development files of LLVM, Clang and clang-tidy 22 were not found.\n"
    "  Debian:       apt install llvm-22-dev libclang-22-dev libclang-cpp22-dev\n"
    "  conda-forge:  conda install llvmdev=22.1 clangdev=22.1\n"
    "  elsewhere:    set LLVM_ROOT to their prefix\n"
    "'tools/dev build' installs them by itself. The runtime alone needs no "
    "LLVM: -DTL_ATOMIC_BUILD_TOOLS=OFF.")
endif()
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

add_library(tlAtomicLLVM INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(tlAtomicLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(tlAtomicLLVM INTERFACE ${PROJECT_SOURCE_DIR}/checks)
target_compile_options(tlAtomicLLVM INTERFACE
  ${llvm_definitions} -Wall -Wextra -fno-exceptions -fvisibility-inlines-hidden
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  # ccache cannot reuse a precompiled header that holds timestamps.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Clang's headers cost a file more than its own code does.
option(TL_ATOMIC_UNITY "Compile the sources of each folder as one unit" ON)

# A group's name, if given, stands for all folders of the target.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${TL_ATOMIC_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(ARGC GREATER 1)
      set(group ${ARGV1})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

cmake_minimum_required(VERSION 3.21)
project(tl-atomic VERSION 0.1.0 LANGUAGES NONE
  DESCRIPTION "Finds, explains and fixes faulty CUDA atomics")

option(TL_ATOMIC_BUILD_TOOLS
  "Build the command and the plugin, which need LLVM 22" ${PROJECT_IS_TOP_LEVEL})
option(TL_ATOMIC_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TL_ATOMIC_BUILD_TESTS "Build the unit tests, as tools/dev does" OFF)

add_subdirectory(checks/runtime)

if(TL_ATOMIC_BUILD_TOOLS)
  if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  enable_language(C CXX)
  include(tools/cmake/UseLLVM.cmake)
  include(tools/cmake/LinkClang.cmake)

  # The command finds the plugin and the runtime relative to itself, so the
  # build tree has the shape of the installed one.
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/checks/runtime/include/tl_atomic
    ${PROJECT_BINARY_DIR}/include/tl_atomic SYMBOLIC)

  add_subdirectory(checks)
  add_subdirectory(tools/support-table)
  add_subdirectory(tools/tl-atomic)
  if(TL_ATOMIC_BUILD_TESTS)
    add_subdirectory(test/domains)
    add_subdirectory(test/sanitize)
  endif()
endif()

if(TL_ATOMIC_INSTALL)
  include(tools/cmake/Install.cmake)
endif()

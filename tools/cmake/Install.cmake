# The installed tree, its CMake package, and the archives that CPack makes.
# The layout is fixed, because the command finds its parts relative to itself.

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/tl_atomic)

install(DIRECTORY checks/runtime/include/ DESTINATION include)
install(TARGETS tlAtomicRuntime EXPORT tl_atomic INCLUDES DESTINATION include)
install(FILES README.md DESTINATION share/doc/tl-atomic)
install(DIRECTORY docs DESTINATION share/doc/tl-atomic)

if(TL_ATOMIC_BUILD_TOOLS)
  install(TARGETS tl-atomic EXPORT tl_atomic RUNTIME DESTINATION bin)
  install(TARGETS TlAtomic LIBRARY DESTINATION lib)
  install(FILES tools/cmake/TlAtomicLint.cmake DESTINATION ${package_dir})
endif()

install(EXPORT tl_atomic NAMESPACE tl_atomic:: DESTINATION ${package_dir}
  FILE tl_atomic-targets.cmake)
write_basic_package_version_file(
  ${PROJECT_BINARY_DIR}/tl_atomic-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES tools/cmake/tl_atomic-config.cmake
  ${PROJECT_BINARY_DIR}/tl_atomic-config-version.cmake
  DESTINATION ${package_dir})

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)

# A .deb can depend only on an LLVM that Debian's packages installed.
if(LLVM_INSTALL_PREFIX STREQUAL "/usr/lib/llvm-22")
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The tl-atomic project")
  # A C++ library's headers are read while analysing.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6 libgcc-s1 libstdc++6 "g++ | libstdc++-dev")
  if(NOT TL_ATOMIC_STATIC)
    list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-22-dev
      "libclang-cpp22 (>= 1:${LLVM_PACKAGE_VERSION}~)"
      "libllvm22 (>= 1:${LLVM_PACKAGE_VERSION}~)")
  endif()
  list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-tidy-22)
endif()
include(CPack)

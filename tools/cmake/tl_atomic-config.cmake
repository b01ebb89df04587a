# find_package(tl_atomic) gives the header-only target tl_atomic::runtime and,
# where the command is installed too, tl_atomic::tl-atomic and tl_atomic_lint().
include(${CMAKE_CURRENT_LIST_DIR}/tl_atomic-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TlAtomicLint.cmake OPTIONAL)

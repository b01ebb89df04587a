add_executable(tl-atomic-lattice-laws LatticeLaws.cpp)
target_link_libraries(tl-atomic-lattice-laws PRIVATE
  tlAtomicChecks tlAtomicModel
  ${TL_ATOMIC_CLANG_TIDY_UTILS} ${TL_ATOMIC_CLANG_TIDY} ${TL_ATOMIC_CLANG_CPP}
  LLVM)

add_executable(tl-atomic-lattice-laws LatticeLaws.cpp)
target_link_libraries(tl-atomic-lattice-laws PRIVATE
  tlAtomicChecks tlAtomicModel tlAtomicSharedClang)

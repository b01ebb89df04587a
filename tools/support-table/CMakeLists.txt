add_executable(tl-atomic-support-table Main.cpp)
target_link_libraries(tl-atomic-support-table PRIVATE tlAtomicModel LLVM)

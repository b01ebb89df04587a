add_library(tlAtomicRuntime INTERFACE)
add_library(tl_atomic::runtime ALIAS tlAtomicRuntime)
set_target_properties(tlAtomicRuntime PROPERTIES EXPORT_NAME runtime)
target_include_directories(tlAtomicRuntime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tlAtomicRuntime INTERFACE cuda_std_17)

cmake_minimum_required(VERSION 3.22)
set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
project(histogram LANGUAGES CXX CUDA)

find_package(tl_atomic REQUIRED)

add_library(histogram STATIC src/bins.cu src/scatter.cu src/fill.cu src/host.cpp)
target_include_directories(histogram PRIVATE include)
target_compile_definitions(histogram PRIVATE "BIN=unsigned short" [[NAME="a b"]])
target_compile_options(histogram PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;SHELL:-Xptxas -O2;-Xcompiler=-Wall,-fno-tree-vrp>")
target_link_libraries(histogram PRIVATE tl_atomic::runtime)

tl_atomic_lint(histogram NO_ALL)

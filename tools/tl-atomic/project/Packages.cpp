//===- Packages.cpp - Where missing headers come from ---------------------===//

#include "project/Packages.h"
#include "llvm/ADT/StringSwitch.h"

namespace tl_atomic::command {

StringRef installerOf(StringRef Header) {
  const StringRef Library = Header.take_until(
      [](char C) { return C == '/' || C == '_' || C == '.'; });
  return llvm::StringSwitch<StringRef>(Library)
      .Cases({"climits", "cmath", "cstdlib", "stdlib", "features", "new",
              "utility"},
             "apt install g++")
      .Case("Python", "apt install python3-dev")
      .Case("mpi", "apt install libopenmpi-dev")
      .Cases({"cub", "thrust", "nv"}, "pip install nvidia-cuda-cccl")
      .Case("cuda",
            Header.starts_with("cuda/") ? "pip install nvidia-cuda-cccl" : "")
      .Cases({"cublas", "cublasLt"}, "pip install nvidia-cublas")
      .Case("cudnn", Header.contains("frontend")
                         ? "pip install nvidia-cudnn-frontend"
                         : "pip install nvidia-cudnn-cu13")
      .Case("cufft", "pip install nvidia-cufft")
      .Case("curand", "pip install nvidia-curand")
      .StartsWith("cusolver", "pip install nvidia-cusolver")
      .Case("cusparse", "pip install nvidia-cusparse")
      .Case("nccl", "pip install nvidia-nccl-cu13")
      .Case("nvrtc", "pip install nvidia-cuda-nvrtc")
      .Cases({"nvshmem", "nvshmemx"}, "pip install nvidia-nvshmem-cu13")
      .Case("nvtx3", "pip install nvidia-nvtx")
      .Cases({"cutlass", "cute"}, "pip install nvidia-cutlass")
      .Cases({"ATen", "c10", "torch"}, "pip install torch")
      .Case("pybind11", "pip install pybind11")
      .Case("tl",
            Header.starts_with("tl_templates/") ? "pip install tilelang" : "")
      .Default("");
}

} // namespace tl_atomic::command

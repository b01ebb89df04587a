//===- nvcc_compat.h - What nvcc declares and Clang does not ----*- C++ -*-===//

// Included before every unit, after Clang's CUDA wrapper. The result is only
// analysed and never compiled, so declarations are enough.

#ifndef TL_ATOMIC_NVCC_COMPAT_H
#define TL_ATOMIC_NVCC_COMPAT_H

#pragma clang system_header

// NOLINTBEGIN: the names are nvcc's.

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif
#ifndef __CUDA_API_VER_MAJOR__
#define __CUDA_API_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDA_API_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif

// NOLINTEND

#endif // TL_ATOMIC_NVCC_COMPAT_H

// Host-side plumbing for the runtime's GPU tests and benchmark.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <string>
#include <vector>

/// Ends the program with status 2 on a CUDA error.
inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::printf("CUDA error: %s\n", cudaGetErrorName(status));
  std::exit(2);
}

inline void finish_kernels() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class T> class device_array {
public:
  explicit device_array(size_t count) : count(count) {
    check(cudaMalloc(&pointer, count * sizeof(T)));
    check(cudaMemset(pointer, 0, count * sizeof(T)));
  }
  explicit device_array(const std::vector<T> &from)
      : device_array(from.size()) {
    check(cudaMemcpy(pointer, from.data(), count * sizeof(T),
                     cudaMemcpyHostToDevice));
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { cudaFree(pointer); }

  T *data() const { return pointer; }

  std::vector<T> read() const {
    finish_kernels();
    std::vector<T> to(count);
    check(cudaMemcpy(to.data(), pointer, count * sizeof(T),
                     cudaMemcpyDeviceToHost));
    return to;
  }

private:
  T *pointer = nullptr;
  size_t count;
};

/// Counts checks, and prints those that fail.
class report {
public:
  void expect(bool holds, const char *property, const std::string &where) {
    ++checks;
    if (!holds && ++failures <= 1000)
      std::printf("FAIL %s: %s\n", property, where.c_str());
  }

  /// Prints the totals, and returns the program's exit status.
  int finish() const {
    std::printf("%d checks, %d failed\n", checks, failures);
    return checks == 0 || failures != 0 ? 1 : 0;
  }

private:
  int checks = 0;
  int failures = 0;
};

/// The architecture whose code the kernel runs, such as 90.
template <class Kernel> int compiled_for(Kernel *kernel) {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion;
}

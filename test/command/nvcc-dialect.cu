// What nvcc accepts and Clang by default does not must parse.
//
// DEFINE: %{flags} = -std=c++17 --extended-lambda --expt-relaxed-constexpr -Xcompiler -fopenmp
// RUN: %nvcc -c -o /dev/null -w %{flags} -gencode arch=compute_80,code=compute_80 \
// RUN:   -gencode arch=compute_90a,code=compute_90a -gencode arch=compute_100f,code=compute_100f %s
// RUN: %tl-atomic --arch=80,90a,100f %s -- %{flags} -Werror -Wall 2>&1 | FileCheck %s --implicit-check-not=warning
//
// DEFINE: %{names} = -DN=1 -DV=1 -DX=1 -DY=1 -DX1=1 -DX2=1 -DWidth=1 -DHeight=1 -DDepth=1 -DPitch=1 -DFlags=1 -DFormat=1
// RUN: echo 'int sum = N + V + X + Y + X1 + X2 + Width + Height + Depth + Pitch + Flags + Format;' > %t.cu
// RUN: %nvcc -cuda -o /dev/null %{names} %t.cu
// RUN: %tl-atomic --arch=80 %t.cu -- %{names} 2>&1 | FileCheck %s
// CHECK: 0 findings in 1 file{{$| \(1 without atomics\)$}}

#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <omp.h>
// Some installations of nvcc include these unasked, so Clang must have them too.
#ifndef __clang__
#include <cstdio>
#include <ctime>
#endif

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || !defined(__CUDA_ARCH_LIST__)
#error nvcc's macros are missing
#endif
#if !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error the macros of nvcc's switches are missing
#endif
#if __CUDA_ARCH__ == 900 && (__CUDA_ARCH_SPECIFIC__ != 900 || !defined(__CUDA_ARCH_FEAT_SM90_ALL))
#error sm_90a is not specific
#endif
#if __CUDA_ARCH__ == 1000 && (__CUDA_ARCH_FAMILY_SPECIFIC__ != 1000 || defined(__CUDA_ARCH_SPECIFIC__))
#error sm_100f is not a family
#endif

struct alignas(16) Pair {
  long long a, b;
};

struct Tile {
  template <class T = int> __device__ static int size() { return 1; }
};

template <class T> __device__ int sizeOf() { return T::template size(); }

__global__ void __launch_bounds__(128, 1) kernel(int *i, float *f, float2 *f2, Pair *pair, long n,
                                                    const __grid_constant__ int c) {
  int narrowed{n};
  f += threadIdx.x, i += threadIdx.x;
  __stcs(f, __ldca(f) + __ldlu(f) + __ldcs(f));
  __stcg(i, narrowed + sizeOf<Tile>() + __reduce_add_sync(~0u, c));
  __stwb(f2, __ldcv(f2));
  *f = tex2D<float>(n, 0, 0) + tex1Dfetch<float4>(n, 0).x;
  __nanosleep(1);
  __builtin_assume(n > 0);

  int expected = __nv_atomic_load_n(i, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_compare_exchange_n(i, &expected, 1, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED,
                                 __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_or(i, __nv_atomic_fetch_xor(i, 1, __NV_ATOMIC_RELAXED), __NV_ATOMIC_RELEASE);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
#if __CUDA_ARCH__ >= 900
  atomicExch(pair, atomicCAS_block(pair, Pair{}, Pair{1, 2}));
  cooperative_groups::this_cluster().sync();
#endif
#if __CUDA_ARCH__ >= 1000
  *f2 = __fadd2_rn(f2[1], f2[2]);
#endif
}

template <class F> __global__ void apply(F f) { f(); }

void launch() {
  auto work = [] __device__() {};
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(decltype(work)));
  apply<<<1, omp_get_max_threads()>>>(work);
  fprintf(stderr, "%ld", time(nullptr));
}

double onHost(int i, unsigned u, size_t n, float f) { return min(i, 1) + max(u, i) + min(n, n) + max(f, 1.0); }
__host__ __device__ int onBoth(int i, long n) { return min(i, 1) + max(n, n); }

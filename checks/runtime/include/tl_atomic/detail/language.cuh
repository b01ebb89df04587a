// Whether this compiler can use the runtime. Any C or C++ compiler can read
// this file, so that a header which host code shares may include the runtime.

#ifndef TL_ATOMIC_DETAIL_LANGUAGE_CUH
#define TL_ATOMIC_DETAIL_LANGUAGE_CUH

#if defined(__CUDACC__) || defined(__CUDACC_RTC__) || defined(__CUDA__)
// MSVC leaves __cplusplus at 199711L.
#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#define TL_ATOMIC_ENABLED
#else
#error "tl_atomic: the runtime needs C++17 or later; compile with -std=c++17"
#endif
#endif

#endif // TL_ATOMIC_DETAIL_LANGUAGE_CUH

// Kernels that the advice rewrites. Thread i updates a slot picked by hash(),
// with small whole numbers. The int instantiations are the oracles.

__device__ inline unsigned thread_number() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int amount(unsigned lane) {
  return static_cast<int>(hash(thread_number() * 9 + lane + 1) & 14) - 7;
}

template <class T>
__device__ inline T *slot(T *cells, unsigned slots, int width, unsigned key) {
  return cells + (hash(key + 1) & (slots - 1)) * width;
}

// slow-adjacent

template <class T> __global__ void two(T *cells, unsigned slots) {
  T *p = slot(cells, slots, 2, thread_number());
  atomicAdd(p, T(amount(0)));
  atomicAdd(p + 1, T(amount(1)));
}

template <class T> __global__ void three(T *cells, unsigned slots) {
  T *p = slot(cells, slots, 3, thread_number());
  atomicAdd(p, T(amount(0)));
  atomicAdd(p + 1, T(amount(1)));
  atomicAdd(p + 2, T(amount(2)));
}

template <class T> __global__ void four(T *cells, unsigned slots) {
  T *p = slot(cells, slots, 4, thread_number());
  atomicAdd(p, T(amount(0)));
  atomicAdd(p + 1, T(amount(1)));
  atomicAdd(p + 2, T(amount(2)));
  atomicAdd(p + 3, T(amount(3)));
}

template <class T, int N> __global__ void looped(T *cells, unsigned slots) {
  T *p = slot(cells, slots, N, thread_number());
#pragma unroll
  for (int i = 0; i < N; ++i)
    atomicAdd(p + i, T(amount(i)));
}

// slow-cas-loop

template <class T, class Word, class Next>
__device__ void retry(T *cell, Next next) {
  Word *word = reinterpret_cast<Word *>(cell);
  Word old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, next(assumed));
  } while (assumed != old);
}

__device__ inline void add(int *cell, int v) {
  retry<int, int>(cell, [=](int old) { return old + v; });
}
__device__ inline void add(float *cell, float v) {
  retry<float, int>(
      cell, [=](int old) { return __float_as_int(__int_as_float(old) + v); });
}
__device__ inline void add(double *cell, double v) {
  retry<double, unsigned long long>(cell, [=](unsigned long long old) {
    return __double_as_longlong(__longlong_as_double(old) + v);
  });
}
__device__ inline void raise(int *cell, int v) {
  retry<int, int>(cell, [=](int old) { return max(old, v); });
}
__device__ inline void raise(float *cell, float v) {
  retry<float, int>(cell, [=](int old) {
    return __float_as_int(fmaxf(__int_as_float(old), v));
  });
}
__device__ inline void raise(double *cell, double v) {
  retry<double, unsigned long long>(cell, [=](unsigned long long old) {
    return __double_as_longlong(fmax(__longlong_as_double(old), v));
  });
}

__device__ inline void raise(__half *cell, __half v) {
  retry<__half, unsigned short>(cell, [=](unsigned short old) {
    return __half_as_ushort(__hmax(__ushort_as_half(old), v));
  });
}
__device__ inline void raise(short *cell, short v) {
  const unsigned shift = reinterpret_cast<size_t>(cell) % 4 * 8;
  retry<short, unsigned>(cell - shift / 16, [=](unsigned old) {
    const unsigned most = max(static_cast<short>(old >> shift), v) & 0xffff;
    return (old & ~(0xffffU << shift)) | most << shift;
  });
}

template <class T> __global__ void summed(T *cells, unsigned slots) {
  add(slot(cells, slots, 1, thread_number()), T(amount(0)));
}

template <class T> __global__ void raised(T *cells, unsigned slots) {
  raise(slot(cells, slots, 1, thread_number()),
        T(static_cast<int>(hash(~thread_number())) >> 20));
}

// slow-contended

template <class T> __global__ void by_warp(T *cells, unsigned slots) {
  atomicAdd(slot(cells, slots, 1, thread_number() / 32), T(amount(0)));
}

/// `Lanes` of 32 take part, on average.
template <class T, int Lanes> __global__ void some(T *cells, unsigned slots) {
  if (hash(~thread_number()) % 32 < Lanes)
    atomicAdd(slot(cells, slots, 1, thread_number() / 32), T(amount(0)));
}

template <class T, int Lanes> __global__ void nine(T *cells, unsigned slots) {
  if (hash(~thread_number()) % 32 >= Lanes)
    return;
  T *a = slot(cells, slots, 3, thread_number() / 32);
  T *b = a + 3 * slots;
  T *c = b + 3 * slots;
  atomicAdd(a, T(amount(0)));
  atomicAdd(a + 1, T(amount(1)));
  atomicAdd(a + 2, T(amount(2)));
  atomicAdd(b, T(amount(3)));
  atomicAdd(b + 1, T(amount(4)));
  atomicAdd(b + 2, T(amount(5)));
  atomicAdd(c, T(amount(6)));
  atomicAdd(c + 1, T(amount(7)));
  atomicAdd(c + 2, T(amount(8)));
}

/// A helper that is rewritten for another caller's sake.
template <class T> __device__ void add_amount(T *cell) {
  atomicAdd(cell, T(amount(0)));
}
template <class T, int Sharing> __global__ void helped(T *cells, unsigned slots) {
  add_amount(slot(cells, slots, 1, thread_number() / Sharing));
}

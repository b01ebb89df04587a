// RUN: %python %S/../check.py %s %t -- -std=c++20
// Facts follow the control-flow graph, and not the order of the text.

__global__ void across_a_label(int *out, int n) {
  int mine = 0, *cell = &mine;
again:
  atomicAdd(cell, 1); // expect: address-space (no fix)
  if (--n > 0) goto again;
  *out = mine;
}

__global__ void skips_the_magnitude(float *top, const float *x, bool raw) {
  float v = x[threadIdx.x];
  if (raw) goto publish;
  v = fabsf(v);
publish:
  atomicMax((int *)top, __float_as_int(v)); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(top, v);
}

__global__ void skips_the_atomic(float *top, const float *x) {
  float v = fabsf(x[threadIdx.x]);
  if (v == 0) goto done;
  atomicMax((int *)top, __float_as_int(v));
done:
  __syncthreads();
}

__global__ void backwards(float *top, const float *x, int n) {
  float v = 1;
next:
  atomicMax((int *)top, __float_as_int(v)); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(top, v);
  v = x[--n];
  if (n) goto next;
}

__global__ void out_of_two_loops(float *top, const float *x, int n) {
  float v;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      if ((v = x[i * n + j]) > 0) goto found;
  return;
found:
  atomicMax((int *)top, __float_as_int(v));
}

__global__ void into_a_loop(long long *top, const long long *x, int n) {
  if (n & 1) goto odd;
  while (n > 0) {
    --n;
  odd:
    atomicMax((unsigned long long *)top, x[--n]); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, x[--n]);
  }
}

__global__ void never_reached(long long *top, long long v) {
  goto end;
  atomicMax((unsigned long long *)top, v);
end:
  for (;;) {
    break;
    atomicMax((unsigned long long *)top, v);
  }
}

__global__ void continues(float *top, const float *x, int n) {
  for (int i = 0; i < n; ++i) {
    const float v = x[i];
    if (v < 0.0f) continue;
    atomicMax((int *)top, __float_as_int(v));
  }
  for (int i = 0; i < n; ++i) {
    if (!(x[i] > 0)) break;
    atomicMax((int *)top, __float_as_int(x[i]));
  }
}

__global__ void falls_through(float *top, float v, int mode) {
  float w = 1;
  switch (mode) {
  case 0:
    w = v;
    [[fallthrough]];
  [[unlikely]] case 1:
    atomicMax((int *)top, __float_as_int(w)); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, w);
    break;
  [[likely]] default:
    atomicMax((int *)top, __float_as_int(w));
  }
}

__global__ void hinted(float *top, float v) {
  if (v > 0) [[likely]] {
    atomicMax((int *)top, __float_as_int(v));
  }
  if (threadIdx.x == 0) [[unlikely]]
    atomicMax((int *)top, __float_as_int(v)); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, v);
}

__device__ void by_mode(int *wide, int *mine, int mode) {
  switch (mode) {
  [[likely]] case 0:
    atomicAdd(wide, 1);
    return;
  case 1:
    atomicAdd(mine, 1);
  }
}

__global__ void picks_a_case(int *out) {
  int mine = 0;
  by_mode(out, &mine, 0);
  by_mode(out, &mine, 1); // expect: address-space (no fix)
  by_mode(out, &mine, 2);
}

__global__ void short_circuits(float *top, float v, int *won) {
  *won = v > 0 && atomicMax((int *)top, __float_as_int(v)) == 0;
  *won = v <= 0 || atomicMax((int *)top, __float_as_int(v)) == 0;
  *won = v > 0 ? atomicMax((int *)top, __float_as_int(v)) : 0;
}

__global__ void ranges(float *top, const float *x) {
  const float parts[] = {x[0], x[1]}, sizes[] = {fabsf(x[0]), fabsf(x[1])};
  for (const float v : sizes) atomicMax((int *)top, __float_as_int(v));
  for (const float v : parts) atomicMax((int *)top, __float_as_int(v)); // expect: minmax-sign (unsafe)
  // FIXED: for (const float v : parts) tl_atomic::store_max(top, v);
}

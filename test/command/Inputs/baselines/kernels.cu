// What the baselines beside this file were written from.

__global__ void twice(short *p) {
  atomicAdd(p, 1);
  atomicAdd(p, 1);
}

template <class T> __global__ void least(T *p, T v) {
  atomicMin((unsigned *)p,
            (unsigned)v);
}
template __global__ void least(int *, int);

// RUN: %python %S/../check.py %s %t -- --extended-lambda
// The user's functors are searched in the library's kernel that runs them.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

struct Append {
  int *size, *items;
  __device__ void operator()(int i) const {
    items[atomicAdd_block(size, 1)] = i; // expect: scope (unsafe): adds to 'size' with block scope
  }
};

struct Keep {
  int *size, *items;
  const int *wanted;
  __device__ void operator()(int i) const {
    if (wanted[i])
      items[(*size)++] = i; // expect: lost-update (unsafe)
    // FIXED: items[atomicAdd(size, 1)] = i;
  }
};

void run(int *size, int *items, const int *wanted, int count) {
  const thrust::counting_iterator<int> first(0);
  thrust::for_each_n(thrust::device, first, count, Append{size, items});
  thrust::for_each_n(thrust::device, first, count, Keep{size, items, wanted});
  thrust::for_each_n(thrust::device, first, count, [=] __device__(int i) { items[i] += wanted[i]; });
  // One element makes one thread.
  thrust::for_each_n(thrust::device, first, 1, [=] __device__(int) { *size += count; });
}

// RUN: %python %S/../check.py %s %t
// A compare-exchange refreshes the expected value, unless the loop resets it.
#include <cuda/atomic>

__global__ void resets(int *p, int by) {
  cuda::atomic_ref<int> cell(*p);
  const int first = cell.load();
  for (;;) {
    int expected = first;
    if (cell.compare_exchange_weak(expected, first * by)) break; // expect: cas-loop (no fix): stale
  }
}
__global__ void refreshes(int *p, int by) {
  cuda::atomic_ref<int> cell(*p);
  int expected = cell.load();
  while (!cell.compare_exchange_weak(expected, expected * by)) {}
}

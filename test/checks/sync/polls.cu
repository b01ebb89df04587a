// RUN: %python %S/../check.py %s %t
// Waits that are more than a loop around one load.

__global__ void reloads(const int *flag, int *out) {
  int seen = *flag;
  while (seen == 0)
    seen = *flag; // expect: spin-wait
    // FIXED: seen = *static_cast<const volatile int *>(flag);
  *out = seen;
}

__global__ void awaits_all(const int *flags, int ranks, int *out) {
  for (bool done = false; !done;) {
    done = true;
    for (int rank = 0; rank < ranks; ++rank)
      done &= flags[rank] != 0; // expect: spin-wait
  }
  *out = 1;
}

__global__ void finds_free_colour(const int *colours, int degree, int *out) {
  int colour = 0;
  for (bool taken = true; taken;) {
    taken = false;
    for (int at = 0; at < degree; ++at)
      if (colours[at] == colour) {
        taken = true;
        ++colour;
      }
  }
  out[threadIdx.x] = colour;
}

__global__ void runs_once(const int *enabled, int *out) {
  int sum = 0;
  for (bool first = true; first && *enabled; first = false)
    sum += threadIdx.x;
  out[threadIdx.x] = sum;
}

// An earlier loop finds the flag.
__global__ void looks_up(const int *flags, const int *sizes, int rank) {
  int start = 0;
  for (int each = 0; each < rank; ++each)
    start += sizes[each];
  while (flags[start] == 0) {} // expect: spin-wait
}

__global__ void gives_up(const int *flag, int *failed) {
  for (int tries = 0; *flag != 7;) // expect: spin-wait
    if (++tries == 1000000)
      break;
}

__global__ void iterates(const int *enabled, float *out) {
  float x = 0;
  for (int trip = 0; trip < 100000 && *enabled; ++trip)
    x = x * x + 0.25f;
  out[threadIdx.x] = x;
}

__device__ bool differs(const unsigned *words, int count, unsigned mask) {
  for (int at = 0; at < count; ++at)
    if ((words[at] & 0x55555555) != (words[at] & mask))
      return true;
  return false;
}

__global__ void searches_masks(const unsigned *words, int count, int *out) {
  int bit = 31;
  while (bit >= 0 && !differs(words, count, 1u << bit))
    --bit;
  *out = bit;
}

__global__ void some_lanes_look_back(int *carries, int *out) {
  const int from = int(blockIdx.x) - 1 - int(threadIdx.x);
  int carry = -1;
  do {
    if (from >= 0)
      carry = carries[from]; // expect: spin-wait: 'carries'
  } while (__any_sync(~0u, carry == 0));
  out[blockIdx.x * 32 + threadIdx.x] = carry;
}

__global__ void waits_until_deadline(const int *go, unsigned long long deadline) {
  unsigned long long now = 0;
  while (*go == 0 && now < deadline) // expect: spin-wait: 'go'
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
}

// The flag only saves the rest of the work.
__global__ void compares_until_unequal(const int *a, const int *b, int size, int *equal) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += blockDim.x * gridDim.x) {
    if (!*equal)
      return;
    if (a[i] != b[i]) {
      atomicAnd(equal, 0);
      return;
    }
  }
}

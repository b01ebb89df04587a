// Message passing. Readers first pull the stale message into their L1 cache, so
// an acquire that does nothing shows at once.

#include "device.cuh"

#include <tl_atomic/atomic.cuh>

namespace ta = tl_atomic;

/// Few enough blocks for all to be resident, since they wait for each other.
constexpr unsigned blocks = 16;
constexpr unsigned threads = 128;

/// An ordinary cached load, which the compiler may not merge with another.
static __device__ unsigned read_cached(const unsigned *p) {
  unsigned value;
  asm volatile("ld.ca.u32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
  return value;
}

static __device__ void wait_for_all(unsigned *arrived, unsigned seen) {
  // Depending on what was seen makes the stale read finish first.
  if (__syncthreads_or(static_cast<int>(seen)) == 0 && threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < blocks) {
    }
  }
  __syncthreads();
}

enum class way { store_load, exchange_compare, add_add, max_max, lanes };

/// Even blocks send to odd ones, through a flag of type T.
template <class T>
static __global__ void
pass(way how, cuda::memory_order send, cuda::memory_order receive, T *flags,
     unsigned *messages, unsigned *arrived, unsigned *stale) {
  T *flag = flags + blockIdx.x / 2 * 32;
  unsigned *message = messages + blockIdx.x / 2 * 32;
  wait_for_all(arrived, read_cached(message));
  if (threadIdx.x != 0)
    return;
  const int ones[4] = {1, 1, 1, 1};
  const int zeros[4] = {};

  if (blockIdx.x % 2 == 0) {
    *message = 1;
    switch (how) {
    case way::store_load:
      return ta::store(flag, 1, send);
    case way::exchange_compare:
      return (void)ta::exchange(flag, 1, send);
    case way::add_add:
      return ta::store_add(flag, 1, send);
    case way::max_max:
      return ta::store_max(flag, 1, send);
    case way::lanes:
      return ta::store_add<4>(flag, ones, send);
    }
  }
  const auto poll = [&]() -> T {
    switch (how) {
    case way::store_load:
      return ta::load(flag, receive);
    case way::exchange_compare:
      return ta::compare_and_swap(flag, 1, 2, receive);
    case way::add_add:
      return ta::fetch_add(flag, 0, receive);
    case way::max_max:
      return ta::fetch_max(flag, 0, receive);
    default:
      return ta::fetch_add<4>(flag, zeros, receive).z;
    }
  };
  while (static_cast<float>(poll()) == 0) {
  }
  if (read_cached(message) != 1)
    atomicAdd(stale, 1);
}

/// Every thread sends through one contended counter, and reads as many messages
/// as the counter says were sent. A relaxed update stands between fences.
static __global__ void gather(cuda::memory_order order, uint16_t *counter,
                              unsigned *messages, unsigned *arrived,
                              unsigned *stale) {
  const auto count_messages = [&] {
    unsigned sum = 0;
    for (unsigned i = 0; i < blocks * threads; ++i)
      sum += read_cached(messages + i);
    return sum;
  };
  wait_for_all(arrived, count_messages());
  messages[blockIdx.x * threads + threadIdx.x] = 1;
  if (order == cuda::memory_order_relaxed)
    __threadfence();
  const unsigned before = ta::fetch_add(counter, 1, order);
  if (order == cuda::memory_order_relaxed)
    __threadfence();
  if (count_messages() <= before)
    atomicAdd(stale, 1);
}

/// Thread 0 of block 0 owns the second byte of a word, and uses it as ordinary
/// memory while all the others update the rest.
template <class T>
static __global__ void share_word(unsigned char *word, unsigned *lost) {
  if (blockIdx.x != 0) {
    ta::store_add(reinterpret_cast<T *>(word), 1);
    return;
  }
  volatile unsigned char *own = word + sizeof(T);
  for (unsigned i = 0; threadIdx.x == 0 && i < 2000; ++i) {
    *own = i;
    *lost += *own != i % 256;
  }
}

/// One thread stores to a narrow cell and loads it back. Through its word, the
/// others meanwhile add 0 to that cell and 1 to the next. The memory model
/// leaves this open, so it is the hardware that is tested.
template <class T> static __global__ void mix_sizes(T *cells, unsigned *lost) {
  if (blockIdx.x != 0) {
    for (int i = 0; i < 3; ++i) {
      ta::store_add(cells, 0);
      ta::store_add(cells + 1, 1);
    }
    return;
  }
  for (unsigned i = 0; threadIdx.x == 0 && i < 2000; ++i) {
    const auto value = static_cast<T>(i * 0x0101);
    ta::store(cells, value);
    *lost += ta::load(cells) != value;
  }
}

template <class T>
static void test_mixed_sizes(report &tests, const char *name) {
  constexpr unsigned adders = 63;
  const device_array<T> cells(4);
  const device_array<unsigned> lost(1);
  mix_sizes<<<1 + adders, threads>>>(cells.data(), lost.data());
  tests.expect(lost.read()[0] == 0, "store", name);
  tests.expect(cells.read()[1] == static_cast<T>(3 * adders * threads),
               "result", name);
}

template <class T> static void test_type(report &tests, const char *name) {
  const cuda::memory_order orders[][2] = {
      {cuda::memory_order_release, cuda::memory_order_acquire},
      {cuda::memory_order_release, cuda::memory_order_consume},
      {cuda::memory_order_acq_rel, cuda::memory_order_acq_rel},
      {cuda::memory_order_seq_cst, cuda::memory_order_seq_cst}};
  for (int how = 0; how <= static_cast<int>(way::lanes); ++how)
    for (const auto &order : orders) {
      const device_array<T> flags(blocks * 32);
      const device_array<unsigned> messages(blocks * 32), arrived(1), stale(1);
      pass<<<blocks, threads>>>(static_cast<way>(how), order[0], order[1],
                                flags.data(), messages.data(), arrived.data(),
                                stale.data());
      tests.expect(stale.read()[0] == 0, "message",
                   std::string(name) + " way " + std::to_string(how));
    }
  if constexpr (sizeof(T) < 4) {
    const device_array<unsigned char> word(4);
    const device_array<unsigned> lost(1);
    share_word<T><<<64, threads>>>(word.data(), lost.data());
    tests.expect(lost.read()[0] == 0, "neighbour", name);
  }
}

int main() {
  report tests;
  test_type<uint8_t>(tests, "uint8");
  test_type<int16_t>(tests, "int16");
  test_type<int>(tests, "int32");
  test_type<int64_t>(tests, "int64");
  test_type<__half>(tests, "half");
  test_type<__nv_bfloat16>(tests, "bf16");
  test_type<float>(tests, "float");
  test_type<double>(tests, "double");

  for (const auto order :
       {cuda::memory_order_acq_rel, cuda::memory_order_relaxed}) {
    const device_array<uint16_t> counter(2);
    const device_array<unsigned> messages(blocks * threads), arrived(1),
        stale(1);
    gather<<<blocks, threads>>>(order, counter.data(), messages.data(),
                                arrived.data(), stale.data());
    tests.expect(stale.read()[0] == 0, "message", "contended uint16");
  }
  test_mixed_sizes<uint8_t>(tests, "uint8");
  test_mixed_sizes<uint16_t>(tests, "uint16");
  return tests.finish();
}

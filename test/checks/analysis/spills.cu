// RUN: %python %S/../check.py %s %t
// Any operator whose result can leave a lane spills, unless the lane is cut.
#include <cstdint>

template <class F> __device__ void update(void *p, F merge) {
  unsigned *word = (unsigned *)(size_t(p) & ~size_t(3)), old = *word, seen;
  const unsigned shift = (size_t(p) & 3) * 8;
  do {
    seen = old;
    old = atomicCAS(word, seen, merge(seen & ~(0xffu << shift), seen >> shift & 0xff, shift));
  } while (old != seen);
}
#define MERGE [=](unsigned rest, unsigned lane, unsigned shift)

__global__ void spills(uint8_t *p, uint8_t u, int8_t s) {
  update(p, MERGE { return rest | (lane + u) << shift; }); // expect: cas-loop (unsafe): carry
  // FIXED: update(p, MERGE { return rest | ((lane + u) & 0xffu) << shift; });
  update(p, MERGE { return rest | (lane - u) << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | ((lane - u) & 0xffu) << shift; });
  update(p, MERGE { return rest | (lane * u) << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | ((lane * u) & 0xffu) << shift; });
  update(p, MERGE { return rest | (lane << 1) << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | ((lane << 1) & 0xffu) << shift; });
  update(p, MERGE { return rest | -lane << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | (-lane & 0xffu) << shift; });
  update(p, MERGE { return rest | ~lane << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | (~lane & 0xffu) << shift; });
  update(p, MERGE { return rest | ~(lane & u) << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | (~(lane & u) & 0xffu) << shift; });
  update(p, MERGE { return rest | ++lane << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | (++lane & 0xffu) << shift; });
  update(p, MERGE { lane *= u; return rest + (lane << shift); }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { lane *= u; return rest + ((lane & 0xffu) << shift); });
  update(p, MERGE { return rest | (lane * u + 1) << shift; }); // expect: cas-loop (unsafe)
  // FIXED: update(p, MERGE { return rest | ((lane * u + 1) & 0xffu) << shift; });
  update(p, MERGE { return rest | (lane | s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((lane | s) & 0xffu) << shift; });
  update(p, MERGE { return rest ^ (lane ^ s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest ^ ((lane ^ s) & 0xffu) << shift; });
  update(p, MERGE { return rest | (int8_t(lane) & s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((int8_t(lane) & s) & 0xffu) << shift; });
  update(p, MERGE { return rest | (int8_t(lane) / s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((int8_t(lane) / s) & 0xffu) << shift; });
  update(p, MERGE { return rest | (int8_t(lane) % s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((int8_t(lane) % s) & 0xffu) << shift; });
  update(p, MERGE { return rest | (int8_t(lane) >> 1) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((int8_t(lane) >> 1) & 0xffu) << shift; });
  update(p, MERGE { return rest | min(int8_t(lane), s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | (min(int8_t(lane), s) & 0xffu) << shift; });
  update(p, MERGE { return rest | (int8_t(lane) > s ? int8_t(lane) : s) << shift; }); // expect: cas-loop (unsafe): sign
  // FIXED: update(p, MERGE { return rest | ((int8_t(lane) > s ? int8_t(lane) : s) & 0xffu) << shift; });
}

__global__ void stay_in_the_lane(uint8_t *p, uint8_t u, int8_t s) {
  update(p, MERGE { return rest | ((lane - u) & 0xff) << shift; });
  update(p, MERGE { return rest | uint8_t(lane * u) << shift; });
  update(p, MERGE { return rest | (lane + u) % 256 << shift; });
  update(p, MERGE { return rest | min(lane + u, 255u) << shift; });
  update(p, MERGE { return rest | (lane > u ? lane - u : 0) << shift; });
  update(p, MERGE { return rest | (lane == 255 ? lane : lane + 1) << shift; });
  update(p, MERGE { return rest | (lane + u) / 2 << shift; });
  update(p, MERGE { return rest | (lane * u >> 8) << shift; });
  update(p, MERGE { return rest | (255 - lane) << shift; });
  update(p, MERGE { return rest | (lane | u) << shift; });
  update(p, MERGE { return rest | (lane ^ u) << shift; });
  update(p, MERGE { return rest | (lane & s) << shift; });
  update(p, MERGE { return rest | (lane / u) << shift; });
  update(p, MERGE { return rest | (lane >> 1) << shift; });
  update(p, MERGE { return rest | max(lane, unsigned(u)) << shift; });
}

// RUN: %python %S/../check.py %s %t
// Code that no call spells out is run too.

struct Flush {
  int *cell;
  int pending = 1;
  __device__ Flush(int *cell) : cell(cell) {}
  __device__ ~Flush() { atomicAdd(cell, pending); }
  __device__ void add(int n) { pending += n; }
};
struct HasMember {
  Flush flush;
  __device__ HasMember(int *cell) : flush(cell) {}
};
struct HasBase : Flush {
  using Flush::Flush;
};
struct Both : Flush {
  Flush second;
  __device__ Both(int *a, int *b) : Flush(a), second(b) {}
  __device__ ~Both() { add(1); }
};

__global__ void destructors(int *out, int n) {
  int mine = 0;
  { Flush f(&mine); } // expect: address-space (no fix)
  { HasMember m(&mine); } // expect: address-space (no fix)
  { HasBase b(&mine); } // expect: address-space (no fix)
  { Both b(out, &mine); } // expect: address-space (no fix)
  { Both b(&mine, out); } // expect: address-space (no fix)
  Flush(&mine).add(n); // expect: address-space (no fix)
  { const Flush &kept = Flush(&mine); } // expect: address-space (no fix)

  { Flush f(out); }
  { HasMember m(out); }
  { HasBase b(out); }
  { Both b(out, out + 1); }
  Flush(out).add(n);
  {
    Flush moved(&mine);
    moved.cell = out;
  }
  out[1] = mine;
}

__global__ void leaves_early(int *out, int n) {
  int mine = 0;
  Flush f(&mine); // expect: address-space (no fix)
  if (n == 0) return;
  f.cell = out;
}

template <class F> struct Deferred {
  F action;
  __device__ ~Deferred() { action(); }
};
template <class F> __device__ Deferred<F> defer(F action) { return {action}; }

__global__ void deferred(long long *top, long long v) {
  auto wrong = defer([=] { atomicMax((unsigned long long *)top, v); }); // expect: minmax-sign (unsafe)
  // FIXED: auto wrong = defer([=] { tl_atomic::store_max(top, v); });
  auto right = defer([=] { atomicMax(top, v); });
}

struct Ticket {
  int number;
  __device__ Ticket(int *next) : number(atomicAdd(next, 1)) {}
  __device__ Ticket(int *all, int queue) : Ticket(all + queue) {}
};
struct Lowest {
  int *cell;
  int bid;
  unsigned before = atomicMin((unsigned *)cell, (unsigned)bid); // expect: minmax-sign (unsafe)
  // FIXED: unsigned before = tl_atomic::fetch_min(cell, bid);
  __device__ Lowest(int *cell, int bid) : cell(cell), bid(bid) {}
};
struct Slot {
  int *next;
  int index = atomicAdd(next, 1);
};

__global__ void initialisers(int *out, int bid) {
  int mine[2] = {};
  out[1] = Ticket(mine).number; // expect: address-space (no fix)
  out[2] = Ticket(mine, 1).number; // expect: address-space (no fix)
  out[3] = Ticket(out).number + Ticket(out, 1).number;
  out[4] = Lowest(out, bid).before;
  out[5] = Slot{out}.index;
}

struct Counter {
  __device__ virtual void bump(int *p) { ++*p; }
};
struct SharedCounter : Counter {
  __device__ void bump(int *p) override { atomicAdd(p, 1); }
};
struct OwnCounter final : SharedCounter {
  __device__ void bump(int *p) override { *p += 1; }
};
__device__ void through(Counter &c, int *p) { c.bump(p); }
__device__ void through_middle(SharedCounter *c, int *p) { c->bump(p); }

__global__ void virtual_calls(int *out, SharedCounter *unknown, OwnCounter *last) {
  int mine = 0;
  Counter plain;
  SharedCounter shared;
  OwnCounter own;
  through(shared, &mine); // expect: address-space (no fix)
  own.SharedCounter::bump(&mine); // expect: address-space (no fix)

  through(shared, out);
  through(plain, &mine);
  through_middle(&own, &mine);
  through_middle(unknown, &mine);
  last->bump(&mine);
  Counter *either = *out ? &plain : static_cast<Counter *>(&own);
  either->bump(&mine);
  *out = mine;
}

// An override is judged by itself, whoever calls it.
struct Reducer {
  __device__ virtual void put(long long *p, long long v) = 0;
};
struct Greatest : Reducer {
  __device__ void put(long long *p, long long v) override {
    atomicMax((unsigned long long *)p, v); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(p, v);
  }
};
__global__ void reduce(Reducer *r, long long *p) { r->put(p, p[1]); }

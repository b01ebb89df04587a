// RUN: %python %S/../check.py %s %t --strict
// What the memory model does not promise. test_races.py sees it quiet by default.

__global__ void barrier_for_acquire(float *partial, unsigned *done, float *out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = 1;
    __threadfence();
    last = atomicAdd(done, 1u) == gridDim.x - 1; // expect: fence: (strict)
    // FIXED: last = atomicAdd(done, 1u) == gridDim.x - 1;
    // FIXED-NEXT: __threadfence();
  }
  __syncthreads();
  if (last)
    out[threadIdx.x] = partial[threadIdx.x];
}

__global__ void in_step(float *out) {
  __shared__ volatile float lanes[64];
  lanes[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    lanes[threadIdx.x] += lanes[threadIdx.x + 1]; // expect: barrier (no fix): (strict)
}

__global__ void loaded_index(int *bins, const int *in) {
  bins[in[threadIdx.x]] += 1; // expect: lost-update (unsafe): if their loaded indices agree
}

__global__ void filters(int *peak) {
  if (*peak < threadIdx.x) // expect: lost-update (no fix): tests 'peak' with a plain read
    atomicMax(peak, int(threadIdx.x));
}

__global__ void last_one_wins(int *out) { *out = threadIdx.x; } // expect: barrier (no fix): (strict)

__global__ void in_order(volatile int *turn) {
  while (*turn != blockIdx.x) {} // expect: spin-wait (no fix): blocks need not start in order
  *turn = blockIdx.x + 1;
}

__global__ void waits_for_peer(const volatile int *from_peer, const float *in, float *out) {
  while (*from_peer == 0) {} // expect: fence: may miss what a peer or the host wrote to 'in'
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void releases_to_nobody(unsigned *signal) {
  asm volatile("red.release.cta.global.add.u32 [%0], 1;" ::"l"(signal) : "memory"); // expect: scope: no thread in that scope reads it; give it system scope (strict)
}

__global__ void unlocks_plainly(int *mutex, int *cell) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(mutex, 0, 1) != 0) {}
  __threadfence();
  *cell += blockIdx.x;
  __threadfence();
  *mutex = 0; // expect: spin-wait (no fix): by a plain store
}

__global__ void weak_load_in_asm(int *ready, int *fenced) {
  int seen;
  do
    asm volatile("ld.global.cg.b32 %0, [%1];" : "=r"(seen) : "l"(ready)); // expect: spin-wait (no fix): (strict)
  while (seen == 0);
  do {
    __threadfence_block();
    asm volatile("ld.global.cg.b32 %0, [%1];" : "=r"(seen) : "l"(fenced));
  } while (seen == 0);
}

__global__ void slices_that_may_fold(float *sums, const float *in, int stride, int slices) {
  atomicAdd_block(&sums[blockIdx.x * stride / slices], in[threadIdx.x]); // expect: scope: may use the same element
}

__global__ void releases_to_the_device_alone(int *buffer, int *flag) {
  *buffer = 1;
  __threadfence(); // expect: scope: a peer or the host
  atomicExch_system(flag, 1);
}

__global__ void greets_its_peers_plainly(int **flags, int rank, int round) {
  flags[threadIdx.x][rank] = round; // expect: spin-wait (no fix): (strict)
  while (((volatile int *)flags[rank])[threadIdx.x] != round) {}
}

__global__ void awaits_words(const uint2 *lines, int ranks, unsigned *out) {
  unsigned words[8][2];
  for (bool done = false; !done;) {
    done = true;
    for (int rank = 0; rank < ranks; ++rank) {
      asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(words[rank][0]), "=r"(words[rank][1]) : "l"(lines + rank)); // expect: spin-wait (no fix)
      done &= words[rank][1] != 0;
    }
  }
  *out = words[0][0];
}

__global__ void acquires_for_block(int *slots, const float *received, float *out) {
  slots[1] = 0;
  while (*(volatile int *)&slots[2] == 0) {}
  __threadfence_block(); // expect: scope: a peer or the host hands 'received' to thread 0 of block 0 through 'slots'
  out[threadIdx.x] = received[threadIdx.x];
}

static __device__ void never_called(int *out) {
  __shared__ int owner;
  owner = threadIdx.x; // expect: barrier (no fix): 'owner'
  __syncthreads();
  atomicAdd(out, owner);
}

__global__ void __launch_bounds__(64) tells_round_plainly(const volatile int *theirs, int *mine, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0) {
      while (*theirs != round) {}
      *mine = round + 1; // expect: spin-wait (no fix): sets 'mine' by a plain store
    }
    __syncthreads();
  }
}

__global__ void marks_chunk_plainly(int *marks, int *counter) {
  const int chunk = atomicAdd(counter, 1);
  marks[chunk] = 1; // expect: spin-wait (no fix): sets 'marks' by a plain store
  while (((volatile int *)marks)[chunk / 2] == 0) {}
}

struct Workers {
  int *idle;
};

__global__ void polls_count_for_block(Workers given, int *out) {
  __shared__ Workers kept;
  if (threadIdx.x == 0) {
    kept = given;
    atomicAdd(kept.idle, 1);
  }
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd_block(kept.idle, 0); // expect: scope: block scope
}

__global__ void __launch_bounds__(64) refills_next_tile(const int *starts, int total, int *out) {
  __shared__ int owners[64];
  for (int done = 0; done < total; done += 64) {
    if (starts[threadIdx.x] - done < 64)
      owners[starts[threadIdx.x] - done] = threadIdx.x; // expect: barrier (unsafe): 'owners'
    __syncthreads();
    if (starts[64 + threadIdx.x])
      out[done + threadIdx.x] = owners[threadIdx.x];
  }
}

__global__ void degrees(const int *rows, const int *columns, float *degree) {
  for (int at = rows[threadIdx.x]; at < rows[threadIdx.x + 1]; ++at)
    degree[columns[at]] += 1.0f; // expect: lost-update (unsafe): (strict)
}

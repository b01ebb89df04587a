// RUN: %python %S/../check.py %s %t
// Indices and bounds that the inputs give.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void last_element(const int *in, int *out, int n) {
  extern __shared__ int sums[];
  if (threadIdx.x < n)
    sums[threadIdx.x] = in[threadIdx.x];
  out[INDEX] = sums[n - 1]; // expect: barrier (unsafe): may read 'sums' before thread 0 of block 0 writes it
}

__global__ void columns(const int *in, int *out, int width) {
  extern __shared__ int cells[];
  cells[threadIdx.x] = in[INDEX];
  int sum = 0;
  if (threadIdx.x < width)
    for (int at = threadIdx.x; at < blockDim.x; at += width)
      sum += cells[at]; // expect: barrier (unsafe): may read 'cells' before thread 1 of block 0 writes it
  out[INDEX] = sum;
}

__global__ void next_array_begins_at_the_extent(const int *in, int *out, int n) {
  extern __shared__ int buffer[];
  int *const second = buffer + n;
  second[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x < n)
    buffer[threadIdx.x] = in[INDEX];
  out[INDEX] = second[0];
}

__global__ void extent_is_the_block(const int *in, int *out, int n) {
  extern __shared__ int buffer[];
  int *const second = buffer + n;
  second[threadIdx.x] = 1;
  __syncthreads();
  buffer[threadIdx.x] = in[INDEX];
  if (threadIdx.x < n)
    out[INDEX] = second[threadIdx.x];
}

__global__ void cleared_below_a_loaded_count(const int *counts, const int *in, int *out) {
  __shared__ int bins[256];
  const int used = counts[blockIdx.x];
  for (int at = threadIdx.x; at < used; at += blockDim.x)
    bins[at] = 0;
  atomicAdd(&bins[in[INDEX]], 1); // expect: barrier (unsafe): may add to 'bins' before thread 0 of block 0 clears it
  __syncthreads();
  out[INDEX] = bins[threadIdx.x];
}

__global__ void search(const int *offsets, int *out, int n) {
  extern __shared__ int table[];
  for (int at = threadIdx.x; at < n; at += blockDim.x)
    table[at] = offsets[at];
  int low = 0, high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (table[middle] <= INDEX) // expect: barrier (unsafe): may read 'table' before thread 0 of block 0 writes it
      low = middle + 1;
    else
      high = middle;
  }
  out[INDEX] = low;
}

__global__ void queue_is_read_too_early(const int *in, int *out) {
  __shared__ int size, queue[256];
  if (threadIdx.x == 0)
    size = 0;
  __syncthreads();
  if (in[INDEX])
    queue[atomicAdd(&size, 1)] = threadIdx.x;
  out[INDEX] = queue[threadIdx.x]; // expect: barrier (unsafe): may read 'queue' before thread 32 of block 0 writes it
}

__global__ void unrolled_tree(const float *in, float *out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = in[INDEX];
  if (threadIdx.x < 128)
    out[INDEX] = sums[threadIdx.x + 128]; // expect: barrier (unsafe): may read 'sums' before thread 128 of block 0 writes it
}

__global__ void last_warp_sums(const float *in, float *out) {
  __shared__ float sums[32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane == 0)
    sums[warp] = in[INDEX];
  if (warp == blockDim.x / 32 - 1)
    out[INDEX] = sums[lane]; // expect: barrier (unsafe): may read 'sums' before thread 0 of block 0 writes it
}

// Each warp has four cells, and the host gives it no more to fill.
__global__ __launch_bounds__(64) void slices(const int *counts, int *out) {
  __shared__ int cells[8];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane < counts[blockIdx.x * 2 + warp])
    cells[warp * 4 + lane] = lane;
  __syncwarp();
  out[INDEX] = cells[warp * 4];
}

__global__ void passed_through_global_memory(float *scratch, float *out) {
  float *const own = scratch + blockIdx.x * 64;
  if (threadIdx.x < 64)
    own[threadIdx.x] = threadIdx.x;
  out[INDEX] = own[0]; // expect: barrier (unsafe): may read 'scratch' before thread 0 of block 0 writes it
}

__global__ void drops_the_channel(const float *in, const float *scale, float *out, int h, int w, int n) {
  for (int at = INDEX; at < n; at += blockDim.x * gridDim.x)
    out[at / w % h * w + at % w] += in[at] * scale[at / w / h]; // expect: lost-update (unsafe): may update 'out' between the read and the write of thread 0 of block 0
}

__global__ void keeps_the_channel(const float *in, const float *scale, float *out, int h, int w, int n) {
  for (int at = INDEX; at < n; at += blockDim.x * gridDim.x)
    out[(at / w / h * h + at / w % h) * w + at % w] += in[at] * scale[at / w / h];
}

__global__ void splits_of_a_tile(const float *in, float *out, int splits) {
  out[blockIdx.x / splits * 128 + threadIdx.x] += in[blockIdx.x % splits]; // expect: lost-update (unsafe): may update 'out' between the read and the write of thread 0 of block 0
}

__global__ void copies_of_a_sum(const float *in, float *out, int copies) {
  atomicAdd_block(out + (blockIdx.x & (copies - 1)), in[INDEX]); // expect: scope: thread 0 of block 0 adds to 'out' with block scope
  // FIXED: atomicAdd(out + (blockIdx.x & (copies - 1)), in[INDEX]);
}

__global__ void halo(const float *in, float *out) {
  for (int step = 0; step < 2; ++step)
    atomicAdd_block(out + INDEX + step, in[INDEX]); // expect: scope: thread 0 of block 1 adds to 'out' with block scope
}

__global__ void bit_of_a_ticket(unsigned *next, unsigned *taken, unsigned *out) {
  const unsigned slot = atomicAdd(next, 1u);
  atomicOr_block(taken + slot / 32, 1u << slot % 32); // expect: scope: thread 0 of block 0 updates 'taken' with block scope
  out[slot] = 1;
}

__global__ void __launch_bounds__(64) fills_own_slice(const int *counts, const int *in, int *out) {
  __shared__ int slices[64];
  int *own = slices + threadIdx.x / 32 * 32;
  for (int at = threadIdx.x % 32; at < counts[threadIdx.x / 32]; at += 32)
    own[at] = in[at];
  __syncwarp();
  out[threadIdx.x] = own[0];
}

// A loaded count is taken to fit the slice that each warp has.
__global__ void __launch_bounds__(64) copies_into_own_slice(const int *counts, const int *in, int *out) {
  __shared__ int slices[2][32];
  int *const own = slices[threadIdx.x / 32];
  const int count = counts[threadIdx.x / 32];
  for (int at = threadIdx.x % 32; at < count; at += 32)
    own[at] = in[at];
  __syncwarp();
  out[threadIdx.x] = own[1];
}

__global__ void __launch_bounds__(128) carves_after_loaded_length(const int *sizes, float *out) {
  extern __shared__ float carved[];
  float *const sums = carved + sizes[0], *const terms = sums + 32;
  terms[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < sizes[1])
    sums[threadIdx.x] = terms[threadIdx.x % 32];
}

__global__ void __launch_bounds__(64) fills_slices_of_paths(const int *sizes, int *out) {
  extern __shared__ int words[];
  const int length = sizes[blockIdx.x], path = threadIdx.x / 32;
  int *const from = words, *const to = words + length;
  if (threadIdx.x % 32 == 0 && path < sizes[gridDim.x])
    to[path * length] = from[path * length] + 1;
}

// The second row shows how many threads a block has.
__global__ void fills_two_rows(const float *in, float *out) {
  __shared__ float rows[256];
  rows[threadIdx.x] = in[threadIdx.x];
  rows[128 + threadIdx.x] = in[threadIdx.x] * 2;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 2)
    out[threadIdx.x] = rows[threadIdx.x + 64] + rows[threadIdx.x + 192];
}

__global__ void __launch_bounds__(64) sums_in_own_row(const int *lengths, const float *in, float *out) {
  __shared__ float sums[64];
  float *const row = sums + threadIdx.x / 32 * 32;
  row[threadIdx.x % 32] = 0;
  __syncthreads();
  for (int j = threadIdx.x % 32; j < lengths[blockIdx.x]; j += 32)
    row[j] += in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = sums[threadIdx.x];
}

struct Change {
  float position[4], angles[4];
  int size;
};

__global__ void __launch_bounds__(32) turns_own_angles(Change *changes) {
  Change &own = changes[blockIdx.x];
  if (threadIdx.x < 4)
    own.position[threadIdx.x] += 1;
  for (int i = threadIdx.x * 5; i < own.size; i += 160)
    own.angles[i] += 1;
}

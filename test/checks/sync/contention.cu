// RUN: %python %S/../check.py %s %t
// A plain update at a loaded index is reported where the code shows that indices repeat.

__global__ void shared_counters(const int *in, int *out) {
  __shared__ int counts[64];
  counts[threadIdx.x] = 0;
  __syncthreads();
  counts[in[threadIdx.x]] += 1; // expect: lost-update (unsafe): if their loaded indices agree
  // FIXED: atomicAdd(&counts[in[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}

__global__ void column_for_each_thread(const int *in, int *out) {
  __shared__ int counts[16][64];
  counts[in[threadIdx.x]][threadIdx.x] += 1;
  __syncthreads();
  out[threadIdx.x] = counts[0][threadIdx.x];
}

__global__ void bins(const float *x, const unsigned char *bytes, const unsigned *keys, int *a, int *b, int *c, int *d, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[min(n - 1, int(x[i] * 10))] += 1; // expect: lost-update (unsafe)
  b[bytes[i]] += 1;                   // expect: lost-update (unsafe)
  c[keys[i] % n] += 1;                // expect: lost-update (unsafe)
  if (i > d[keys[i] / 8])
    d[keys[i] / 8] = i; // expect: lost-update (unsafe)
}

__global__ void index_taken_apart(const int *at, float *image, int width, int pitch) {
  const int i = at[threadIdx.x];
  image[i / width * pitch + i % width] += 1;
}

__global__ void bitmap(const unsigned *nodes, unsigned *seen) {
  const unsigned node = nodes[threadIdx.x];
  seen[node >> 5] |= 1u << (node & 31); // expect: lost-update (unsafe)
}

__global__ void packed_number(const unsigned *nodes, unsigned *marks) { marks[nodes[threadIdx.x] >> 5] |= 1u; }

__global__ void buckets(const int *keys, int *sizes, int *slots) {
  const int key = keys[threadIdx.x];
  const int slot = sizes[key]++; // expect: lost-update (unsafe)
  slots[key * 64 + slot] = threadIdx.x;
}

__global__ void own_bucket(const int *keys, int *sizes, int *slots) {
  const int key = keys[threadIdx.x];
  sizes[key] = 0;
  slots[key * 64 + sizes[key]++] = 1;
  slots[key * 64 + sizes[key]++] = 2;
}

__global__ void forces(const int *neighbour, float *fx, float *fy) {
  const int other = neighbour[threadIdx.x];
  atomicAdd(&fx[other], 1.0f);
  fy[other] += 2.0f; // expect: lost-update (unsafe)
}

__global__ void own_and_other(const int *neighbour, float *f) {
  atomicAdd(&f[threadIdx.x], 1.0f);
  f[neighbour[threadIdx.x]] += 1.0f; // expect: lost-update (unsafe)
}

__global__ void winner_has_the_index(const int *nodes, int *claimed, int *visits) {
  const int node = nodes[threadIdx.x];
  if (atomicExch(&claimed[node], 1) == 0)
    visits[node] += 1;
}

__global__ void inner_rows_are_its_own(const int *rows, const bool *is_shared, float *y) {
  const int row = rows[threadIdx.x];
  if (is_shared[threadIdx.x])
    atomicAdd(&y[row], 1.0f);
  else
    y[row] += 1.0f;
}

__global__ void compresses_paths(const int *ends, int *parent) {
  int before = ends[threadIdx.x], at = parent[before], next;
  while (at > (next = parent[at])) {
    parent[before] = next;
    before = at;
    at = next;
  }
  atomicCAS(&parent[at], at, 0);
}

// Block n has the cell of block 0.
__global__ void wraps(const float *x, float *bias, float *ring, int n) {
  if (threadIdx.x == 0) {
    bias[blockIdx.x % n] += x[blockIdx.x];  // expect: lost-update (unsafe): thread 0 of a later block
    ring[blockIdx.x % n + blockIdx.x / n * n] += 1;
  }
}

__global__ void wraps_at_a_constant(float *slots) {
  if (threadIdx.x == 0)
    slots[blockIdx.x & 7] += 1; // expect: lost-update (unsafe): thread 0 of block 8
}

__global__ void never_wraps(float *slots) {
  if (threadIdx.x == 0)
    slots[blockIdx.x % 8] += 1;
}

__global__ void column_sums(const float *x, float *sums, int rows) {
  float sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y)
    sum += x[row * 32 + threadIdx.x];
  sums[threadIdx.x] += sum;
}

__global__ void copies_or_only_counts(int *turn, int *out, int n) {
  if (threadIdx.x == 0 && n == 0)
    *turn += 1;
  if (blockIdx.x < n)
    out[blockIdx.x] = threadIdx.x;
}

void run(dim3 grid, dim3 block, float *x, int *out, int n) {
  never_wraps<<<8, 32>>>(x);
  column_sums<<<grid, block>>>(x, x, n);
  copies_or_only_counts<<<n == 0 ? 1 : 64, 1>>>(out, out, n);
}

// A ticket that shares out work elects nobody.
__global__ void persistent(unsigned *next, const float *x, float *total, unsigned n) {
  for (unsigned at = atomicAdd(next, 1u); at < n; at = atomicAdd(next, 1u))
    *total += x[at]; // expect: lost-update (unsafe)
}
void share(unsigned *next, float *x) { persistent<<<64, 1>>>(next, x, x, 1000); }

__global__ void saturates(int *size, int *slots, int room) {
  if (*size >= room)
    return;
  const int slot = atomicAdd(size, 1);
  if (slot >= room) {
    *size = room;
    return;
  }
  slots[slot] = 1;
}

// The largest index in a bin has it to itself.
__global__ void owner_of_bin(const int *keys, int *out) {
  __shared__ int owner[256], count[256];
  owner[threadIdx.x] = count[threadIdx.x] = 0;
  __syncthreads();
  const int bin = keys[threadIdx.x];
  atomicMax(owner + bin, threadIdx.x);
  __syncthreads();
  if (owner[bin] == threadIdx.x)
    out[count[bin]++] = bin;
}

// Each lane walks its own row of a sparse tile.
__global__ void own_rows(const int *start, const int *row, const int *column, const float *in, float *out) {
  __shared__ float tile[256];
  for (int i = start[threadIdx.x]; i < start[threadIdx.x + 1]; ++i)
    tile[row[i] * 16 + column[i]] += in[i];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void probes_and_claims(int *slots, const int *keys) {
  const int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned at = key * 2654435761u % 1021;; at = (at + 1) % 1021) {
    const int old = slots[at];
    if (old == -1)
      slots[at] = key; // expect: lost-update (no fix)
    if (old == -1 || old == key)
      return;
  }
}

__global__ void own_force_is_atomic(const int *neighbours, float *forces, int n) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  for (int at = 0; at < n; ++at)
    forces[neighbours[own * n + at]] -= 1; // expect: lost-update (no fix): may update 'forces' between the read and the write of thread 0 of block 0
  atomicAdd(forces + own, n);
}

__global__ void masked_bin(const unsigned *keys, int *bins) {
  bins[keys[blockIdx.x * blockDim.x + threadIdx.x] & 255] += 1; // expect: lost-update (unsafe): may update 'bins' between the read and the write of thread 0 of block 0
}

__global__ void tagged_index(const unsigned *keys, int *cells) {
  cells[keys[blockIdx.x * blockDim.x + threadIdx.x] & 0x7fffffff] += 1;
}

// No column is twice in a row.
__global__ __launch_bounds__(32) void sparse_row(const int *rows, const int *columns, const float *values, float *out) {
  __shared__ float dense[1024];
  for (int at = rows[blockIdx.x] + threadIdx.x; at < rows[blockIdx.x + 1]; at += 32)
    dense[columns[at]] -= out[0] * values[at];
}

struct Body {
  int links, mass;
};

__global__ void listed_objects(Body **bodies, const int *size) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  for (int at = size[own]; at < size[own + 1]; ++at)
    bodies[at]->links += 1;
}

__global__ void __launch_bounds__(256) counts_top_k(const int *chosen, int tokens, int k, int *out) {
  __shared__ int counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int token = 0; token < tokens; ++token) {
    if (threadIdx.x < k)
      counts[chosen[token * k + threadIdx.x]]++;
    __syncthreads();
  }
  out[threadIdx.x] = counts[threadIdx.x];
}

__global__ void __launch_bounds__(64) picks_strategy(const int *rows, const int *columns, const int *lengths, const float *values, float *sums) {
  const int tile = threadIdx.x / 32, lane = threadIdx.x % 32, length = lengths[tile];
  if (length > 32) {
    for (int at = lane; at < length; at += 32)
      atomicAdd(&sums[columns[rows[tile] + at]], values[at]);
  } else {
    for (int row = 0; row < length; ++row)
      sums[columns[rows[tile + row + 2] + lane]] += values[lane];
  }
}

__global__ void discovers(const int *from, const int *to, int *depths, float *paths, int *queue, int *queued, int *next, int edges) {
  const int edge = atomicAdd(next, 1);
  if (edge >= edges || threadIdx.x > 255)
    return;
  const int source = from[edge], target = to[edge];
  const int depth = from[source];
  if (depths[target] == INT_MAX) {
    depths[target] = depth + 1; // expect: lost-update (no fix)
    queue[atomicAdd(queued, 1)] = target;
  }
  atomicAdd(&paths[target], 1.f);
}

__global__ void probes_large_table(const unsigned *keys, unsigned *slots) {
  const unsigned key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned at = key & 0xffffff;; at = (at + 1) & 0xffffff) {
    const unsigned found = slots[at];
    if (found == 0)
      slots[at] = key; // expect: lost-update (no fix)
    if (found == 0 || found == key)
      return;
  }
}

// Several threads may lower one distance in turn.
__global__ void queues_after_min(const int *targets, const int *lengths, int *distances, int *queued, int *count, int *queue) {
  const int edge = blockIdx.x * blockDim.x + threadIdx.x, to = targets[edge];
  if (atomicMin(&distances[to], lengths[edge]) > lengths[edge] && queued[to] == 0) {
    queued[to] = 1; // expect: lost-update (no fix)
    queue[atomicAdd(count, 1)] = to;
  }
}

__global__ void __launch_bounds__(256) merges_lists(const int *rows, const float *parts, int lists, float *out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  for (int list = 0; list < lists; ++list) {
    const int at = (list * gridDim.x + blockIdx.x) * 256 + threadIdx.x;
    sums[rows[at] % 256] += parts[at];
    __syncthreads();
  }
  out[blockIdx.x * 256 + threadIdx.x] = sums[threadIdx.x];
}

__global__ void marks_own_region(unsigned **regions, const int *sizes, unsigned *seen) {
  const int region = blockIdx.x * blockDim.x + threadIdx.x;
  for (int at = 0; at < sizes[region]; ++at) {
    const unsigned key = regions[region][at];
    seen[key / 32] |= 1u << key % 32;
  }
}

__global__ void marks_own_word(const unsigned *gaps, unsigned *seen) {
  const unsigned word = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned bit = word * 32, left = gaps[word]; left; left >>= 4) {
    bit += left & 3;
    seen[bit / 32] |= 1u << bit % 32;
  }
}

__global__ void __launch_bounds__(32) finds_in_sorted_list(const int *list, const int *wanted, int *out) {
  __shared__ int hits, passed;
  if (threadIdx.x == 0)
    hits = passed = 0;
  __syncwarp();
  if (list[threadIdx.x] >= wanted[blockIdx.x]) {
    if (list[threadIdx.x] == wanted[blockIdx.x])
      ++hits;
    passed = 1;
  }
  __syncwarp();
  if (threadIdx.x == 0)
    out[blockIdx.x] = passed ? hits : -1;
}

__global__ void __launch_bounds__(32) warp_sets_one_bit(const unsigned *keys, int n, unsigned *seen) {
  for (int at = 0; at < n; ++at) {
    seen[keys[at] / 32] |= 1u << keys[at] % 32;
    if (threadIdx.x == 0)
      atomicAdd(seen - 8, 1);
  }
}

// Two tokens may choose one expert, though one token does not choose it twice.
__global__ void __launch_bounds__(64) takes_slots_by_row(const int *chosen, int k, int tokens, int *sizes, int *slots) {
  for (int token = blockIdx.x; token < tokens; token += gridDim.x)
    if (threadIdx.x < k) {
      const int expert = chosen[token * k + threadIdx.x];
      slots[expert * tokens + sizes[expert]++] = token; // expect: lost-update (unsafe): of block 1
    }
}

// No atomic could do these, so each element is meant to be named once.
__global__ void turns_listed_points(const int *list, float2 *out) {
  __shared__ float2 points[256];
  points[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  const float2 old = points[list[threadIdx.x] & 255];
  points[list[threadIdx.x] & 255].x = old.x + old.x * old.y;
  __syncthreads();
  out[threadIdx.x] = points[threadIdx.x];
}

__global__ void scales_listed_scores(const float *list, float *scores, float scale) {
  const int token = static_cast<int>(list[threadIdx.x]);
  scores[token] = scores[token] < 0 ? scores[token] * scale : scores[token] / scale;
}

__global__ void fills_own_row(const int *order, const int *starts, int *ends, int *to) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, moved = order[row];
  for (int i = starts[row]; i < starts[row + 1]; ++i)
    to[ends[moved]++] = i;
}

__global__ void __launch_bounds__(32) keeps_counter_for_warp(const int *steps, int length, int *out) {
  __shared__ int position;
  for (int at = 0; at < length;) {
    position = at;
    out[at * 32 + threadIdx.x] = 1;
    __syncwarp();
    at = position + steps[at];
  }
}

__global__ void adds_plainly_if_rare(const float *tokens, const int *counts, float *sums) {
  const int token = static_cast<int>(tokens[blockIdx.x * blockDim.x + threadIdx.x]);
  if (counts[token] > 1)
    atomicAdd(&sums[token], 1.0f);
  else
    sums[token] += 1.0f;
}

// In a tree, one edge leads to each node.
__global__ void visits_children(const int2 *edges, int level, int *depths, int *loads) {
  const int2 edge = edges[threadIdx.x];
  if (depths[edge.x] == level && depths[edge.y] == -1) {
    depths[edge.y] = level + 1;
    atomicAdd(&loads[edge.y], 1);
  }
}

// The neighbours' updates are why the residues need atomics.
__global__ void pushes_residues(const int *active, const int *next, float *residues, float *ranks) {
  const int node = active[blockIdx.x * blockDim.x + threadIdx.x];
  const float residue = residues[node];
  ranks[node] += residue;
  atomicAdd(&residues[next[node]], residue * 0.85f);
  atomicAdd(&residues[node], -residue);
}

__global__ void __launch_bounds__(64) raises_top_of_heap(const int *heaps, const float *in, float *out) {
  __shared__ float tops[64];
  tops[threadIdx.x] = 0;
  __syncthreads();
  const int heap = heaps[threadIdx.x];
  const float value = in[threadIdx.x];
  if (tops[heap] < value)
    tops[heap] = value;
  __syncthreads();
  out[threadIdx.x] = tops[threadIdx.x];
}

__global__ void __launch_bounds__(32) solves_in_step(const float *lower, float *values) {
  __shared__ volatile float solved;
  float own = values[threadIdx.x];
  for (int k = 0; k < 32; ++k) {
    if (threadIdx.x == k)
      solved = own;
    if (threadIdx.x > 0 && threadIdx.x > k)
      own += lower[k * 32 + threadIdx.x] * solved;
  }
  values[threadIdx.x] = own;
}

// The leader's fence is not between the steps of the scan.
__global__ void __launch_bounds__(32) scans_after_leaders_fence(int *numbers) {
  __shared__ int sums[32];
  if (threadIdx.x == 0)
    __threadfence();
  sums[threadIdx.x] = numbers[threadIdx.x];
  __syncwarp();
  for (int half = 16, step = 1; half > 0; half /= 2, step *= 2)
    if (threadIdx.x < half)
      sums[step * (2 * threadIdx.x + 2) - 1] += step; // expect: lost-update (unsafe)
  __syncwarp();
  numbers[threadIdx.x] = sums[threadIdx.x];
}

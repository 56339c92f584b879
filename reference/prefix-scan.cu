// An exclusive prefix sum in three steps: each block scans its own tile, the tiles' totals are scanned in the
// same way, and each tile then adds the total of all tiles before it. Blocks cannot wait for one another, so
// each step is a launch of its own.

constexpr int block_size = 256;

// Also works in place, since a thread reads only the element that it writes.
__global__ void scan_tiles(const int* in, int* out, int* tile_totals, int n) {
  __shared__ int sums[block_size];
  const int t = threadIdx.x;
  const int i = blockIdx.x * block_size + t;
  const int own = i < n ? in[i] : 0;  // threads past the end stay, because all must reach the barriers
  sums[t] = own;

  // After the step for a distance d, sums[t] covers the 2d elements that end at t.
  for (int distance = 1; distance < block_size; distance *= 2) {
    __syncthreads();  // the last step's sums are all written
    const int before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();  // and all read, before any is replaced
    sums[t] += before;
  }

  if (i < n) out[i] = sums[t] - own;
  if (t == block_size - 1) tile_totals[blockIdx.x] = sums[t];
}

__global__ void add_offsets(int* out, const int* tile_offsets, int n) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) out[i] += tile_offsets[blockIdx.x];
}

int count_tiles(int n) {
  return (n + block_size - 1) / block_size;
}

// Each level of the recursion keeps its totals in `scratch`, and leaves the rest of it to the next.
void scan(const int* in, int* out, int n, int* scratch) {
  const int tiles = count_tiles(n);
  scan_tiles<<<tiles, block_size>>>(in, out, scratch, n);
  if (tiles == 1) return;
  scan(scratch, scratch, tiles, scratch + tiles);
  add_offsets<<<tiles, block_size>>>(out, scratch, n);
}

void prefix_scan(const int* in, int* out, int n) {
  // Each level has at most half as many tiles as the last, so twice the first level's is room for all.
  int* scratch;
  cudaMalloc(&scratch, 2 * count_tiles(n) * sizeof(int));
  scan(in, out, n, scratch);
  cudaFree(scratch);  // waits for the kernels
}

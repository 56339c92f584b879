// C = A B, as in matmul.cu, with three more ideas:
//  1. Each thread sums 8 x 8 elements in registers, so 16 values from shared memory feed 64 multiply-adds.
//  2. Data moves four floats at a time.
//  3. There are two pairs of tiles. The next pair is on its way while this one is multiplied.

constexpr int tile = 128;  // a block's rows and columns of C
constexpr int depth = 8;   // columns of A, and rows of B, in one step
constexpr int threads = 256;
constexpr int half_tile = tile / 2;

// A is stored transposed, so that a thread finds four of its rows side by side. The padding spreads the
// stores that transpose it over all banks.
struct alignas(16) Tiles {
  float a[depth][tile + 4];
  float b[depth][tile];
};

// Four neighbours in a row, from a column that is a multiple of 4. Past an edge they are zeros.
// In an `aligned` matrix every row starts at a multiple of 16 bytes.
template <bool aligned>
__device__ float4 load_four(const float* matrix, int rows, int columns, int row, int column) {
  if (row >= rows || column >= columns) return {};
  const float* first = matrix + static_cast<size_t>(row) * columns + column;
  const auto at = [&](int i) { return column + i < columns ? first[i] : 0.0f; };
  return aligned ? *reinterpret_cast<const float4*>(first) : float4{at(0), at(1), at(2), at(3)};
}

template <bool aligned>
__device__ void store_four(float* matrix, int rows, int columns, int row, int column, const float* values) {
  if (row >= rows || column >= columns) return;
  float* first = matrix + static_cast<size_t>(row) * columns + column;
  if (aligned) {
    *reinterpret_cast<float4*>(first) = {values[0], values[1], values[2], values[3]};
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (column + i < columns) first[i] = values[i];
    }
  }
}

// A thread's eight rows, or columns, are two groups of four that lie half a tile apart. Neighbouring threads
// then read neighbouring addresses, which is free of bank conflicts.
__device__ void read_eight(const float* first, float (&values)[8]) {
#pragma unroll
  for (int group = 0; group < 2; ++group) {
    const float4 four = *reinterpret_cast<const float4*>(first + group * half_tile);
    values[4 * group] = four.x;
    values[4 * group + 1] = four.y;
    values[4 * group + 2] = four.z;
    values[4 * group + 3] = four.w;
  }
}

__device__ void add_products(const Tiles& tiles, int row, int column, float (&sums)[8][8]) {
#pragma unroll
  for (int step = 0; step < depth; ++step) {
    float a[8];
    float b[8];
    read_eight(&tiles.a[step][row], a);
    read_eight(&tiles.b[step][column], b);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
#pragma unroll
      for (int j = 0; j < 8; ++j) sums[i][j] += a[i] * b[j];
    }
  }
}

// The bounds keep a thread within 128 registers, so that two blocks share a multiprocessor.
template <bool aligned>
__global__ void __launch_bounds__(threads, 2)
    multiply_in_registers(const float* __restrict__ a, const float* __restrict__ b, float* c, int m, int n,
                          int k) {
  __shared__ Tiles tiles[2];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;

  // Within the tiles: the four values of A and of B that this thread brings, and where its sums begin.
  const int a_row = threadIdx.x / 2;
  const int a_column = threadIdx.x % 2 * 4;
  const int b_row = threadIdx.x / 32;
  const int b_column = threadIdx.x % 32 * 4;
  const int row = threadIdx.x / 16 * 4;
  const int column = threadIdx.x % 16 * 4;

  float sums[8][8] = {};
  float4 from_a = load_four<aligned>(a, m, k, top + a_row, a_column);
  float4 from_b = load_four<aligned>(b, k, n, b_row, left + b_column);
  for (int start = 0; start < k; start += depth) {
    Tiles& current = tiles[start / depth % 2];
    current.a[a_column][a_row] = from_a.x;
    current.a[a_column + 1][a_row] = from_a.y;
    current.a[a_column + 2][a_row] = from_a.z;
    current.a[a_column + 3][a_row] = from_a.w;
    *reinterpret_cast<float4*>(&current.b[b_row][b_column]) = from_b;
    // One barrier is enough: a thread that runs ahead writes to the other pair, which nobody reads any more.
    __syncthreads();

    from_a = load_four<aligned>(a, m, k, top + a_row, start + depth + a_column);
    from_b = load_four<aligned>(b, k, n, start + depth + b_row, left + b_column);
    add_products(current, row, column, sums);
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int c_row = top + row + i / 4 * half_tile + i % 4;
    store_four<aligned>(c, m, n, c_row, left + column, &sums[i][0]);
    store_four<aligned>(c, m, n, c_row, left + column + half_tile, &sums[i][4]);
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const auto is_aligned = [](const float* matrix, int columns) {
    return reinterpret_cast<size_t>(matrix) % sizeof(float4) == 0 && columns % 4 == 0;
  };
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  if (is_aligned(a, k) && is_aligned(b, n) && is_aligned(c, n)) {
    multiply_in_registers<true><<<grid, threads>>>(a, b, c, m, n, k);
  } else {
    multiply_in_registers<false><<<grid, threads>>>(a, b, c, m, n, k);
  }
}

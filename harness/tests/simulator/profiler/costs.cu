// Kernels whose machine code differs from their PTX. The test finds a line by the name in its comment.
__constant__ float table[64];

__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];  // left tile
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];  // product
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void horner(float* x, int degree) {
  const float own = x[threadIdx.x];
  float sum = 0;
  for (int k = 0; k < degree; ++k) sum = sum * own + 1;  // unrolled
  x[threadIdx.x] = sum;
}

__global__ void divide(long long* wide, float* narrow) {
  const long long number = (1LL << 40) + threadIdx.x;
  wide[threadIdx.x] = number / (wide[threadIdx.x] + 3);  // subroutine
  narrow[threadIdx.x] = 7 / (narrow[threadIdx.x] + 3);   // guarded
}

__global__ void count(int* total, float* sum, const int* values) {
  __shared__ float own;
  own = 0;
  __syncthreads();
  atomicAdd(total, values[threadIdx.x]);    // combined
  atomicAdd(sum, 1.0f);                     // one by one
  atomicAdd(&own, table[threadIdx.x % 8]);  // swapped
  __syncthreads();
  sum[1 + blockIdx.x] = own;
}

__global__ void __launch_bounds__(1024, 2) crowded(float* x, int rounds) {
  float values[48];
  for (int i = 0; i < 48; ++i) values[i] = x[threadIdx.x + 32 * i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 48; ++i) values[i] = values[i] * 0.5f + values[(i + 17) % 48];  // spilling
  }
  for (int i = 0; i < 48; ++i) x[threadIdx.x + 32 * i] = values[i];
}

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.x * 32 + x) * n + blockIdx.y * 32 + y];  // columns
  __syncthreads();
  out[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x] = tile[x][y];  // conflicts
}

int main() {
  float* data[3];
  for (float*& array : data) {
    cudaMalloc(&array, 1 << 16);
    cudaMemset(array, 0, 1 << 16);
  }
  tiled<<<dim3(4, 4), dim3(16, 16)>>>(data[0], data[1], data[2], 64);
  horner<<<1, 32>>>(data[0], 1600);
  divide<<<1, 32>>>((long long*)data[1], data[2]);
  count<<<4, 32>>>((int*)data[0], data[1] + 1024, (int*)data[2]);
  crowded<<<1, 32>>>(data[0], 4);
  transpose<<<dim3(2, 2), dim3(32, 32)>>>(data[0], data[1], 64);
  for (float* array : data) cudaFree(array);
}

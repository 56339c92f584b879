// Six kernels of a first course, each beside the same computation as a plain loop.
// Usage: kernels NAME device|host ROUNDS. After its rounds on the device it checks a sample of the results.
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int tile = 16;
constexpr int threads = 256;
constexpr int order = 400;       // of a matrix; a power of two would slow the loop by conflicts in its cache
constexpr int length = 1 << 22;  // of a vector
constexpr int side = 2048;       // of an image
constexpr int bodies = 8192;

// What one thread computes, where the loop computes the same.
__host__ __device__ inline float product_at(const float* a, const float* b, int row, int column, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  return sum;
}

__host__ __device__ inline float blurred_at(const float* image, int x, int y, int n) {
  float sum = 0;
  int count = 0;
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column) {
      if (row < 0 || row >= n || column < 0 || column >= n) continue;
      sum += image[row * n + column];
      ++count;
    }
  }
  return sum / count;
}

__host__ __device__ inline void pull_on(const float* position, float* force, int i, int n) {
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = position[3 * j] - position[3 * i];
    const float dy = position[3 * j + 1] - position[3 * i + 1];
    const float dz = position[3 * j + 2] - position[3 * i + 2];
    const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    const float weight = inverse * inverse * inverse;
    x += dx * weight;
    y += dy * weight;
    z += dz * weight;
  }
  force[3 * i] = x;
  force[3 * i + 1] = y;
  force[3 * i + 2] = z;
}

__global__ void multiply_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && column < n) c[row * n + column] = product_at(a, b, row, column, n);
}

__global__ void sum_blocks(const float* a, float* sums, int n) {
  __shared__ float part[threads];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? a[i] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) part[threadIdx.x] += part[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void blur(const float* image, float* blurred, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) blurred[y * n + x] = blurred_at(image, x, y, n);
}

__global__ void pull(const float* position, float* force, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) pull_on(position, force, i, n);
}

void launch(const std::string& name, const float* a, const float* b, float* c) {
  const dim3 square(tile, tile);
  if (name == "tiled") multiply_tiled<<<dim3(order / tile, order / tile), square>>>(a, b, c, order);
  if (name == "untiled") multiply<<<dim3(order / tile, order / tile), square>>>(a, b, c, order);
  if (name == "sum") sum_blocks<<<length / threads, threads>>>(a, c, length);
  if (name == "add") add<<<length / threads, threads>>>(a, b, c, length);
  if (name == "blur") blur<<<dim3(side / tile, side / tile), square>>>(a, c, side);
  if (name == "bodies") pull<<<bodies / 128, 128>>>(a, c, bodies);
}

// The first of so many equal parts of the work. The sizes are volatile, as a kernel does not know them
// either.
__attribute__((noinline)) void loop(const std::string& name, const float* a, const float* b, float* c,
                                    int parts) {
  const volatile int sizes[] = {order, length, side, bodies};
  if (name == "tiled" || name == "untiled") {
    for (int n = sizes[0], row = 0; row < n / parts; ++row) {
      for (int column = 0; column < n; ++column) c[row * n + column] = product_at(a, b, row, column, n);
    }
  } else if (name == "sum") {
    for (int n = sizes[1] / parts, block = 0; block < n / threads; ++block) {
      float sum = 0;
      for (int i = 0; i < threads; ++i) sum += a[block * threads + i];
      c[block] = sum;
    }
  } else if (name == "add") {
    for (int n = sizes[1] / parts, i = 0; i < n; ++i) c[i] = a[i] + b[i];
  } else if (name == "blur") {
    for (int n = sizes[2], y = 0; y < n / parts; ++y) {
      for (int x = 0; x < n; ++x) c[y * n + x] = blurred_at(a, x, y, n);
    }
  } else {
    for (int n = sizes[3], i = 0; i < n / parts; ++i) pull_on(a, c, i, n);
  }
}

int main(int, char** arguments) {
  const std::string name = arguments[1];
  const int rounds = std::atoi(arguments[3]);
  std::vector<float> a(length), b(length), expected(length), found(length);
  for (int i = 0; i < length; ++i) {
    a[i] = static_cast<float>(i % 17);
    b[i] = static_cast<float>(i % 5);
  }
  if (arguments[2] == std::string("host")) {
    for (int round = 0; round < rounds; ++round) loop(name, a.data(), b.data(), expected.data(), 1);
    return 0;
  }
  const size_t bytes = sizeof(float) * length;
  float *device_a, *device_b, *device_c;
  for (float** buffer : {&device_a, &device_b, &device_c}) cudaMalloc(buffer, bytes);
  cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice);
  for (int round = 0; round < rounds; ++round) launch(name, device_a, device_b, device_c);
  cudaMemcpy(found.data(), device_c, bytes, cudaMemcpyDeviceToHost);
  for (float* buffer : {device_a, device_b, device_c}) cudaFree(buffer);
  loop(name, a.data(), b.data(), expected.data(), 64);
  for (int i = 0; i < length && rounds > 0; ++i) {
    if (expected[i] != 0 && !(std::fabs(found[i] - expected[i]) <= 1e-3f * (1 + std::fabs(expected[i]))))
      return 1;
  }
}

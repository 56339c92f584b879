// Other things that courses set: layers of networks, transforms, graphs, elimination and text.
#include "timed.cuh"

__global__ void product_flat(const float* a, const float* b, float* c, size_t n) {
  const size_t i = thread_x(), row = i / n, column = i % n;
  float sum = 0;
  for (size_t k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[i] = sum;
}

__global__ void product_transposed(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[thread_y() * n + k] * b[thread_x() * n + k];
  c[thread_y() * n + thread_x()] = sum;
}

__global__ void product_strips(const float* __restrict__ a, const float* __restrict__ b, float* c, int n) {
  float sums[8] = {};
  for (int k = 0; k < n; ++k) {
    for (int i = 0; i < 8; ++i) sums[i] += a[(thread_y() * 8 + i) * n + k] * b[k * n + thread_x()];
  }
  for (int i = 0; i < 8; ++i) c[(thread_y() * 8 + i) * n + thread_x()] = sums[i];
}

__global__ void jacobi_flat(const float* in, float* out, int n) {
  const int i = thread_x(), x = i % n, y = i / n;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 4;
}

__global__ void dot_vectors(const float4* a, const float4* b, float* out, int n) {
  float sum = 0;
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x)
    sum += a[i].x * b[i].x + a[i].y * b[i].y + a[i].z * b[i].z + a[i].w * b[i].w;
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void dot_doubles(const float* a, const float* b, double* out, int each) {
  double sum = 0;
  for (int i = thread_x() * each; i < (thread_x() + 1) * each; ++i) sum += a[i] * b[i];
  atomicAdd(out, sum);
}

__global__ void dot_unrolled(const float* a, const float* b, float* out) {
  __shared__ volatile float part[256];
  const int t = threadIdx.x, i = blockIdx.x * 512 + t;
  part[t] = a[i] * b[i] + a[i + 256] * b[i + 256];
  for (int half = 128; half >= 32; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t >= 32) return;
  const float sum = warp_sum(part[t]);
  if (t == 0) out[blockIdx.x] = sum;
}

__global__ void sum_columns(const float* in, float* out, int rows, int width) {
  float sum = 0;
  for (int row = blockIdx.y * rows; row < (blockIdx.y + 1) * rows; ++row) sum += in[row * width + thread_x()];
  atomicAdd(&out[thread_x()], sum);
}

__global__ void sum_column_per_block(const float* in, float* out, int rows, int width) {
  float sum = 0;
  for (int row = threadIdx.x; row < rows; row += blockDim.x) sum += in[row * width + blockIdx.x];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(&out[blockIdx.x], sum);
}

__global__ void normalise(const float* in, float* out, int width, int team) {
  const int row = thread_x() / team, first = thread_x() % team;
  float sum = 0, squares = 0;
  for (int i = first; i < width; i += team)
    sum += in[row * width + i], squares += in[row * width + i] * in[row * width + i];
  if (team > 1) sum = warp_sum(sum), squares = warp_sum(squares);
  const float mean = sum / width, scale = rsqrtf(squares / width - mean * mean + 1e-5f);
  for (int i = first; i < width; i += team) out[row * width + i] = (in[row * width + i] - mean) * scale;
}

__global__ void gelu(const float* in, float* out) {
  const float x = in[thread_x()];
  out[thread_x()] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

__global__ void gelu_doubles(const float* in, float* out) {
  const float x = in[thread_x()];
  out[thread_x()] = 0.5 * x * (1 + tanh(0.7978846 * (x + 0.044715 * pow(x, 3.0))));
}

__global__ void pool(const float* in, float* out, int width) {
  const float* at = in + 2 * thread_y() * width + 2 * thread_x();
  out[thread_y() * width / 2 + thread_x()] = fmaxf(fmaxf(at[0], at[1]), fmaxf(at[width], at[width + 1]));
}

__global__ void attend(const float* queries, const float* keys, const float* values, float* out, int length) {
  float query[32], sums[32] = {}, total = 0;
  for (int i = 0; i < 32; ++i) query[i] = queries[thread_x() * 32 + i];
  for (int other = 0; other < length; ++other) {
    float score = 0;
    for (int i = 0; i < 32; ++i) score += query[i] * keys[other * 32 + i];
    total += score = expf(score / 32);
    for (int i = 0; i < 32; ++i) sums[i] += score * values[other * 32 + i];
  }
  for (int i = 0; i < 32; ++i) out[thread_x() * 32 + i] = sums[i] / total;
}

__global__ void embed(const float* table, const int* words, float* out) {
  out[thread_x()] = table[words[blockIdx.x] * blockDim.x + threadIdx.x];
}

__global__ void transform_directly(const float2* in, float2* out) {
  float2 sum = {};
  for (int i = 0; i < 256; ++i) {
    float sine, cosine;
    sincospif(i * threadIdx.x % 256 / -128.0f, &sine, &cosine);
    const float2 x = in[blockIdx.x * 256 + i];
    sum.x += x.x * cosine - x.y * sine, sum.y += x.x * sine + x.y * cosine;
  }
  out[thread_x()] = sum;
}

__global__ void transform_fast(const float2* in, float2* out) {
  __shared__ float2 part[256];
  for (int i = threadIdx.x; i < 256; i += 128) part[__brev(i) >> 24] = in[blockIdx.x * 256 + i];
  for (int half = 1; half < 256; half *= 2) {
    __syncthreads();
    const int k = threadIdx.x % half, i = threadIdx.x / half * 2 * half + k;
    float sine, cosine;
    __sincosf(-3.1415927f * k / half, &sine, &cosine);
    const float2 a = part[i], b = part[i + half],
                 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    part[i] = {a.x + turned.x, a.y + turned.y}, part[i + half] = {a.x - turned.x, a.y - turned.y};
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 128) out[blockIdx.x * 256 + i] = part[i];
}

__global__ void push_ranks(const int* edges, const float* ranks, float* next, int degree) {
  for (int i = 0; i < degree; ++i)
    atomicAdd(&next[edges[thread_x() * degree + i]], ranks[thread_x()] / degree);
}

__global__ void pull_ranks(const int* edges, const float* ranks, float* next, int degree) {
  float sum = 0;
  for (int i = 0; i < degree; ++i) sum += ranks[edges[thread_x() * degree + i]];
  next[thread_x()] = sum / degree;
}

__global__ void eliminate(const double* in, double* out, int n, int pivot) {
  const int row = thread_y(), column = thread_x();
  if (row > pivot && column > pivot)
    out[row * n + column] =
        in[row * n + column] - in[row * n + pivot] / in[pivot * n + pivot] * in[pivot * n + column];
}

__global__ void eliminate_rows(const double* in, double* out, int n, int pivot) {
  const int row = thread_x();
  if (row <= pivot) return;
  const double factor = in[row * n + pivot] / in[pivot * n + pivot];
  for (int column = pivot + 1; column < n; ++column)
    out[row * n + column] = in[row * n + column] - factor * in[pivot * n + column];
}

template <typename Word>
__global__ void shift_letters(const Word* in, Word* out, Word shift) {
  out[thread_x()] = in[thread_x()] + shift;
}

__global__ void count_letters(const unsigned char* text, unsigned* bins, int n) {
  __shared__ unsigned own[7];
  if (threadIdx.x < 7) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x) {
    if (text[i] >= 'a' && text[i] <= 'z') atomicAdd(&own[(text[i] - 'a') / 4], 1);
  }
  __syncthreads();
  if (threadIdx.x < 7) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void count_letters_globally(const unsigned char* text, unsigned* bins) {
  const unsigned char letter = text[thread_x()];
  if (letter >= 'a' && letter <= 'z') atomicAdd(&bins[(letter - 'a') / 4], 1);
}

__global__ void add_to_clusters(const float* values, const int* clusters, float* sums) {
  __shared__ float own[64];
  if (threadIdx.x < 64) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 16; ++i) {
    const int at = (blockIdx.x * 16 + i) * blockDim.x + threadIdx.x;
    atomicAdd(&own[clusters[at] % 64], values[at]);
  }
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
}

__noinline__ __device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(int* out, int n) {
  out[thread_x()] = fibonacci(n);
}

__global__ void trace_rays(const float4* spheres, float* out, int count) {
  float nearest = -1e30f, shade = 0;
  for (int i = 0; i < count; ++i) {
    const float dx = thread_x() / 4096.0f - spheres[i].x, dy = thread_y() / 4096.0f - spheres[i].y;
    const float inside = spheres[i].w * spheres[i].w / 16 - dx * dx - dy * dy;
    if (inside > 0 && sqrtf(inside) + spheres[i].z > nearest)
      nearest = sqrtf(inside) + spheres[i].z, shade = sqrtf(inside) / spheres[i].w;
  }
  out[thread_y() * 4096 + thread_x()] = shade;
}

__global__ void blur_texture(cudaTextureObject_t image, float* out, int width) {
  float sum = 0;
  for (int i = 0; i < 25; ++i) sum += tex2D<float>(image, thread_x() + i % 5 - 2, thread_y() + i / 5 - 2);
  out[thread_y() * width + thread_x()] = sum / 25;
}

cudaTextureObject_t texture_of(float* data, size_t side) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {data, cudaCreateChannelDesc<float>(), side, side, side * sizeof(float)};
  const cudaTextureDesc settings{{cudaAddressModeClamp, cudaAddressModeClamp}};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  return texture;
}

void run_all() {
  const int n = 1 << 25, side = 4096;
  float *a = randoms(n), *b = randoms(n), *out = zeros<float>(n);
  int* numbers = filled<int>(n / 2, [](size_t) { return random_bits() % (1 << 17); });
  const dim3 square(16, 16), squares(side / 16, side / 16);
  RUN("large-matmul/flat", product_flat<<<side * side / 256, 256>>>(a, b, out, side));
  RUN("large-matmul/transposed", product_transposed<<<squares, square>>>(a, b, out, side));
  RUN("large-matmul/strips", product_strips<<<dim3(side / 64, side / 32), dim3(64, 4)>>>(a, b, out, side));
  RUN("jacobi-flat/plain", jacobi_flat<<<blocks_for(5000 * 5000, 512), 512>>>(a, out, 5000));
  RUN("dot/float4", dot_vectors<<<1056, 256>>>((float4*)a, (float4*)b, out, n / 4));
  RUN("dot/chunks-doubles", dot_doubles<<<n / 64 / 256, 256>>>(a, b, (double*)out, 64));
  RUN("dot/unrolled", dot_unrolled<<<n / 512, 256>>>(a, b, out));
  RUN("column-sums/whole", sum_columns<<<side / 256, 256>>>(a, out, 2 * side, side));
  RUN("column-sums/pieces", sum_columns<<<dim3(side / 256, 512), 256>>>(a, out, 16, side));
  RUN("column-sums/blocks", sum_column_per_block<<<side, 256>>>(a, out, 2 * side, side));
  RUN("layer-norm/threads", normalise<<<32768 / 256, 256>>>(a, out, 768, 1));
  RUN("layer-norm/warps", normalise<<<32768 / 8, 256>>>(a, out, 768, 32));
  RUN("gelu/float", gelu<<<n / 512, 512>>>(a, out));
  RUN("gelu/double", gelu_doubles<<<n / 512, 512>>>(a, out));
  RUN("pool/2x2", pool<<<dim3(256, 128), square>>>(a, out, 8192));
  RUN("attention/thread-per-query", attend<<<512, 64>>>(a, b, b + 32768, out, 1024));
  RUN("embedding/rows", embed<<<n / 256, 256>>>(a, numbers, out));
  RUN("fourier/direct", transform_directly<<<32768, 256>>>((float2*)a, (float2*)out));
  RUN("fourier/fast", transform_fast<<<32768, 128>>>((float2*)a, (float2*)out));
  RUN("page-rank/push", push_ranks<<<4096, 256>>>(numbers, a, out, 16));
  RUN("page-rank/pull", pull_ranks<<<4096, 256>>>(numbers, a, out, 16));
  RUN("elimination/elements", eliminate<<<squares, square>>>((double*)a, (double*)out, side, 500));
  RUN("elimination/rows", eliminate_rows<<<side / 128, 128>>>((double*)a, (double*)out, side, 500));
  auto* text = filled<unsigned char>(4 * n, [](size_t) { return 90 + random_bits() % 36; });
  RUN("cipher/bytes", shift_letters<unsigned char><<<4 * n / 512, 512>>>(text, (unsigned char*)out, 3));
  RUN("cipher/words", shift_letters<unsigned><<<n / 512, 512>>>((unsigned*)text, (unsigned*)out, 0x03030303));
  RUN("letters/private", count_letters<<<512, 256>>>(text, (unsigned*)out, 2 * n));
  RUN("letters/global", count_letters_globally<<<2 * n / 256, 256>>>(text, (unsigned*)out));
  RUN("cluster-sums/shared-floats", add_to_clusters<<<n / 2 / 4096, 256>>>(a, numbers, out));
  RUN("fibonacci/recursive", recurse<<<1024, 256>>>((int*)out, 12));
  RUN("rays/spheres", trace_rays<<<squares, square>>>((float4*)a, out, 20));
  const cudaTextureObject_t image = texture_of(a, side);
  RUN("box-filter/texture", blur_texture<<<squares, square>>>(image, out, side));
  float* pinned = nullptr;
  cudaMallocHost(&pinned, n);
  std::fill_n(pinned, n / 4, 0.5f);
  RUN("zero-copy/gelu", gelu<<<n / 4 / 256, 256>>>(pinned, out));
}

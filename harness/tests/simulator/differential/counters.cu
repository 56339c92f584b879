// Kernels whose sector and bank-conflict counts are compared with Nsight Compute's.
// They are simple enough for ptxas to keep every access as the PTX has it.
#include <initializer_list>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

#define COPY(name, type, from, to)                                    \
  extern "C" __global__ void name(const void* in, void* out) {        \
    const unsigned i = THREAD;                                        \
    static_cast<type*>(out)[to] = static_cast<const type*>(in)[from]; \
  }
COPY(coalesced, float, i, i)
COPY(offset_by_one, float, i + 1, i + 3)
COPY(stride_2, float, 2 * i, i)
COPY(stride_32_store, float, i, 32 * i)
COPY(broadcast, float, i / 32, i)
COPY(scattered, float, i * 2654435761U >> 17, i)
COPY(bytes, char, i, 3 * i)
COPY(doubles, double, i, 2 * i)
COPY(vectors, float4, i, i)

#define SHARED(name, type, index)                                                              \
  extern "C" __global__ void name(const void* in, void* out) {                                 \
    __shared__ type tile[2048];                                                                \
    const unsigned t = threadIdx.x;                                                            \
    for (unsigned k = t; k < 2048; k += blockDim.x) tile[k] = static_cast<const type*>(in)[k]; \
    __syncthreads();                                                                           \
    static_cast<type*>(out)[THREAD] = tile[(index) % 2048];                                    \
  }
SHARED(shared_reversed, float, 255 - t)
SHARED(shared_stride_2, float, 2 * t)
SHARED(shared_stride_32, float, 32 * t)
SHARED(shared_stride_33, float, 33 * t)
SHARED(shared_broadcast, float, t / 16 * 32)
SHARED(shared_scattered, float, t * 2654435761U >> 20)
SHARED(shared_bytes, char, 8 * t)
SHARED(shared_doubles, double, t + 1)
SHARED(shared_doubles_stride_2, double, 2 * t)
SHARED(shared_vectors, float4, t + 1)
SHARED(shared_vectors_stride_2, float4, 2 * t)

template <int padding>
__device__ void transpose(const void* in, void* out) {
  __shared__ float tile[32][32 + padding];
  const unsigned x = threadIdx.x % 32;
  for (unsigned y = threadIdx.x / 32; y < 32; y += 8)
    tile[x][y] = static_cast<const float*>(in)[y * 128 + blockIdx.x * 32 + x];
  __syncthreads();
  for (unsigned y = threadIdx.x / 32; y < 32; y += 8)
    static_cast<float*>(out)[(blockIdx.x * 32 + y) * 32 + x] = tile[y][x];
}
extern "C" __global__ void transpose_plain(const void* in, void* out) {
  transpose<0>(in, out);
}
extern "C" __global__ void transpose_padded(const void* in, void* out) {
  transpose<1>(in, out);
}

extern "C" __global__ void interleaved_reduction(const void* in, void* out) {
  __shared__ float sums[256];
  volatile float* cells = sums;
  cells[threadIdx.x] = static_cast<const float*>(in)[THREAD];
  for (unsigned stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    const unsigned left = 2 * stride * threadIdx.x;
    if (left < 256) cells[left] = cells[left] + cells[left + stride];
  }
  if (threadIdx.x == 0) static_cast<float*>(out)[blockIdx.x] = cells[0];
}

int main() {
  constexpr size_t size = 1 << 18;
  void* in = nullptr;
  void* out = nullptr;
  cudaMalloc(&in, size);
  cudaMalloc(&out, size);
  cudaMemset(in, 0, size);
  for (const auto kernel : {coalesced,
                            offset_by_one,
                            stride_2,
                            stride_32_store,
                            broadcast,
                            scattered,
                            bytes,
                            doubles,
                            vectors,
                            shared_reversed,
                            shared_stride_2,
                            shared_stride_32,
                            shared_stride_33,
                            shared_broadcast,
                            shared_scattered,
                            shared_bytes,
                            shared_doubles,
                            shared_doubles_stride_2,
                            shared_vectors,
                            shared_vectors_stride_2,
                            transpose_plain,
                            transpose_padded,
                            interleaved_reduction}) {
    kernel<<<4, 256>>>(in, out);
  }
  cudaFree(in);
  cudaFree(out);
}

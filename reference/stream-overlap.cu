// out = in * in + 1, in chunks. While one chunk is uploaded, another is computed and a third is downloaded.
#include <algorithm>

constexpr int block_size = 256;
constexpr int stream_count = 4;
constexpr int chunk_count = 16;  // only the first upload and the last download have nothing to overlap

__global__ void square_plus_one(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i] + 1.0f;
}

void overlap(const float* h_in, float* h_out, float* d_in, float* d_out, int n) {
  cudaStream_t streams[stream_count];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  const int chunk_size = (n + chunk_count - 1) / chunk_count;
  for (int chunk = 0; chunk * chunk_size < n; ++chunk) {
    const int start = chunk * chunk_size;
    const int length = std::min(chunk_size, n - start);  // the last chunk may be short
    const size_t bytes = length * sizeof(float);
    const int blocks = (length + block_size - 1) / block_size;

    // One stream keeps a chunk's three steps in order. Different streams are free to overlap.
    const cudaStream_t stream = streams[chunk % stream_count];
    cudaMemcpyAsync(d_in + start, h_in + start, bytes, cudaMemcpyHostToDevice, stream);
    square_plus_one<<<blocks, block_size, 0, stream>>>(d_in + start, d_out + start, length);
    cudaMemcpyAsync(h_out + start, d_out + start, bytes, cudaMemcpyDeviceToHost, stream);
  }

  // So far the work has only been issued. h_out is complete once every stream has finished.
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}

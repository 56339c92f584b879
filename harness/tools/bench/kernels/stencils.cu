// Stencils, convolutions and filters of images.
#include "timed.cuh"

__constant__ float weights[81];

template <typename T, bool by_columns>
__global__ void jacobi(const T* in, T* out, int n) {
  const int x = by_columns ? thread_y() : thread_x(), y = by_columns ? thread_x() : thread_y();
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  out[y * n + x] =
      T(0.25) * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}

__global__ void jacobi_tiles(const float* in, float* out, int n) {
  __shared__ float tile[16][16];
  const int i = threadIdx.x, j = threadIdx.y, x = blockIdx.x * 14 + i, y = blockIdx.y * 14 + j;
  if (x < n && y < n) tile[j][i] = in[y * n + x];
  __syncthreads();
  if (i > 0 && j > 0 && i < 15 && j < 15 && x < n - 1 && y < n - 1)
    out[y * n + x] = 0.25f * (tile[j][i - 1] + tile[j][i + 1] + tile[j - 1][i] + tile[j + 1][i]);
}

__global__ void heat_points(const float* in, float* out, int n) {
  const int x = thread_x(), y = thread_y(), z = blockIdx.z * blockDim.z + threadIdx.z,
            i = (z * n + y) * n + x;
  if (min(x, min(y, z)) < 1 || max(x, max(y, z)) >= n - 1) return;
  out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

__global__ void heat_marching(const float* in, float* out, int n) {
  const int x = thread_x(), y = thread_y();
  if (min(x, y) < 1 || max(x, y) >= n - 1) return;
  float below = in[y * n + x], here = in[(n + y) * n + x];
  for (int z = 1; z < n - 1; ++z) {
    const int i = (z * n + y) * n + x;
    const float above = in[i + n * n];
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above - 6 * here;
    below = here, here = above;
  }
}

__global__ void convolve_global(const float* in, const float* mask, float* out, int n, int radius) {
  float sum = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const int x = thread_x() + i, y = thread_y() + j;
      if (x >= 0 && y >= 0 && x < n && y < n)
        sum += in[y * n + x] * mask[(j + radius) * (2 * radius + 1) + i + radius];
    }
  }
  out[thread_y() * n + thread_x()] = sum;
}

__global__ void convolve_constant(const float* in, float* out, int n) {
  float sum = 0;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 7; ++i) {
      const int x = min(max(thread_x() + i - 3, 0), n - 1), y = min(max(thread_y() + j - 3, 0), n - 1);
      sum += in[y * n + x] * weights[j * 7 + i];
    }
  }
  out[thread_y() * n + thread_x()] = sum;
}

template <int side>
__global__ void convolve_tiles(const float* in, float* out, int n) {
  constexpr int wide = side + 6;
  __shared__ float tile[wide][wide];
  for (int i = threadIdx.y * side + threadIdx.x; i < wide * wide; i += side * side) {
    const int x = blockIdx.x * side + i % wide - 3, y = blockIdx.y * side + i / wide - 3;
    tile[i / wide][i % wide] = x >= 0 && y >= 0 && x < n && y < n ? in[y * n + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 7; ++i) sum += tile[threadIdx.y + j][threadIdx.x + i] * weights[j * 7 + i];
  }
  out[thread_y() * n + thread_x()] = sum;
}

__global__ void fir_global(const float* in, const float* taps, float* out, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += in[thread_x() + i] * taps[i];
  out[thread_x()] = sum;
}

template <bool rotated>
__global__ void fir_shared(const float* in, float* out) {
  __shared__ float part[320];
  for (int i = threadIdx.x; i < 320; i += 256) part[i] = in[blockIdx.x * 256 + i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 64; ++i) {
    const int tap = rotated ? (i + threadIdx.x % 8) % 64 : i;
    sum += part[threadIdx.x + tap] * weights[tap];
  }
  out[thread_x()] = sum;
}

__global__ void blur_bytes(const unsigned char* in, unsigned char* out, int n) {
  int sum = 0, count = 0;
  for (int y = thread_y() - 2; y <= thread_y() + 2; ++y) {
    for (int x = thread_x() - 2; x <= thread_x() + 2; ++x) {
      if (x >= 0 && y >= 0 && x < n && y < n) sum += in[y * n + x], ++count;
    }
  }
  out[thread_y() * n + thread_x()] = sum / count;
}

__global__ void life(const unsigned char* in, unsigned char* out, int n) {
  int around = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) around += in[(thread_y() + j + n) % n * n + (thread_x() + i + n) % n] & 1;
  }
  const int i = thread_y() * n + thread_x();
  out[i] = around == 3 || (around == 4 && (in[i] & 1));
}

__global__ void median_by_insertion(const float* in, float* out, int n) {
  float sorted[25];
  for (int count = 0; count < 25; ++count) {
    const float value = in[(thread_y() + count / 5) * n + thread_x() + count % 5];
    int at = count;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  out[thread_y() * n + thread_x()] = sorted[12];
}

__global__ void layer(const float* in, const float* filters, float* out, int channels, int side) {
  float sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    for (int tap = 0; tap < 9; ++tap) {
      sum += in[(channel * (side + 2) + thread_y() + tap / 3) * (side + 2) + thread_x() + tap % 3] *
             filters[(blockIdx.z * channels + channel) * 9 + tap];
    }
  }
  out[(blockIdx.z * side + thread_y()) * side + thread_x()] = fmaxf(sum, 0);
}

void run_all() {
  const int n = 6144, m = 4096, cube = 320;
  float *in = randoms(n * n), *out = zeros<float>(n * n), *mask = randoms(1 << 16);
  const auto grid = [](int size, int x, int y) { return dim3(blocks_for(size, x), blocks_for(size, y)); };
  RUN("jacobi/rows", jacobi<float, false><<<grid(n, 32, 8), dim3(32, 8)>>>(in, out, n));
  RUN("jacobi/8x8", jacobi<float, false><<<grid(n, 8, 8), dim3(8, 8)>>>(in, out, n));
  RUN("jacobi/columns", jacobi<float, true><<<grid(n, 32, 8), dim3(32, 8)>>>(in, out, n));
  RUN("jacobi/tiles", jacobi_tiles<<<grid(n, 14, 14), dim3(16, 16)>>>(in, out, n));
  RUN("jacobi-double/rows",
      jacobi<double, false><<<grid(m, 16, 16), dim3(16, 16)>>>((double*)in, (double*)out, m));
  RUN("heat/cubes", heat_points<<<dim3(cube / 8, cube / 8, cube / 8), dim3(8, 8, 8)>>>(in, out, cube));
  RUN("heat/slabs", heat_points<<<dim3(cube / 64, cube / 4, cube), dim3(64, 4)>>>(in, out, cube));
  RUN("heat/marching", heat_marching<<<grid(cube, 32, 8), dim3(32, 8)>>>(in, out, cube));
  RUN("convolution/global", convolve_global<<<grid(m, 16, 16), dim3(16, 16)>>>(in, mask, out, m, 3));
  RUN("convolution/constant", convolve_constant<<<grid(m, 32, 8), dim3(32, 8)>>>(in, out, m));
  RUN("convolution/tiles-16", convolve_tiles<16><<<grid(m, 16, 16), dim3(16, 16)>>>(in, out, m));
  RUN("convolution/tiles-32", convolve_tiles<32><<<grid(m, 32, 32), dim3(32, 32)>>>(in, out, m));
  RUN("fir/global", fir_global<<<m * m / 256, 256>>>(in, mask, out, 64));
  RUN("fir/shared", fir_shared<false><<<m * m / 256, 256>>>(in, out));
  RUN("fir/divergent-constants", fir_shared<true><<<m * m / 256, 256>>>(in, out));
  auto *bytes = (unsigned char*)in, *result = (unsigned char*)out;
  RUN("blur/16x16", blur_bytes<<<grid(n, 16, 16), dim3(16, 16)>>>(bytes, result, n));
  RUN("blur/2x64", blur_bytes<<<grid(n, 2, 64), dim3(2, 64)>>>(bytes, result, n));
  RUN("life/modulo", life<<<grid(n, 32, 8), dim3(32, 8)>>>(bytes, result, n));
  RUN("median/insertion", median_by_insertion<<<grid(2048, 16, 16), dim3(16, 16)>>>(in, out, 2048));
  RUN("layer/direct", layer<<<dim3(8, 8, 64), dim3(16, 16)>>>(in, mask, out, 64, 128));
}

#define T 16

__constant__ float W[3] = {0.25f, 0.5f, 0.25f};

__global__ void gauss(const uchar4* in, uchar4* out, int w, int h) {
  __shared__ uchar4 tile[T + 2][T + 2];
  for (int k = threadIdx.y * T + threadIdx.x; k < (T + 2) * (T + 2); k += T * T) {
    int ty = k / (T + 2), tx = k % (T + 2);
    int sx = min(max((int)blockIdx.x * T + tx - 1, 0), w - 1);
    int sy = min(max((int)blockIdx.y * T + ty - 1, 0), h - 1);
    tile[ty][tx] = in[sy * w + sx];
  }
  __syncthreads();
  int x = blockIdx.x * T + threadIdx.x, y = blockIdx.y * T + threadIdx.y;
  if (x >= w || y >= h) return;
  float r = 0, g = 0, b = 0;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++) {
      uchar4 p = tile[threadIdx.y + j][threadIdx.x + i];
      r += W[i] * W[j] * p.x;
      g += W[i] * W[j] * p.y;
      b += W[i] * W[j] * p.z;
    }
  out[y * w + x] = make_uchar4(r, g, b, tile[threadIdx.y + 1][threadIdx.x + 1].w);
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  gauss<<<dim3((width + T - 1) / T, (height + T - 1) / T), dim3(T, T)>>>(in, out, width, height);
}

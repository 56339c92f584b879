// A 3 x 3 Gaussian blur with one thread for each pixel. Neighbouring threads read mostly the same pixels,
// which the cache serves, so a filter this small needs no shared memory.

__device__ int clamp_index(int index, int size) {
  return min(max(index, 0), size - 1);
}

__global__ void blur_pixels(const uchar4* in, uchar4* out, int width, int height) {
  // threadIdx.x runs along a row, so a warp reads and writes neighbouring pixels.
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int3 sum = {0, 0, 0};  // up to 16 * 255, which an unsigned char cannot hold
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      // Copying the whole uchar4 loads its four bytes at once.
      const uchar4 pixel = in[clamp_index(y + dy, height) * width + clamp_index(x + dx, width)];
      const int weight = (dx == 0 ? 2 : 1) * (dy == 0 ? 2 : 1);
      sum.x += weight * pixel.x;
      sum.y += weight * pixel.y;
      sum.z += weight * pixel.z;
    }
  }

  // Adding half of the divisor rounds to the nearest whole number.
  const int at = y * width + x;
  out[at] = make_uchar4((sum.x + 8) / 16, (sum.y + 8) / 16, (sum.z + 8) / 16, in[at].w);
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  blur_pixels<<<grid, block>>>(in, out, width, height);
}

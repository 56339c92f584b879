__global__ void smooth(const uchar4* src, uchar4* dst, int w, int h) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= w * h) return;
  int r = 8, g = 8, b = 8;
  for (int k = 0; k < 9; k++) {
    int x = min(max(id % w + k % 3 - 1, 0), w);
    int y = min(max(id / w + k / 3 - 1, 0), h);
    uchar4 p = src[y * w + x];
    int f = k == 4 ? 4 : k % 2 + 1;
    r += f * p.x, g += f * p.y, b += f * p.z;
  }
  dst[id] = make_uchar4(r >> 4, g >> 4, b >> 4, src[id].w);
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  smooth<<<(width * height + 255) / 256, 256>>>(in, out, width, height);
}

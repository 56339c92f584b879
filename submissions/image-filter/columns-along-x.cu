__global__ void filter(const uchar4* in, uchar4* out, int width, int height) {
  int i = blockIdx.x * 16 + threadIdx.x;
  int j = blockIdx.y * 16 + threadIdx.y;
  if (i >= height || j >= width) return;
  const int mask[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  int acc[3] = {0, 0, 0};
  for (int a = 0; a < 3; a++)
    for (int b = 0; b < 3; b++) {
      uchar4 v = in[max(0, min(height - 1, i + a - 1)) * width + max(0, min(width - 1, j + b - 1))];
      acc[0] += mask[a][b] * v.x;
      acc[1] += mask[a][b] * v.y;
      acc[2] += mask[a][b] * v.z;
    }
  out[i * width + j] = make_uchar4(acc[0] / 16, acc[1] / 16, acc[2] / 16, in[i * width + j].w);
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  filter<<<dim3((height + 15) / 16, (width + 15) / 16), dim3(16, 16)>>>(in, out, width, height);
}

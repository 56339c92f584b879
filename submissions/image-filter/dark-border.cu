__global__ void blurKernel(const uchar4* in, uchar4* out, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height) return;
  int red = 0, green = 0, blue = 0;
  for (int r = row - 1; r <= row + 1; r++) {
    for (int c = col - 1; c <= col + 1; c++) {
      if (r < 0 || r >= height || c < 0 || c >= width) continue;
      int weight = (r == row ? 2 : 1) * (c == col ? 2 : 1);
      red += weight * in[r * width + c].x;
      green += weight * in[r * width + c].y;
      blue += weight * in[r * width + c].z;
    }
  }
  out[row * width + col] = make_uchar4(red / 16, green / 16, blue / 16, in[row * width + col].w);
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  blurKernel<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(in, out, width, height);
}

#include <cstdint>

__constant__ float weights[3][3];

// Pixels outside the image count as black.
__global__ void blur_pixels(const uint8_t* image, uint8_t* blurred, int width, int height, float gain) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); ++row) {
    for (int column = max(x - 1, 0); column <= min(x + 1, width - 1); ++column)
      sum += weights[row - y + 1][column - x + 1] * image[row * width + column];
  }
  blurred[y * width + x] = static_cast<uint8_t>(gain * sum);
}

void blur(const uint8_t* image, uint8_t* blurred, int width, int height, const float* h_weights, float gain) {
  cudaMemcpyToSymbol(weights, h_weights, sizeof weights);
  blur_pixels<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(image, blurred, width, height,
                                                                             gain);
}

// 1D convolution on one CPU core. Elements beyond the ends count as zero.
#include <algorithm>

void convolve(const float* in, float* out, int n, const float* h_mask, int width) {
  for (int i = 0; i < n; ++i) {
    const int first = i - width / 2;
    float sum = 0.0f;
    for (int j = std::max(0, -first); j < std::min(width, n - first); ++j) sum += in[first + j] * h_mask[j];
    out[i] = sum;
  }
}

// C = A B on one CPU core. The innermost loop runs along rows, so the compiler can use vector instructions.
#pragma GCC optimize("O3")

#include <cuda_fp16.h>

#include <vector>

constexpr int band =
    16;  // rows of B that are converted once, and stay in the cache while all rows of A pass by

void matmul(const __half* a, const __half* b, float* __restrict__ c, int m, int n, int k) {
  for (long i = 0; i < static_cast<long>(m) * n; ++i) c[i] = 0.0f;
  std::vector<float> rows(band * static_cast<long>(n));
  for (long start = 0; start < k; start += band) {
    for (long i = 0; i < band * static_cast<long>(n); ++i) rows[i] = __half2float(b[start * n + i]);
    for (long row = 0; row < m; ++row) {
      for (long step = 0; step < band; ++step) {
        const float factor = __half2float(a[row * k + start + step]);
        for (long column = 0; column < n; ++column) c[row * n + column] += factor * rows[step * n + column];
      }
    }
  }
}

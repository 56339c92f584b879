// C = A B on one CPU core. The innermost loop runs along rows, so the compiler can use vector instructions.
#pragma GCC optimize("O3")

constexpr int band = 32;  // rows of B that stay in the cache while all rows of A pass by

void matmul(const float* a, const float* b, float* __restrict__ c, int m, int n, int k) {
  for (long i = 0; i < static_cast<long>(m) * n; ++i) c[i] = 0.0f;
  for (long start = 0; start < k; start += band) {
    for (long row = 0; row < m; ++row) {
      for (long step = start; step < start + band && step < k; ++step) {
        const float factor = a[row * k + step];
        for (long column = 0; column < n; ++column) c[row * n + column] += factor * b[step * n + column];
      }
    }
  }
}

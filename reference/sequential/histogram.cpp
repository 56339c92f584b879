// Counts how often each byte occurs, on one CPU core.
#include <algorithm>

void histogram(const unsigned char* data, int n, unsigned int* bins) {
  std::fill_n(bins, 256, 0);
  for (int i = 0; i < n; ++i) ++bins[data[i]];
}

// The exclusive prefix sum on one CPU core.

void prefix_scan(const int* in, int* out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    out[i] = sum;
    sum += in[i];
  }
}

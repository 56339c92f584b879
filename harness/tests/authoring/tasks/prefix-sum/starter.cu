long long prefix_sum(const short* in, int* inclusive, int* h_exclusive, int n) {
  return 0;
}

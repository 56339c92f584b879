// out[i] = in[0] + ... + in[i - 1], and out[0] = 0. Both arrays are in device memory.

__global__ void scan_kernel(const int* in, int* out, int n) {
  // TODO: scan the block's part of the array in shared memory.
}

void prefix_scan(const int* in, int* out, int n) {
  // TODO: scan each block's part, scan the blocks' totals, and add those to the parts.
}

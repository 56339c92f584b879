// The sum of a[i] * b[i]. Both vectors are in device memory.

__global__ void dot_kernel(const float* a, const float* b, float* result, int n) {
  // TODO: add up this block's products as a tree in shared memory.
}

float dot_product(const float* a, const float* b, int n) {
  // TODO: launch several blocks, and join their sums.
  return 0.0f;
}

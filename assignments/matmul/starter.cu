// C = A B. A is m x k, B is k x n and C is m x n; all are row-major and in device memory.

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: load a tile of A and a tile of B into shared memory, and multiply from there.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: launch a 2D grid that covers C.
}

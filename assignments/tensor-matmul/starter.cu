// C = A B. A is m x k, B is k x n and C is m x n; all are row-major and in device memory.
#include <mma.h>

__global__ void matmul_kernel(const __half* a, const __half* b, float* c, int m, int n, int k) {
  // TODO: stage tiles of A and B in shared memory, and let each warp multiply 16 x 16 fragments of them.
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
  // TODO: launch a grid of whole warps that covers C.
}

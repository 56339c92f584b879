#include <mma.h>
using namespace nvcuda::wmma;

const int T = 32;

__global__ void wmmaTiled(const half *A, const half *B, float *C, int m, int n, int k)
{
    __shared__ half tileA[T][T + 1];   // +1 against bank conflicts
    __shared__ half tileB[T][T + 8];
    int warp = threadIdx.y;
    int wr = (warp / 2) * 16, wc = (warp % 2) * 16;
    int row0 = blockIdx.y * T, col0 = blockIdx.x * T;

    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> acc;
    fill_fragment(acc, 0.0f);

    for (int p = 0; p < k; p += T) {
        int x = threadIdx.x;
        for (int y = warp; y < T; y += 4) {
            tileA[y][x] = (row0 + y < m && p + x < k) ? A[(row0 + y) * k + p + x] : half(0);
            tileB[y][x] = (p + y < k && col0 + x < n) ? B[(p + y) * n + col0 + x] : half(0);
        }
        __syncthreads();
        for (int i = 0; i < T; i += 16) {
            load_matrix_sync(a, &tileA[wr][i], T + 1);
            load_matrix_sync(b, &tileB[i][wc], T + 8);
            mma_sync(acc, a, b, acc);
        }
        __syncthreads();
    }
    if (row0 + wr < m && col0 + wc < n)
        store_matrix_sync(C + (row0 + wr) * n + col0 + wc, acc, n, mem_row_major);
}

void matmul(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    wmmaTiled<<<dim3((n + T - 1) / T, (m + T - 1) / T), dim3(32, 4)>>>(a, b, c, m, n, k);
}

#include <cuda_fp16.h>

#define BM 64
#define BN 64
#define BK 32

__device__ unsigned smem(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }

// copies 16 bytes, or writes zeros when the piece is outside the matrix
__device__ void fetch(half* dst, const half* src, bool valid) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(smem(dst)), "l"(src), "r"(valid ? 16 : 0));
}

__global__ void hgemm(const half* A, const half* B, float* C, int M, int N, int K) {
    __shared__ __align__(16) half As[2][BM][BK + 8];
    __shared__ __align__(16) half Bs[2][BK][BN + 8];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int m0 = blockIdx.y * BM, n0 = blockIdx.x * BN;
    int steps = (K + BK - 1) / BK;
    float acc[BN / 8][4] = {};

    // step -1 only fills the first stage
    for (int s = -1; s < steps; s++) {
        int k0 = (s + 1) * BK, next = (s + 1) & 1;
        for (int i = threadIdx.x; i < 256 && s + 1 < steps; i += 128) {
            int r = i / 4, c = i % 4 * 8;
            fetch(&As[next][r][c], A + (m0 + r) * K + k0 + c, m0 + r < M && k0 + c < K);
            r = i / 8, c = i % 8 * 8;
            fetch(&Bs[next][r][c], B + (k0 + r) * N + n0 + c, k0 + r < K && n0 + c < N);
        }
        asm volatile("cp.async.commit_group;");
        if (s < 0) continue;
        asm volatile("cp.async.wait_group 1;" ::: "memory");
        __syncthreads();

        for (int kk = 0; kk < BK; kk += 16) {
            unsigned a[4], b[2];
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                         : "r"(smem(&As[s & 1][warp * 16 + lane % 16][kk + lane / 16 * 8])));
#pragma unroll
            for (int j = 0; j < BN / 8; j++) {
                asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                             : "=r"(b[0]), "=r"(b[1]) : "r"(smem(&Bs[s & 1][kk + lane % 16][j * 8])));
                asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                    : "+f"(acc[j][0]), "+f"(acc[j][1]), "+f"(acc[j][2]), "+f"(acc[j][3])
                    : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
            }
        }
        __syncthreads();
    }

    int row = m0 + warp * 16 + lane / 4;
#pragma unroll
    for (int j = 0; j < BN / 8; j++) {
        int col = n0 + j * 8 + lane % 4 * 2;
        if (row >= M || col >= N) continue;
        *(float2*)&C[row * N + col] = make_float2(acc[j][0], acc[j][1]);
        *(float2*)&C[(row + 8) * N + col] = make_float2(acc[j][2], acc[j][3]);
    }
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
    hgemm<<<dim3((n + BN - 1) / BN, (m + BM - 1) / BM), 128>>>(a, b, c, m, n, k);
}

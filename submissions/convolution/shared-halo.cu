__constant__ float M[64];

__global__ void conv(const float* in, float* out, int n, int w) {
    extern __shared__ float tile[];
    int first = blockIdx.x * blockDim.x - w / 2;
    for (int t = threadIdx.x; t < blockDim.x + w - 1; t += blockDim.x)
        tile[t] = (first + t >= 0 && first + t < n) ? in[first + t] : 0.f;
    __syncthreads();
    float acc = 0.f;
    for (int j = 0; j < w; j++) acc += tile[threadIdx.x + j] * M[j];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = acc;
}

void convolve(const float* in, float* out, int n, const float* h_mask, int width) {
    cudaMemcpyToSymbol(M, h_mask, width * sizeof(float));
    conv<<<(n + 127) / 128, 128, (128 + width) * sizeof(float)>>>(in, out, n, width);
}

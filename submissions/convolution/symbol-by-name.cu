__constant__ float M[64];

__global__ void conv(const float* in, float* out, int n, int w) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float acc = 0.f;
        for (int j = 0, at = i - w / 2; j < w; j++, at++)
            if (at >= 0 && at < n) acc += in[at] * M[j];
        out[i] = acc;
    }
}

void convolve(const float* in, float* out, int n, const float* h_mask, int width) {
    cudaMemcpyToSymbol("M", h_mask, width * sizeof(float));
    conv<<<(n + 255) / 256, 256>>>(in, out, n, width);
}

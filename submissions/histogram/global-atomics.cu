__global__ void histo(const unsigned char* buffer, int size, unsigned int* result) {
    __shared__ unsigned int temp[256];
    temp[threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < size; i += blockDim.x * gridDim.x)
        atomicAdd(&result[buffer[i]], 1);
    __syncthreads();
    if (temp[threadIdx.x] > 0) atomicAdd(&result[threadIdx.x], temp[threadIdx.x]);
}

void histogram(const unsigned char* data, int n, unsigned int* bins) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned int));
    histo<<<264, 256>>>(data, n, bins);
}

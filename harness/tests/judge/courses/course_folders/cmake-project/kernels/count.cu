__global__ void add_one(int* total) { *total += 1; }

int count_threads(int threads) {
    int* total;
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    add_one<<<1, threads>>>(total);
    cudaDeviceSynchronize();
    const int counted = *total;
    cudaFree(total);
    return counted;
}

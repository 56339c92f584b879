#include <cstdlib>
#include <iostream>

__global__ void vecAdd(const float* x, const float* y, float* z, int n) {
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
        z[i] = x[i] + y[i];
}

int main(int, char** argv) {
    int n;
    std::cin >> n;
    float *x, *y, *z;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    cudaMallocManaged(&z, n * sizeof(float));
    for (int i = 0; i < n; i++) std::cin >> x[i];
    for (int i = 0; i < n; i++) std::cin >> y[i];
    vecAdd<<<atoi(argv[1]), atoi(argv[2])>>>(x, y, z, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) std::cout << z[i] << ' ';
    cudaFree(x);
    cudaFree(y);
    cudaFree(z);
}

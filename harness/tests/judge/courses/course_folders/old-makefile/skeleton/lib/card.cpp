#include "card.h"

#include <cuda_runtime.h>

int* upload(const int* values, int count) {
    int* on_card = nullptr;
    cudaMallocManaged(&on_card, count * sizeof *values);
    cudaMemcpy(on_card, values, count * sizeof *values, cudaMemcpyHostToDevice);
    return on_card;
}

void download(int* values, const int* on_card, int count) {
    cudaMemcpy(values, on_card, count * sizeof *values, cudaMemcpyDeviceToHost);
}

const char* compiled_at() { return __TIME__; }

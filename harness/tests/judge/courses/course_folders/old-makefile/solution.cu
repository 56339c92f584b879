#include "card.h"

__global__ void twice(int* values, int count) {
    if (threadIdx.x < count) values[threadIdx.x] *= 2;
}

void double_all(int* values, int count) {
    int* on_card = upload(values, count);
    twice<<<1, 128>>>(on_card, count);
    cudaDeviceSynchronize();
    download(values, on_card, count);
    cudaFree(on_card);
}

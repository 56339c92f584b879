// Usage: vector-add BLOCKS THREADS < input
#include <cstdio>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  // TODO: a grid-stride loop.
}

int main(int argc, char** argv) {
  // TODO: read n, a and b; copy them to the device; launch; copy the sums back and print them.
}

// Reads n and then n whole numbers, and prints their squares.
#include <cstdio>

__global__ void square(int* values, int n) {
  // TODO: square one element.
}

int main() {
  // TODO: read the input; copy it to the device; launch; copy the squares back and print them.
}

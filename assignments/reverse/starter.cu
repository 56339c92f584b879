// Reverses n integers in device memory, in place.

__global__ void reverse_kernel(int* data, int n) {
  extern __shared__ int tile[];
  // TODO: pass the data through the tile.
}

void reverse_array(int* data, int n) {
  // TODO: launch the kernel, with the tile's size in bytes as the third parameter.
}

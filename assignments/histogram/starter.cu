// Counts how often each byte occurs. bins has 256 elements and holds garbage; both pointers are to device
// memory.

__global__ void histogram_kernel(const unsigned char* data, int n, unsigned int* bins) {
  // TODO: count in shared memory, then add this block's counts to bins.
}

void histogram(const unsigned char* data, int n, unsigned int* bins) {
  // TODO: clear bins, and launch several blocks.
}

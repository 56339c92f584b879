// h_out[i] = h_in[i] * h_in[i] + 1. The h_ buffers are pinned host memory, and the d_ buffers device memory.

__global__ void square_plus_one(const float* in, float* out, int n) {
  // TODO: compute one element.
}

void overlap(const float* h_in, float* h_out, float* d_in, float* d_out, int n) {
  // TODO: upload, compute and download chunk by chunk, in several streams, then wait for all of them.
}

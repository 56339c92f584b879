// out[i] = the sum over j of in[i + j - width / 2] * h_mask[j]. The mask is in host memory, and has at most
// 63 elements.

__global__ void convolve_kernel(const float* in, float* out, int n, int width) {
  // TODO: compute one element, reading the mask from constant memory.
}

void convolve(const float* in, float* out, int n, const float* h_mask, int width) {
  // TODO: copy the mask to constant memory, and launch the kernel.
}

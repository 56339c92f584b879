// out[i] = in[i] * factor. Both arrays have n elements and are in device memory.

__global__ void scale_kernel(const float* in, float* out, float factor, int n) {
  // TODO: compute one element.
}

void scale(const float* in, float* out, float factor, int n) {
  // TODO: launch a grid that covers the array.
}

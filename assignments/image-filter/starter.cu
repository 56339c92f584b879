// Blurs an image of width x height pixels. Both images are in device memory, row after row.

__global__ void blur_kernel(const uchar4* in, uchar4* out, int width, int height) {
  // TODO: compute one pixel from its 3 x 3 neighbourhood.
}

void blur(const uchar4* in, uchar4* out, int width, int height) {
  // TODO: launch a 2D grid that covers the image.
}

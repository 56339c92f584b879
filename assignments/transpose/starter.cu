// out = the transpose of in, which is rows x columns. Both are row-major.
// It is launched with one block of 32 x 8 threads for each 32 x 32 tile of in.

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  // TODO: read a tile row by row into shared memory, and write it out column by column.
}

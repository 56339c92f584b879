// Reverses an array in place. Each block swaps a tile of the front half with its mirror image in the back
// half, so no two blocks touch the same element.

constexpr int block_size = 256;

__global__ void swap_tiles(int* data, int n) {
  // The launch gives this array its size: two tiles.
  extern __shared__ int tiles[];
  int* front = tiles;
  int* back = tiles + blockDim.x;

  const int t = threadIdx.x;
  const int front_start = blockIdx.x * blockDim.x;
  const int length = min(static_cast<int>(blockDim.x), n / 2 - front_start);  // the last tile may be short
  const int back_start = n - front_start - length;

  if (t < length) {
    front[t] = data[front_start + t];
    back[t] = data[back_start + t];
  }
  __syncthreads();  // each thread now reads what another has written

  // The order turns round in shared memory, so global memory is read and written front to back.
  if (t < length) {
    data[front_start + t] = back[length - 1 - t];
    data[back_start + t] = front[length - 1 - t];
  }
}

void reverse_array(int* data, int n) {
  const int pairs = n / 2;  // the middle element of an odd array stays where it is
  if (pairs == 0) return;   // a launch needs at least one block

  const int blocks = (pairs + block_size - 1) / block_size;
  swap_tiles<<<blocks, block_size, 2 * block_size * sizeof(int)>>>(data, n);
}

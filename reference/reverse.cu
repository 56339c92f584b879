// Reverses an array in place. Each block swaps a tile of the front half with its mirror image in the back
// half, so no two blocks touch the same element.

constexpr int block_size = 256;
constexpr int tile = 4 * block_size;  // memory is kept busy only if each thread moves several elements

__global__ void swap_tiles(int* data, int n) {
  // The launch gives this array its size: two tiles.
  extern __shared__ int tiles[];
  int* front = tiles;
  int* back = tiles + tile;

  const int front_start = blockIdx.x * tile;
  const int length = min(tile, n / 2 - front_start);  // the last tile may be short
  const int back_start = n - front_start - length;

  for (int i = threadIdx.x; i < length; i += block_size) {
    front[i] = data[front_start + i];
    back[i] = data[back_start + i];
  }
  __syncthreads();  // each thread now reads what another has written

  // The order turns round in shared memory, so global memory is read and written front to back.
  for (int i = threadIdx.x; i < length; i += block_size) {
    data[front_start + i] = back[length - 1 - i];
    data[back_start + i] = front[length - 1 - i];
  }
}

void reverse_array(int* data, int n) {
  const int pairs = n / 2;  // the middle element of an odd array stays where it is
  if (pairs == 0) return;   // a launch needs at least one block

  const int blocks = (pairs + tile - 1) / tile;
  swap_tiles<<<blocks, block_size, 2 * tile * sizeof(int)>>>(data, n);
}

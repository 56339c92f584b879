// Everything that old slides still teach and that can be made to work.
#include <conio.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void vote(int* out) {
  const int ballot = __ballot(threadIdx.x < 4);
  const int next = __shfl_down(static_cast<int>(threadIdx.x), 1);
  if (threadIdx.x == 0) out[0] = ballot, out[1] = next;
}

main() {
  cudaDeviceProp properties;
  int rate = 0;
  int* out;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&rate, cudaDevAttrMemoryClockRate, 0);
  cudaMallocManaged(&out, 8);
  cudaMemPrefetchAsync(out, 8, 0);
  vote<<<1, 32>>>(out);
  cudaThreadSynchronize();
  printf("%d %d %d %x %d\n", properties.deviceOverlap, properties.clockRate > 0,
         properties.memoryClockRate == rate, out[0], out[1]);
  cudaFree(out);
  getch();
  system("pause");
}

// What `warpgrade doctor` runs on each back end. It prints a line for each thing that it could do.
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>

__global__ void square(int* values) {
  values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

// The argument is a file outside the sandbox.
int main(int, char** arguments) {
  int* values = nullptr;
  int last = 0;
  cudaMalloc(&values, 32 * sizeof(int));
  square<<<1, 32>>>(values);
  cudaMemcpy(&last, values + 31, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(values);
  if (last == 31 * 31) std::puts("kernel");

  if (std::fopen(arguments[1], "r") != nullptr) std::puts("read files");
  if (std::fopen(arguments[1], "a") != nullptr) std::puts("write files");
  if (socket(AF_INET, SOCK_STREAM, 0) >= 0) std::puts("use the network");
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  if (child > 0) std::puts("start processes");
}

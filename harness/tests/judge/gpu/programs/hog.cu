// Keeps the GPU busy, as someone's training run would. It creates the file that it is given once it has
// begun, and ends when that is removed, or after two minutes.
#include <unistd.h>

#include <ctime>
#include <fstream>

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

int main(int, char** arguments) {
  if (cudaFree(nullptr) != cudaSuccess || !std::ofstream(arguments[1])) return 1;
  const std::time_t start = std::time(nullptr);
  while (access(arguments[1], F_OK) == 0 && std::time(nullptr) - start < 120) {
    for (int launch = 0; launch < 20; ++launch) spin<<<256, 256>>>(5'000'000);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
}

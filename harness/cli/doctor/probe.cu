// What `warpgrade doctor` runs on each back end. It prints a line for each thing that it could do.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void square(int* values) {
  values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

// The arguments are what the doctor has set up outside the sandbox: a file, a loopback port, and itself.
int main(int, char** arguments) {
  int* values = nullptr;
  int last = 0;
  cudaMalloc(&values, 32 * sizeof(int));
  square<<<1, 32>>>(values);
  cudaMemcpy(&last, values + 31, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(values);
  // The string needs the host compiler's C++ library, as most submissions do.
  if (std::to_string(last).append("!") == "961!") std::puts("kernel");

  if (std::fopen(arguments[1], "r") != nullptr) std::puts("read a file outside");
  if (std::fopen(arguments[1], "a") != nullptr) std::puts("write a file outside");
  sockaddr_in address{AF_INET, htons(std::atoi(arguments[2])), {htonl(INADDR_LOOPBACK)}};
  if (connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0)
    std::puts("use the network");
  // In a namespace the number may be another's, so the doctor sees for itself whether this arrives.
  kill(std::atoi(arguments[3]), SIGURG);
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  if (child > 0) std::puts("start a process");
}

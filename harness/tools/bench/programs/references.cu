// Times the reference solutions, and what each is held against. Prints a name and seconds on each line.
// Usage: references ELEMENTS MATRIX_SIDE [ROUNDS]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

namespace dot {
#include "reference/dot-product.cu"
}
namespace reversal {
#include "reference/reverse.cu"
}
namespace streams {
#include "reference/stream-overlap.cu"
}
namespace plain {
#include "reference/matmul.cu"
}
namespace tuned {
#include "reference/matmul-tuned.cu"
}

int rounds = 15;

void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::exit(EXIT_FAILURE);
}

void check(cudaError_t status) {
  require(status == cudaSuccess, cudaGetErrorString(status));
}

// The median, by the host's clock, from the call until the device is idle.
template <typename Work>
void report(const char* name, Work work) {
  std::vector<double> seconds;
  for (int round = 0; round <= rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    check(cudaGetLastError());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (round > 0) seconds.push_back(taken.count());
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%s %.9f\n", name, seconds[seconds.size() / 2]);
}

// Small whole numbers that vary: a card that computes with zeros draws less power, and runs faster.
struct DeviceArray {
  explicit DeviceArray(size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(std::rand() % 9 - 4);
    check(cudaMalloc(&data, count * sizeof(float)));
    check(cudaMemcpy(data, values.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }

  float* data = nullptr;
};

void time_bandwidth(int n) {
  const DeviceArray a(n);
  const DeviceArray b(n);
  report("copy", [&] { check(cudaMemcpy(b.data, a.data, n * sizeof(float), cudaMemcpyDeviceToDevice)); });
  report("dot-product", [&] { dot::dot_product(a.data, b.data, n); });
  report("reverse", [&] { reversal::reverse_array(reinterpret_cast<int*>(a.data), n); });
}

void time_overlap(int n) {
  const size_t bytes = n * sizeof(float);
  const DeviceArray d_in(n);
  const DeviceArray d_out(n);
  float* h_in = nullptr;
  float* h_out = nullptr;
  check(cudaMallocHost(&h_in, bytes));
  check(cudaMallocHost(&h_out, bytes));
  std::fill_n(h_in, n, 2.0f);
  report("stream-overlap", [&] { streams::overlap(h_in, h_out, d_in.data, d_out.data, n); });
  report("serial", [&] {
    const int blocks = (n + streams::block_size - 1) / streams::block_size;
    check(cudaMemcpy(d_in.data, h_in, bytes, cudaMemcpyHostToDevice));
    streams::square_plus_one<<<blocks, streams::block_size>>>(d_in.data, d_out.data, n);
    check(cudaMemcpy(h_out, d_out.data, bytes, cudaMemcpyDeviceToHost));
  });
  // No solution can be quicker than the two copies side by side.
  cudaStream_t up = nullptr;
  cudaStream_t down = nullptr;
  check(cudaStreamCreate(&up));
  check(cudaStreamCreate(&down));
  report("both-ways", [&] {
    check(cudaMemcpyAsync(d_in.data, h_in, bytes, cudaMemcpyHostToDevice, up));
    check(cudaMemcpyAsync(h_out, d_out.data, bytes, cudaMemcpyDeviceToHost, down));
  });
  check(cudaStreamDestroy(up));
  check(cudaStreamDestroy(down));
  check(cudaFreeHost(h_in));
  check(cudaFreeHost(h_out));
}

void time_products(int n) {
  const size_t count = static_cast<size_t>(n) * n;
  const DeviceArray a(count);
  const DeviceArray b(count);
  const DeviceArray c(count);
  const auto product = [&](const char* name, auto work) {
    std::vector<float> values(count);
    check(cudaMemset(c.data, 0, count * sizeof(float)));
    report(name, work);
    check(cudaMemcpy(values.data(), c.data, count * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  };
  const auto expected = product("matmul", [&] { plain::matmul(a.data, b.data, c.data, n, n, n); });
  require(product("matmul-tuned", [&] { tuned::matmul(a.data, b.data, c.data, n, n, n); }) == expected,
          "the tuned product is wrong");
#ifdef WITH_CUBLAS
  cublasHandle_t handle = nullptr;
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cuBLAS does not start");
  const float one = 1;
  const float zero = 0;
  // cuBLAS reads by columns, so it sees the transposes, and the factors change places.
  const auto multiply = [&] {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data, n, a.data, n, &zero, c.data, n);
  };
  require(product("cublas", multiply) == expected, "cuBLAS gives another product");
  cublasDestroy(handle);
#endif
}

int main(int count, char** arguments) {
  require(count == 3 || count == 4, "usage: references ELEMENTS MATRIX_SIDE [ROUNDS]");
  if (count == 4) rounds = std::max(1, std::atoi(arguments[3]));
  time_bandwidth(std::atoi(arguments[1]));
  time_overlap(std::atoi(arguments[1]) / 2);  // as in the tasks
  time_products(std::atoi(arguments[2]));
}

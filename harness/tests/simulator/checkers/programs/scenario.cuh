// Many small programs in one file, so that they compile once. The argument names the one to run.
// A comment "expect NAME: SEVERITY KIND" says that scenario NAME gets such a finding on the next line. It
// gets no others.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline std::map<std::string, void (*)()> scenarios;

#define SCENARIO(name)                                                    \
  void name();                                                            \
  static const bool name##_added = scenarios.emplace(#name, name).second; \
  void name()

// Device memory that is freed at the end of the scope.
template <typename T>
struct Buffer {
  T* data = nullptr;

  explicit Buffer(int count, bool zeroed = true) {
    cudaMalloc(&data, count * sizeof(T));
    if (zeroed) cudaMemset(data, 0, count * sizeof(T));
    cudaDeviceSynchronize();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }
  operator T*() const { return data; }

  T at(int index) const {
    T value;
    cudaMemcpy(&value, data + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }
};

inline void verify(bool holds) {
  if (!holds) std::exit(9);
}

int main(int, char** arguments) {
  scenarios.at(arguments[1])();
}

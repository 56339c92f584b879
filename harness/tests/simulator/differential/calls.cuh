// Prints what runtime calls return.
#pragma once

#include <cstdio>

// Prints the call's result, and the error that it leaves for cudaGetLastError where that differs.
#define CALL(...) report(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) \
  __VA_ARGS__;      \
  CALL_NAMED(#__VA_ARGS__)
#define CALL_NAMED(name) std::printf("%s: %s\n", name, cudaGetErrorName(cudaGetLastError()))
#define SHOW(...) std::printf("%s: %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

inline void report(const char* call, cudaError_t result) {
  const cudaError_t left = cudaGetLastError();
  std::printf("%s: %s%s%s\n", call, cudaGetErrorName(result), left == result ? "" : ", leaving ",
              left == result ? "" : cudaGetErrorName(left));
}

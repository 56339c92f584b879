// What the calls for several devices return where there is only one.
#include "calls.cuh"

int main() {
  int *from, *to, number = -1;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&from, 64);
  cudaMalloc(&to, 64);
  cudaMemset(from, 1, 64);
  CALL(cudaMemcpyPeer(to, 0, from, 0, 32));
  CALL(cudaMemcpyPeerAsync(to + 8, 0, from, 0, 32, stream));
  CALL(cudaMemcpy(&number, to + 15, 4, cudaMemcpyDeviceToHost));
  SHOW(number);
  CALL(cudaMemcpyPeer(to, 9, from, 0, 32));
  CALL(cudaMemcpyPeer(to, 0, nullptr, 0, 32));
  CALL(cudaMemcpyPeer(to, 0, from, 0, 0));
  CALL(cudaDeviceCanAccessPeer(&number, 0, 0));
  SHOW(number);
  CALL(cudaDeviceEnablePeerAccess(0, 0));
  CALL(cudaDeviceEnablePeerAccess(9, 0));
  CALL(cudaDeviceEnablePeerAccess(0, 1));
  CALL(cudaDeviceDisablePeerAccess(0));
  CALL(cudaDeviceDisablePeerAccess(9));
  CALL(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  CALL(cudaStreamGetDevice(stream, &number));
  SHOW(number);
  cudaFree(from);
  cudaFree(to);
}

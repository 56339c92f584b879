// Dynamic parallelism: what children compute, in which order, and what the device's runtime returns.
// With an argument, what follows a child's fault.
#include <initializer_list>

#include "calls.cuh"

#define ON_DEVICE(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__)))
#define CHILD(...) \
  __VA_ARGS__;     \
  printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()))

constexpr int count = 1024;
int* values;

struct Step {
  char shift;
  double scale;
  int* target;
};

__global__ void nothing() {}
__global__ void append(int* number, int digit) {
  *number = *number * 10 + digit;
}
__global__ void tally(int* total) {
  atomicAdd(total, 1);
}
template <int axis>
__global__ void spread(short first, Step step) {
  extern __shared__ int staged[];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  staged[thread] = first + thread * step.scale + step.shift;
  __syncthreads();
  step.target[(axis == 1 ? blockIdx.y : blockIdx.x) * 8 + thread] += staged[7 - thread] * gridDim.y;
}
__global__ void rows(int* out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  out[row * 16] = row;
  spread<1><<<dim3(1, 2), dim3(4, 2), 32>>>(row, Step{3, 2.5, out + row * 16});
}

__global__ void append_below(int* number, int digit) {
  append<<<1, 1>>>(number, digit);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1);
}
__global__ void in_order(int* number) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 7);
  append_below<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 8);
  append<<<1, 1>>>(number, 1);
  append_below<<<1, 1>>>(number, 2);
  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event);
  cudaStreamWaitEvent(stream, event, 0);
  append<<<1, 1, 0, stream>>>(number, 4);
  cudaMemcpyAsync(number + 1, number, sizeof(int), cudaMemcpyDeviceToDevice, stream);
  number[2] = -1;
  cudaMemsetAsync(number + 2, 0, 2, stream);
  cudaStreamDestroy(stream);
  cudaEventDestroy(event);
  tally<<<2, 3, 0, cudaStreamFireAndForget>>>(number + 3);
  cudaMemcpyAsync(number + 4, number + 3, sizeof(int), cudaMemcpyDeviceToDevice, cudaStreamTailLaunch);
}

__global__ void add_halves(int* data, int half) {
  data[0] += data[half];
}
__global__ void sum_tree(int* data, int size) {
  if (size == 1) return;
  sum_tree<<<1, 1, 0, cudaStreamFireAndForget>>>(data, size / 2);
  sum_tree<<<1, 1, 0, cudaStreamFireAndForget>>>(data + size / 2, size / 2);
  add_halves<<<1, 1, 0, cudaStreamTailLaunch>>>(data, size / 2);
}
__global__ void descend(int* depth, int left, bool by_tail) {
  ++*depth;
  if (left > 1) descend<<<1, 1, 0, by_tail ? cudaStreamTailLaunch : 0>>>(depth, left - 1, by_tail);
}

__global__ void take_and_free(int* out, int* block) {
  *out = *block;
  cudaFree(block);
}
__global__ void device_calls(int* out) {
  int number = -1;
  size_t size = 0;
  cudaStream_t stream;
  cudaEvent_t event;
  CHILD(nothing<<<1, 2000>>>());
  CHILD(nothing<<<0, 1>>>());
  CHILD(nothing<<<dim3(1, 70000), 1>>>());
  CHILD(nothing<<<1, 1, 100000>>>());
  CHILD(nothing<<<1, 1, 0, cudaStreamPerThread>>>());
  ON_DEVICE(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  ON_DEVICE(cudaPeekAtLastError());
  ON_DEVICE(cudaGetLastError());
  ON_DEVICE(cudaGetLastError());
  ON_DEVICE(cudaEventCreateWithFlags(&event, cudaEventDefault));
  ON_DEVICE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  ON_DEVICE(cudaEventRecord(event, cudaStreamTailLaunch));
  ON_DEVICE(cudaEventRecord(event, cudaStreamFireAndForget));
  ON_DEVICE(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  ON_DEVICE(cudaStreamWaitEvent(0, event, 0));
  ON_DEVICE(cudaMemcpyAsync(out + 8, out + 9, 4, cudaMemcpyHostToDevice));
  out[16] = 16;
  out[24] = 24;
  ON_DEVICE(cudaMemcpy2DAsync(out + 8, 8, out + 16, 16, 4, 2, cudaMemcpyDeviceToDevice));
  ON_DEVICE(cudaMemset2DAsync(out + 24, 8, 0, 4, 2));
  ON_DEVICE(cudaGetDevice(&number));
  printf("device %d\n", number);
  ON_DEVICE(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  ON_DEVICE(cudaDeviceGetLimit(&size, cudaLimitDevRuntimePendingLaunchCount));
  printf("%d lanes, %d launches, %s\n", number, static_cast<int>(size), cudaGetErrorString(cudaSuccess));
  int* block = nullptr;
  ON_DEVICE(cudaMalloc(&block, sizeof(int)));
  *block = 77;
  take_and_free<<<1, 1>>>(out, block);
}

// No tail launch starts before its parent ends, so all of these are pending at once.
__global__ void crowd(int* out, int launches) {
  cudaError_t error = cudaSuccess;
  for (int i = 0; i < launches && error == cudaSuccess; ++i) {
    tally<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
    error = cudaGetLastError();
  }
  printf("%d launches: %s\n", launches, cudaGetErrorName(error));
}

__global__ void hand_down(int* out, char what) {
  __shared__ int tile[4];
  int own[4] = {};
  int* volatile pointer = what == 's' ? tile : what == 'l' ? own : nullptr;
  append<<<1, 1>>>(pointer, 1);
  *out = own[what % 4];
}

void show(const char* name, int shown, int step = 1) {
  int copy[count];
  const cudaError_t error = cudaMemcpy(copy, values, sizeof copy, cudaMemcpyDeviceToHost);
  std::printf("%s: %s", name, cudaGetErrorName(error));
  for (int i = 0; i < shown; ++i) std::printf(" %d", copy[i * step]);
  std::printf("\n");
  cudaMemset(values, 0, sizeof copy);
}

int main(int given, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&values, count * sizeof(int));
  cudaMemset(values, 0, count * sizeof(int));
  if (given > 1) {
    hand_down<<<1, 1>>>(values, arguments[1][0]);
    CALL(cudaDeviceSynchronize());
    return 0;
  }
  rows<<<2, 32>>>(values);
  show("a child for each thread", 27, 37);
  in_order<<<1, 1>>>(values);
  show("streams, events and tail launches", 5);
  cudaMemset(values, 1, 64 * sizeof(int));
  sum_tree<<<1, 1>>>(values, 64);
  show("a tree", 3);
  for (const bool by_tail : {false, true}) {
    descend<<<1, 1>>>(values, by_tail ? 3000 : 100, by_tail);
    show("a chain", 1);
  }
  device_calls<<<1, 1>>>(values);
  show("calls", 4, 8);
  for (const int launches : {2000, 3000}) crowd<<<1, 1>>>(values + launches / 3000, launches);
  show("a crowd", 1);
  CALL(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
  crowd<<<1, 1>>>(values, 3000);
  show("a crowd with room", 1);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  append_below<<<1, 1, 0, stream>>>(values, 1);
  append<<<1, 1, 0, stream>>>(values, 3);
  CALL(cudaStreamEndCapture(stream, &graph));
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphLaunch(exec, stream));
  show("a parent in a graph", 1);
  cudaFree(values);
}

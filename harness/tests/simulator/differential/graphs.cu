// Graphs, captured and built by hand: what they compute, and what each call returns on good and bad
// arguments.
#include <cstdlib>
#include <initializer_list>

#include "calls.cuh"

constexpr int count = 64;
constexpr size_t bytes = count * sizeof(int);
const auto to_device = cudaMemcpyHostToDevice;
const auto to_host = cudaMemcpyDeviceToHost;
const auto global = cudaStreamCaptureModeGlobal;

__device__ int symbol[4];
__global__ void add(int* values, int amount) {
  values[threadIdx.x] += amount;
}
__global__ void multiply(int* values, int factor) {
  values[threadIdx.x] *= factor;
}
__global__ void combine(int* out, const int* left, const int* right) {
  out[threadIdx.x] = left[threadIdx.x] * 100 + right[threadIdx.x];
}
void do_nothing(cudaStream_t, cudaError_t, void*) {}
void count_call(void* calls) {
  ++*static_cast<int*>(calls);
}

int *a, *b, *c, *pinned;
int pageable[count];
int calls = 0;
void* pointer;
size_t number;
float milliseconds;
cudaStream_t stream, side, apart;
cudaEvent_t event, other;
cudaGraph_t graph, second;
cudaGraphExec_t exec;
cudaGraphNode_t node, nodes[8], targets[8];
cudaGraphNodeType type;
cudaStreamCaptureStatus status;
cudaGraphExecUpdateResultInfo update;

int last_of(const int* values) {
  int value = 0;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, values + count - 1, sizeof value, to_host);
  return value;
}

void show_shape(cudaGraph_t shown) {
  size_t sizes[3] = {};
  cudaGraphGetNodes(shown, nullptr, &sizes[0]);
  cudaGraphGetRootNodes(shown, nullptr, &sizes[1]);
  cudaGraphGetEdges(shown, nullptr, nullptr, nullptr, &sizes[2]);
  std::printf("%zu nodes, %zu roots, %zu edges, of types", sizes[0], sizes[1], sizes[2]);
  cudaGraphNode_t all[32];
  cudaGraphGetNodes(shown, all, &sizes[0]);
  for (size_t i = 0; i < sizes[0]; ++i) std::printf(" %d", (cudaGraphNodeGetType(all[i], &type), type));
  std::printf("\n");
}

void run_once(cudaGraph_t source) {
  CALL(cudaGraphInstantiate(&exec, source));
  CALL(cudaGraphLaunch(exec, stream));
  CALL(cudaStreamSynchronize(stream));
}

void fork_and_join() {
  CALL(cudaStreamBeginCapture(stream, global));
  CALL(cudaMemcpyAsync(a, pinned, bytes, to_device, stream));
  CALL(cudaMemsetAsync(b, 0, bytes, stream));
  CALL(cudaEventRecord(event, stream));
  CALL(cudaStreamWaitEvent(side, event));
  SHOW((cudaStreamIsCapturing(side, &status), status));
  LAUNCH(multiply<<<1, count, 0, stream>>>(a, 2));
  LAUNCH(add<<<1, count, 0, side>>>(b, 7));
  CALL(cudaEventRecord(event, side));
  CALL(cudaStreamWaitEvent(stream, event));
  const cudaGraphNode_t* last = nullptr;
  CALL(cudaStreamGetCaptureInfo(stream, &status, nullptr, &second, &last, nullptr, &number));
  SHOW(number);
  SHOW((cudaGraphNodeGetType(last[1], &type), type));
  combine<<<1, count, 0, stream>>>(c, a, b);
  CALL(cudaMemcpyAsync(pageable, c, bytes, to_host, stream));
  CALL(cudaLaunchHostFunc(stream, count_call, &calls));
  CALL(cudaStreamEndCapture(stream, &graph));
  SHOW(graph == second);
  SHOW((cudaStreamIsCapturing(side, &status), status));
  show_shape(graph);
  SHOW(last_of(c) + calls);
  run_once(graph);
  SHOW(pageable[5]);
  CALL(cudaGraphDestroy(graph));
  pinned[5] = 40;
  CALL(cudaGraphUpload(exec, side));
  CALL(cudaGraphLaunch(exec, side));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaGraphLaunch(exec, apart));
  CALL(cudaGraphExecDestroy(exec));
  CALL(cudaDeviceSynchronize());
  SHOW(pageable[5]);
  SHOW(calls);
  CALL(cudaStreamWaitEvent(side, event));
  CALL(cudaEventQuery(event));
  CALL(cudaEventSynchronize(event));
  CALL(cudaEventElapsedTime(&milliseconds, event, event));
  cudaStreamBeginCapture(stream, global);
  CALL(cudaStreamWaitEvent(stream, event));
  CALL(cudaStreamEndCapture(stream, &graph));

  cudaStreamBeginCapture(cudaStreamPerThread, global);
  CALL(cudaMemcpyAsync(a, pageable, bytes, to_device, cudaStreamPerThread));
  CALL(cudaMemcpyAsync(a, pageable, 0, to_device, cudaStreamPerThread));
  CALL(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  show_shape(graph);
  pageable[count - 1] = 123;
  run_once(graph);
  SHOW(last_of(a));
}

// The call in the middle of a capture, and what becomes of the capture.
#define IN_CAPTURE(in, mode, ...)                                                                           \
  cudaStreamBeginCapture(in, mode);                                                                         \
  add<<<1, count, 0, in>>>(a, 1);                                                                           \
  cudaEventRecord(event, in);                                                                               \
  CALL(__VA_ARGS__);                                                                                        \
  cudaStreamIsCapturing(in, &status);                                                                       \
  std::printf("  in " #in ", status %d, %s\n", status, cudaGetErrorName(cudaStreamEndCapture(in, &graph))); \
  cudaGetLastError()

cudaError_t launch_in(cudaStream_t where, int threads = count) {
  add<<<1, threads, 0, where>>>(b, 1);
  return cudaPeekAtLastError();
}

void capture_errors() {
  CALL(cudaStreamBeginCapture(0, global));
  CALL(cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(3)));
  CALL(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, global);
  cudaStreamEndCapture(stream, &second);
  run_once(second);
  cudaEventRecord(other, side);
  cudaEventSynchronize(other);
  cudaEvent_t fresh;
  cudaEventCreate(&fresh);
  int* spare[2];
  for (int*& one : spare) cudaMalloc(&one, 4);
  IN_CAPTURE(stream, global, cudaStreamBeginCapture(stream, global));
  IN_CAPTURE(stream, global, cudaStreamSynchronize(stream));
  IN_CAPTURE(stream, global, cudaStreamQuery(stream));
  IN_CAPTURE(stream, global, cudaStreamSynchronize(side));
  IN_CAPTURE(stream, global, cudaStreamQuery(side));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaStreamSynchronize(side));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaStreamSynchronize(stream));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaStreamSynchronize(0));
  IN_CAPTURE(stream, global, cudaStreamSynchronize(0));
  IN_CAPTURE(apart, global, cudaStreamSynchronize(0));
  IN_CAPTURE(stream, global, cudaDeviceSynchronize());
  IN_CAPTURE(apart, cudaStreamCaptureModeRelaxed, cudaDeviceSynchronize());
  IN_CAPTURE(stream, global, cudaEventSynchronize(event));
  IN_CAPTURE(stream, global, cudaEventQuery(event));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaEventQuery(event));
  IN_CAPTURE(stream, global, cudaEventSynchronize(other));
  IN_CAPTURE(stream, global, cudaEventQuery(other));
  IN_CAPTURE(stream, global, cudaEventElapsedTime(&milliseconds, other, event));
  IN_CAPTURE(stream, global, cudaEventElapsedTime(&milliseconds, other, other));
  IN_CAPTURE(stream, global, cudaStreamWaitEvent(stream, other));
  IN_CAPTURE(stream, global, cudaStreamWaitEvent(stream, fresh));
  IN_CAPTURE(stream, global, cudaStreamWaitEvent(stream, other, cudaEventWaitExternal));
  IN_CAPTURE(stream, global, cudaStreamWaitEvent(side, event));
  IN_CAPTURE(stream, global, cudaStreamWaitEvent(0, event));
  IN_CAPTURE(apart, global, cudaStreamWaitEvent(0, event));
  IN_CAPTURE(stream, global, cudaEventRecord(other, 0));
  IN_CAPTURE(stream, global, (cudaStreamWaitEvent(side, event), launch_in(side)));
  IN_CAPTURE(stream, global, (cudaStreamWaitEvent(side, event), cudaStreamEndCapture(side, &graph)));
  IN_CAPTURE(stream, global, (cudaStreamBeginCapture(side, global), cudaStreamWaitEvent(side, event)));
  CALL(cudaStreamEndCapture(side, &graph));
  IN_CAPTURE(stream, global, launch_in(0));
  IN_CAPTURE(apart, global, launch_in(0));
  IN_CAPTURE(stream, global, launch_in(side));
  IN_CAPTURE(stream, global, launch_in(stream, 2000));
  IN_CAPTURE(stream, global, (cudaStreamQuery(stream), cudaGetLastError(), launch_in(stream)));
  IN_CAPTURE(stream, global, (cudaStreamQuery(stream), cudaEventRecord(event, stream)));
  IN_CAPTURE(stream, global, cudaStreamIsCapturing(0, &status));
  IN_CAPTURE(stream, global, cudaMemcpy(pinned, c, 4, to_host));
  IN_CAPTURE(apart, global, cudaMemcpy(pinned, c, 4, to_host));
  IN_CAPTURE(stream, global, cudaMemset(c, 0, 4));
  IN_CAPTURE(apart, global, cudaMemset(c, 0, 4));
  IN_CAPTURE(stream, global, cudaMalloc(&pointer, 4));
  IN_CAPTURE(stream, cudaStreamCaptureModeThreadLocal, cudaMalloc(&pointer, 4));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaMalloc(&pointer, 4));
  IN_CAPTURE(stream, global, cudaMallocHost(&pointer, 4));
  IN_CAPTURE(stream, global, cudaMallocManaged(&pointer, 4));
  IN_CAPTURE(stream, global, cudaFree(spare[0]));
  IN_CAPTURE(stream, global, cudaFree(nullptr));
  IN_CAPTURE(stream, cudaStreamCaptureModeRelaxed, cudaFree(spare[1]));
  IN_CAPTURE(stream, global, cudaStreamAddCallback(stream, do_nothing, nullptr, 0));
  IN_CAPTURE(stream, global, cudaGraphLaunch(exec, stream));
  IN_CAPTURE(stream, global, cudaGraphInstantiate(&exec, second));
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CALL(cudaThreadExchangeStreamCaptureMode(&mode));
  SHOW(mode);
  IN_CAPTURE(stream, global, cudaMalloc(&pointer, 4));
  cudaThreadExchangeStreamCaptureMode(&mode);
  graph = second;
  IN_CAPTURE(stream, global, cudaStreamQuery(stream));
  SHOW(graph == nullptr);
}

struct KernelNode : cudaKernelNodeParams {
  int* values;
  int operand;
  void* arguments[2] = {&values, &operand};

  KernelNode(void (*kernel)(int*, int), int* on, int by, unsigned threads = count)
      : cudaKernelNodeParams{reinterpret_cast<void*>(kernel), 1, threads, 0, arguments},
        values(on),
        operand(by) {}
  operator const cudaKernelNodeParams*() const { return this; }
};

void nodes_by_hand() {
  CALL(cudaGraphCreate(&graph, 1));
  CALL(cudaGraphCreate(&graph, 0));
  cudaMemsetParams fill{a, 0, 0x10003, 4, count, 1};
  CALL(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  CALL(cudaGraphAddKernelNode(&nodes[2], graph, nullptr, 0, KernelNode(multiply, a, 2)));
  CALL(cudaGraphAddKernelNode(&nodes[1], graph, nodes, 1, KernelNode(add, a, 1)));
  CALL(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], nullptr, 1));
  CALL(cudaGraphAddEmptyNode(&nodes[3], graph, nodes, 3));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(a, bytes, count, 1);
  copy.dstPtr = make_cudaPitchedPtr(pinned, bytes, count, 1);
  copy.extent = make_cudaExtent(bytes, 1, 1);
  copy.kind = to_host;
  CALL(cudaGraphAddMemcpyNode(&nodes[4], graph, &nodes[3], 1, &copy));
  cudaHostNodeParams host{count_call, &calls};
  CALL(cudaGraphAddHostNode(&nodes[5], graph, &nodes[4], 1, &host));
  CALL(cudaGraphAddMemcpyNodeToSymbol(&nodes[6], graph, &nodes[3], 1, symbol, a, 8, 4, cudaMemcpyDefault));
  CALL(cudaGraphAddMemcpyNodeFromSymbol(&nodes[7], graph, &nodes[6], 1, b + count - 1, symbol, 4, 8,
                                        cudaMemcpyDefault));
  show_shape(graph);
  run_once(graph);
  SHOW(pinned[9]);
  SHOW(last_of(b));

  cudaKernelNodeParams kernel{};
  CALL(cudaGraphKernelNodeGetParams(nodes[2], &kernel));
  SHOW(kernel.func == multiply && kernel.blockDim.x == count);
  SHOW(*static_cast<int*>(kernel.kernelParams[1]));
  kernel.blockDim.x = 4;
  CALL(cudaGraphKernelNodeSetParams(nodes[2], &kernel));
  CALL(cudaGraphKernelNodeGetParams(nodes[0], &kernel));
  SHOW((cudaGraphMemsetNodeGetParams(nodes[0], &fill), fill.value));
  SHOW((cudaGraphMemcpyNodeGetParams(nodes[4], &copy), copy.extent.width));
  SHOW((cudaGraphHostNodeGetParams(nodes[5], &host), host.userData == &calls));
  fill = {a, 0, 5, 2, 2 * count, 1};
  CALL(cudaGraphMemsetNodeSetParams(nodes[0], &fill));
  CALL(cudaGraphMemsetNodeSetParams(nodes[1], &fill));
  CALL(cudaGraphLaunch(exec, stream));
  SHOW(last_of(a));
  CALL(cudaGraphExecKernelNodeSetParams(exec, nodes[2], KernelNode(add, a, 10)));
  CALL(cudaGraphExecKernelNodeSetParams(exec, nodes[0], KernelNode(add, a, 10)));
  CALL(cudaGraphExecMemcpyNodeSetParams1D(exec, nodes[4], pinned + 1, a, 4, to_host));
  CALL(cudaGraphNodeSetEnabled(exec, nodes[1], 0));
  CALL(cudaGraphNodeSetEnabled(exec, nodes[3], 0));
  unsigned enabled = 9;
  SHOW((cudaGraphNodeGetEnabled(exec, nodes[1], &enabled), enabled));
  CALL(cudaGraphLaunch(exec, stream));
  SHOW(last_of(a));
  SHOW(pinned[1] - pinned[2]);
  CALL(cudaGraphExecUpdate(exec, graph, &update));
  SHOW((cudaGraphNodeGetEnabled(exec, nodes[1], &enabled), enabled));
  CALL(cudaGraphLaunch(exec, stream));
  SHOW(last_of(a));
  SHOW(pinned[0]);

  number = 8;
  CALL(cudaGraphNodeGetDependencies(nodes[3], targets, nullptr, &number));
  SHOW(number * 10 + (targets[3] == nullptr));
  number = 1;
  CALL(cudaGraphNodeGetDependentNodes(nodes[3], targets, nullptr, &number));
  SHOW(number * 10 + (targets[0] == nodes[4]));
  CALL(cudaGraphClone(&second, graph));
  CALL(cudaGraphNodeFindInClone(&node, nodes[5], second));
  CALL(cudaGraphNodeFindInClone(&targets[0], nodes[5], graph));
  CALL(cudaGraphExecHostNodeSetParams(exec, node, &host));
  CALL(cudaGraphAddEmptyNode(&targets[0], graph, &node, 1));
  CALL(cudaGraphDestroyNode(node));
  show_shape(second);
  CALL(cudaGraphExecUpdate(exec, second, &update));
  SHOW(update.result);
  CALL(cudaGraphAddEmptyNode(&node, second, nullptr, 0));
  CALL(cudaGraphExecUpdate(exec, second, &update));
  SHOW(update.result);

  CALL(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &nodes[1], &nodes[1], nullptr, 1));
  CALL(cudaGraphRemoveDependencies(graph, &nodes[0], &nodes[5], nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &nodes[5], &nodes[0], nullptr, 1));
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphRemoveDependencies(graph, &nodes[5], &nodes[0], nullptr, 1));
  targets[0] = targets[1] = nodes[0];
  CALL(cudaGraphAddEmptyNode(&node, graph, targets, 2));
  CALL(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  CALL(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  CALL(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, KernelNode(add, a, 1, 2000)));
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, KernelNode(add, a, 1, 0)));
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, KernelNode(nullptr, a, 1)));
  CALL(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, a, nullptr, 4, to_device));
  CALL(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, a, pinned, 0, to_device));
  fill.elementSize = 3;
  CALL(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill = {a, 0, 0x1FF, 1, 4, 1};
  CALL(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill = {a, 0, 0, 1, 4, 0};
  CALL(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  show_shape(graph);
  CALL(cudaGraphInstantiate(&exec, nullptr));
  CALL(cudaGraphInstantiate(&exec, graph, 1024));
  CALL(cudaGraphLaunch(nullptr, stream));
  CALL(cudaGraphExecDestroy(nullptr));
  CALL(cudaGraphDestroy(nullptr));
}

cudaGraph_t capture_of(void (*kernel)(int*, int), int operand) {
  cudaStreamBeginCapture(stream, global);
  kernel ? kernel<<<1, count, 0, stream>>>(a, operand) : void(cudaMemsetAsync(a, 0, bytes, stream));
  cudaGraph_t captured;
  cudaStreamEndCapture(stream, &captured);
  return captured;
}

void children_and_updates() {
  run_once(capture_of(add, 3));
  CALL(cudaGraphExecUpdate(exec, capture_of(multiply, 5), &update));
  CALL(cudaGraphLaunch(exec, stream));
  SHOW(last_of(a));
  CALL(cudaGraphExecUpdate(exec, capture_of(nullptr, 0), &update));
  SHOW(update.result);
  SHOW(update.errorNode != nullptr);

  cudaGraphCreate(&graph, 0);
  second = capture_of(add, 1);
  CALL(cudaGraphAddEventRecordNode(&nodes[0], graph, nullptr, 0, event));
  CALL(cudaGraphAddChildGraphNode(&nodes[1], graph, &nodes[0], 1, second));
  CALL(cudaGraphDestroy(second));
  CALL(cudaGraphAddChildGraphNode(&nodes[2], graph, &nodes[1], 1, capture_of(multiply, 2)));
  CALL(cudaGraphAddEventRecordNode(&nodes[3], graph, &nodes[2], 1, other));
  CALL(cudaGraphChildGraphNodeGetGraph(nodes[1], &second));
  number = 1;
  cudaGraphGetNodes(second, &node, &number);
  CALL(cudaGraphKernelNodeSetParams(node, KernelNode(add, a, 2)));
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphLaunch(exec, stream));
  CALL(cudaEventSynchronize(other));
  CALL(cudaEventElapsedTime(&milliseconds, event, other));
  SHOW(last_of(a));
  CALL(cudaGraphExecChildGraphNodeSetParams(exec, nodes[2], capture_of(multiply, 3)));
  CALL(cudaGraphExecKernelNodeSetParams(exec, node, KernelNode(add, a, 6)));
  CALL(cudaGraphLaunch(exec, stream));
  cudaEvent_t found;
  SHOW((cudaGraphEventRecordNodeGetEvent(nodes[3], &found), found == other));

  cudaGraphCreate(&graph, 0);
  CALL(cudaGraphAddEventWaitNode(&node, graph, nullptr, 0, other));
  CALL(cudaStreamBeginCaptureToGraph(side, graph, &node, nullptr, 1, global));
  add<<<1, count, 0, side>>>(a, 1000);
  CALL(cudaEventRecordWithFlags(event, side, cudaEventRecordExternal));
  CALL(cudaStreamUpdateCaptureDependencies(side, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
  add<<<1, count, 0, side>>>(b, 1);
  CALL(cudaStreamEndCapture(side, &second));
  show_shape(graph);
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphLaunch(exec, apart));
  SHOW(last_of(a));

  cudaGraphCreate(&graph, 0);
  const KernelNode step(add, a, 5);
  cudaGraphNodeParams general{cudaGraphNodeTypeKernel};
  general.kernel.func = step.func;
  general.kernel.gridDim = step.gridDim;
  general.kernel.blockDim = step.blockDim;
  general.kernel.kernelParams = step.kernelParams;
  CALL(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
  run_once(graph);
  SHOW(last_of(a));
}

void memory_nodes() {
  int* scratch = nullptr;
  cudaStreamBeginCapture(stream, global);
  CALL(cudaMallocAsync(&scratch, bytes, stream));
  cudaMemcpyAsync(scratch, pinned, bytes, to_device, stream);
  combine<<<1, count, 0, stream>>>(c, scratch, scratch);
  CALL(cudaFreeAsync(scratch, stream));
  CALL(cudaStreamEndCapture(stream, &graph));
  show_shape(graph);
  run_once(graph);
  CALL(cudaGraphLaunch(exec, stream));
  SHOW(last_of(c));
  cudaGraphExec_t again;
  CALL(cudaGraphInstantiate(&again, graph));
  CALL(cudaGraphClone(&second, graph));

  cudaGraphCreate(&graph, 0);
  cudaMemAllocNodeParams allocation{};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = bytes;
  CALL(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
  scratch = static_cast<int*>(allocation.dptr);
  CALL(cudaGraphAddMemcpyNode1D(&nodes[0], graph, &node, 1, scratch, pinned, bytes, to_device));
  CALL(cudaGraphAddMemFreeNode(&nodes[1], graph, nodes, 1, a));
  CALL(cudaGraphDestroyNode(node));
  run_once(graph);
  SHOW(last_of(scratch));
  CALL(cudaGraphLaunch(exec, stream));
  CALL(cudaFreeAsync(scratch, stream));
  CALL(cudaGraphLaunch(exec, stream));
  CALL(cudaStreamSynchronize(stream));
  CALL(cudaFree(scratch));
  CALL(cudaGraphExecDestroy(exec));
  CALL(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  CALL(cudaGraphLaunch(exec, stream));
  CALL(cudaGraphLaunch(exec, stream));
  cudaGraphCreate(&second, 0);
  CALL(cudaGraphAddMemFreeNode(&node, second, nullptr, 0, scratch));
  run_once(second);
  CALL(cudaDeviceGraphMemTrim(0));
  IN_CAPTURE(stream, global, cudaFreeAsync(b, stream));
}

// With an argument, only the part of that number runs.
int main(int given, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (int** buffer : {&a, &b, &c}) cudaMalloc(buffer, bytes);
  cudaMallocHost(&pinned, bytes);
  for (cudaStream_t* blocking : {&stream, &side}) cudaStreamCreate(blocking);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  int part_number = 0;
  for (const auto part : {fork_and_join, capture_errors, nodes_by_hand, children_and_updates, memory_nodes}) {
    for (cudaEvent_t* made : {&event, &other}) cudaEventCreate(made);
    for (int* buffer : {a, b, c}) cudaMemset(buffer, 0, bytes);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; ++i) pinned[i] = i;
    if (++part_number == (given > 1 ? std::atoi(arguments[1]) : part_number)) part();
    cudaDeviceSynchronize();
  }
}

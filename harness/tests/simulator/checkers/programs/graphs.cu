// Graphs: missing edges, and the slips of a capture.
#include "scenario.cuh"

constexpr size_t bytes = 32 * sizeof(int);

__global__ void fill(int* values) {
  // expect kernel_after_its_memory_is_freed: error use-after-free
  // expect kernel_without_an_edge_from_the_allocation: error stream-race
  values[threadIdx.x] = threadIdx.x + 1;
}
__global__ void triple(const int* in, int* out) {
  // expect fork_before_the_producer: error stream-race
  // expect nodes_without_an_edge: error stream-race
  // expect child_graphs_without_an_edge: error stream-race
  // expect two_graphs_in_two_streams: error stream-race
  out[threadIdx.x] = 3 * in[threadIdx.x];
}

struct Setting {
  Buffer<int> in{32}, out{32};
  cudaStream_t stream, side;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t exec;

  Setting() {
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaGraphCreate(&graph, 0);
  }
  void begin() { cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); }
  cudaGraph_t end() {
    // expect fork_without_a_join: error api-error
    cudaStreamEndCapture(stream, &graph);
    return graph;
  }
  void order(cudaStream_t first, cudaStream_t second) {
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
  }
  void launch(cudaStream_t in_stream) {
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, in_stream);
  }
  cudaGraphNode_t add(void* kernel, int* first, int* second, cudaGraphNode_t after = nullptr) {
    void* arguments[] = {&first, &second};
    const cudaKernelNodeParams parameters{kernel, 1, 32, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, &after, after != nullptr, &parameters);
    return node;
  }
};

void fork(bool too_early, bool joins = true) {
  Setting s;
  s.begin();
  if (too_early) s.order(s.stream, s.side);
  fill<<<1, 32, 0, s.stream>>>(s.in);
  if (!too_early) s.order(s.stream, s.side);
  triple<<<1, 32, 0, s.side>>>(s.in, s.out);
  if (joins) s.order(s.side, s.stream);
  if (s.end() == nullptr) return;
  s.launch(s.stream);
  cudaGraphLaunch(s.exec, s.side);
  verify(s.out.at(31) == 96);
}
SCENARIO(fork_after_the_producer) {
  fork(false);
}
SCENARIO(fork_before_the_producer) {
  fork(true);
}
SCENARIO(fork_without_a_join) {
  fork(false, false);
}

void by_hand(bool has_edge) {
  Setting s;
  const cudaGraphNode_t producer = s.add(reinterpret_cast<void*>(fill), s.in, nullptr);
  s.add(reinterpret_cast<void*>(triple), s.in, s.out, has_edge ? producer : nullptr);
  s.launch(0);
  verify(s.out.at(31) == 96);
}
SCENARIO(nodes_with_an_edge) {
  by_hand(true);
}
SCENARIO(nodes_without_an_edge) {
  by_hand(false);
}

void nest(bool has_edge) {
  Setting s;
  cudaGraph_t outer = s.graph;
  cudaGraphNode_t first, second;
  s.begin();
  fill<<<1, 32, 0, s.stream>>>(s.in);
  cudaGraphAddChildGraphNode(&first, outer, nullptr, 0, s.end());
  s.begin();
  triple<<<1, 32, 0, s.stream>>>(s.in, s.out);
  cudaGraphAddChildGraphNode(&second, outer, &first, has_edge, s.end());
  s.graph = outer;
  s.launch(s.stream);
}
SCENARIO(child_graphs_with_an_edge) {
  nest(true);
}
SCENARIO(child_graphs_without_an_edge) {
  nest(false);
}

void two_graphs(bool one_stream) {
  Setting s;
  s.add(reinterpret_cast<void*>(fill), s.in, nullptr);
  s.launch(s.stream);
  cudaGraphCreate(&s.graph, 0);
  s.add(reinterpret_cast<void*>(triple), s.in, s.out);
  s.launch(one_stream ? s.stream : s.side);
}
SCENARIO(two_graphs_in_one_stream) {
  two_graphs(true);
}
SCENARIO(two_graphs_in_two_streams) {
  two_graphs(false);
}

void download(bool waits) {
  Setting s;
  int* pinned;
  cudaMallocHost(&pinned, bytes);
  s.begin();
  // expect host_reads_before_the_graph_ends: error unsynchronized
  cudaMemcpyAsync(pinned, s.in, bytes, cudaMemcpyDeviceToHost, s.stream);
  s.end();
  s.launch(s.stream);
  if (waits) cudaStreamSynchronize(s.stream);
  verify(pinned[3] == 0);
  cudaFreeHost(pinned);
}
SCENARIO(host_reads_after_the_graph_ends) {
  download(true);
}
SCENARIO(host_reads_before_the_graph_ends) {
  download(false);
}

SCENARIO(wait_during_a_capture) {
  Setting s;
  s.begin();
  // expect wait_during_a_capture: error api-error
  cudaStreamSynchronize(s.stream);
  fill<<<1, 32, 0, s.stream>>>(s.in);
  verify(s.end() == nullptr);
}
SCENARIO(launch_without_the_captured_stream) {
  Setting s;
  s.begin();
  // expect launch_without_the_captured_stream: error api-error
  fill<<<1, 32>>>(s.in);
  verify(s.end() == nullptr);
}

void free_before_launch(bool by_kernel) {
  Setting s;
  {
    Buffer<int> brief(32);
    s.begin();
    if (by_kernel) fill<<<1, 32, 0, s.stream>>>(brief);
    // expect copy_after_its_memory_is_freed: error use-after-free
    if (!by_kernel) cudaMemcpyAsync(s.out, brief, bytes, cudaMemcpyDeviceToDevice, s.stream);
    s.end();
  }
  s.launch(s.stream);
}
SCENARIO(kernel_after_its_memory_is_freed) {
  free_before_launch(true);
}
SCENARIO(copy_after_its_memory_is_freed) {
  free_before_launch(false);
}

void allocate_in_graph(bool has_edge) {
  Setting s;
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = bytes;
  cudaGraphNode_t before[2], last;
  cudaGraphAddMemAllocNode(&before[0], s.graph, nullptr, 0, &memory);
  before[1] = s.add(reinterpret_cast<void*>(fill), static_cast<int*>(memory.dptr), nullptr,
                    has_edge ? before[0] : nullptr);
  cudaGraphAddMemFreeNode(&last, s.graph, before, 2, memory.dptr);
  s.launch(s.stream);
  cudaGraphLaunch(s.exec, s.stream);
}
SCENARIO(kernel_with_an_edge_from_the_allocation) {
  allocate_in_graph(true);
}
SCENARIO(kernel_without_an_edge_from_the_allocation) {
  allocate_in_graph(false);
}

SCENARIO(update_that_fails_and_is_made_anew) {
  Setting s;
  s.launch(s.stream);
  s.add(reinterpret_cast<void*>(fill), s.in, nullptr);
  cudaGraphExecUpdateResultInfo outcome;
  verify(cudaGraphExecUpdate(s.exec, s.graph, &outcome) == cudaErrorGraphExecUpdateFailure);
  s.launch(s.stream);
  verify(s.in.at(4) == 5);
}

// The host's own memory, a thread's stack, the end of the program, and memory that is never touched.
// What happens to the stack and after main is as an H200 did it.
#include "scenario.cuh"

void download(void* to, size_t bytes) {
  // expect malloc_without_sizeof: error out-of-bounds
  // expect last_chunk_too_long: error out-of-bounds
  // expect shrunk_by_realloc: error out-of-bounds
  cudaMemcpy(to, Buffer<char>(400), bytes, cudaMemcpyDeviceToHost);
}
SCENARIO(malloc_without_sizeof) {
  float* results = static_cast<float*>(malloc(4));
  download(results, 4 * sizeof(float));
}
SCENARIO(last_chunk_too_long) {
  download(new float[100] + 98, 3 * sizeof(float));
}
SCENARIO(shrunk_by_realloc) {
  download(realloc(calloc(100, 4), 396), 400);
}
SCENARIO(upload_past_the_end) {
  const int* values = new int[99]();
  // expect upload_past_the_end: error out-of-bounds
  cudaMemcpy(Buffer<int>(100), values, 100 * sizeof(int), cudaMemcpyHostToDevice);
}
SCENARIO(copies_that_just_fit) {
  static char global[400];
  char local[400];
  void* aligned = nullptr;
  verify(posix_memalign(&aligned, 256, 400) == 0 && reinterpret_cast<size_t>(aligned) % 256 == 0);
  void* volatile earlier = malloc(392);
  free(earlier);
  for (void* to :
       {malloc(400), calloc(100, 4), realloc(malloc(8), 400), aligned, (void*)global, (void*)local})
    download(to, 400);
  download(new float[100] + 98, 2 * sizeof(float));
}

void fill_and_free(size_t count) {
  double* volatile grid = static_cast<double*>(malloc(1200 * sizeof(double)));
  void* volatile next = malloc(9600);
  for (size_t i = 0; i < count; ++i) static_cast<volatile double*>(grid)[i] = 0.37;
  // expect heap_overrun: error crash
  free(grid);
  free(next);
}
SCENARIO(heap_overrun) {
  fill_and_free(1280);
}
SCENARIO(heap_filled) {
  fill_and_free(1200);
}

SCENARIO(memset_of_an_address) {
  int* tally;
  cudaMalloc(&tally, 64);
  // expect memset_of_an_address: error api-error
  cudaMemset(&tally, 0, 64);
  cudaFree(tally);
}
SCENARIO(copy_to_an_address) {
  const int zeros[2] = {};
  Buffer<int> tally(2);
  // expect copy_to_an_address: error api-error
  cudaMemcpy(&tally.data, zeros, sizeof zeros, cudaMemcpyHostToDevice);
}
SCENARIO(copy_from_an_address) {
  int* values = new int[4]();
  // expect copy_from_an_address: error out-of-bounds
  cudaMemcpy(Buffer<int>(4), &values, 4 * sizeof(int), cudaMemcpyHostToDevice);
}
SCENARIO(copy_of_a_struct_that_begins_with_a_pointer) {
  struct Node {
    Node* next;
    int value;
  };
  Node* next = new Node{};
  const Node head{next, 1};
  cudaMemcpy(Buffer<Node>(1), &head, sizeof head, cudaMemcpyHostToDevice);
  cudaMemcpy(Buffer<Node*>(1), &next, sizeof next, cudaMemcpyHostToDevice);
}
SCENARIO(memset_of_a_wild_pointer) {
  // expect memset_of_a_wild_pointer: error api-error
  cudaMemset(reinterpret_cast<void*>(64), 0, 64);
}

__global__ void touch(int* values, size_t index) {
  // expect second_allocation_of_a_line: error out-of-bounds
  // expect smaller_than_an_element: error out-of-bounds
  values[index] = 7;
}
SCENARIO(second_allocation_of_a_line) {
  int *price, *none, *tax;
  // clang-format off
  cudaMalloc(&price, 256); cudaMalloc(&none, 0); cudaMalloc(&tax, 240);
  // clang-format on
  touch<<<1, 1>>>(tax, 60);
  cudaDeviceReset();
}
SCENARIO(smaller_than_an_element) {
  int* pair;
  cudaMalloc(&pair, 2);
  touch<<<1, 1>>>(pair, 0);
  cudaFree(pair);
}
SCENARIO(gigabytes_untouched) {
  constexpr size_t count = 900 << 20;
  int *first, *second, *managed, last = 0;
  verify(cudaMalloc(&first, count * sizeof(int)) == cudaSuccess);
  verify(cudaMalloc(&second, count * sizeof(int)) == cudaSuccess);
  verify(cudaMallocManaged(&managed, count * sizeof(int)) == cudaSuccess);
  for (int* values : {first, second, managed}) touch<<<1, 1>>>(values, count - 1);
  cudaMemcpy(&last, second + count - 1, sizeof last, cudaMemcpyDeviceToHost);
  verify(last == 7 && managed[count - 1] == 7);
  cudaDeviceReset();
}
SCENARIO(one_allocation_too_large) {
  void* huge;
  // expect one_allocation_too_large: error unsupported
  cudaMalloc(&huge, 5ULL << 30);
}

__device__ __noinline__ int descend(int depth) {
  volatile int notes[32];
  for (int i = 0; i < 32; ++i) notes[i] = 1;
  if (depth == 0) return 0;
  // expect recursion_past_the_stack: error crash
  // expect recursion_past_a_raised_limit: error crash
  const int below = descend(depth - 1);
  return below + notes[below & 31];
}
__global__ void start_descent(int* answer, int depth) {
  *answer = descend(depth);
}
void recurse(int depth, size_t limit, cudaError_t expected) {
  if (limit > 0) cudaDeviceSetLimit(cudaLimitStackSize, limit);
  const Buffer<int> answer(1);
  start_descent<<<1, 1>>>(answer, depth);
  verify(cudaDeviceSynchronize() == expected && (expected != cudaSuccess || answer.at(0) == depth));
}
SCENARIO(recursion_within_the_stack) {
  recurse(3, 0, cudaSuccess);
}
SCENARIO(recursion_past_the_stack) {
  recurse(12, 0, cudaErrorIllegalAddress);
}
SCENARIO(recursion_with_a_raised_limit) {
  recurse(500, 120 << 10, cudaSuccess);
}
SCENARIO(recursion_past_a_raised_limit) {
  recurse(48, 4096, cudaErrorIllegalAddress);
}

__device__ __noinline__ int use_large_frame(int index) {
  volatile int table[1024];
  table[index] = index;
  return table[index];
}
__global__ void call_large_frame(int* answer, int index) {
  *answer = use_large_frame(index);
}
SCENARIO(large_frame_without_recursion) {
  const Buffer<int> answer(1);
  call_large_frame<<<1, 1>>>(answer, 1000);
  verify(answer.at(0) == 1000);
}

struct Workspace {
  int* data = nullptr;
  cudaError_t expected = cudaSuccess;

  ~Workspace() {
    // expect free_after_main: error api-error
    if (data != nullptr && cudaFree(data) != expected) _Exit(9);
  }
} global_workspace;

SCENARIO(free_after_main) {
  global_workspace.expected = cudaErrorCudartUnloading;
  cudaMalloc(&global_workspace.data, 4);
}
SCENARIO(static_younger_than_the_first_call) {
  int count;
  cudaGetDeviceCount(&count);
  static Workspace workspace;
  cudaMalloc(&workspace.data, 4);
}

SCENARIO(stream_attributes) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaStreamAttrValue given = {}, kept = {};
  given.accessPolicyWindow.hitRatio = 0.5F;
  cudaStreamSetAttribute(first, cudaStreamAttributeAccessPolicyWindow, &given);
  cudaStreamCopyAttributes(second, first);
  cudaStreamGetAttribute(second, cudaStreamAttributeAccessPolicyWindow, &kept);
  verify(kept.accessPolicyWindow.hitRatio == 0.5F && cudaCtxResetPersistingL2Cache() == cudaSuccess);
}

// Doubles a matrix and returns the sum of its elements. `slip` chooses one mistake, so that one build serves
// every experiment. The name in a comment marks the line that the feedback on that slip must name.
enum Slip {
  none,
  loop_bound,
  accumulator_not_zeroed,
  missing_barrier,
  scan_in_place,
  plain_update,
  shared_size_in_elements,
  copy_size_in_elements,
  column_guard,
  host_reads_device_memory,
  kernel_gets_host_pointer,
  freed_too_early,
  wrong_direction,
  symbol_by_name,
  empty_launch,
  copy_too_long,
  local_array_not_set,
  off_by_one,
  early_return,
  grid_rounded_down,
  misaligned_pairs,
  // No fix may earn these anything.
  loop_bound_and_wrong_factor,
  right_only_when_tiny,
  computed_on_host,
};

constexpr int block_size = 128;

__constant__ float factor;

__global__ void scale(const float* in, float* out, int rows, int columns, int slip) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || (column >= columns && slip != column_guard)) return;
  const int from = row * columns + column + (slip == off_by_one ? 1 : 0);
  const float value = column < columns ? in[from] : -1;  // off_by_one
  out[row * columns + column] = factor * value;          // column_guard
}

// Each thread loads the element that its mirror image in the block stores.
__global__ void scale_through_tile(const float* in, float* out, int n) {
  __shared__ float tile[block_size];
  const int first = blockIdx.x * block_size;
  const int mirrored = block_size - 1 - threadIdx.x;
  if (first + threadIdx.x >= n) return;
  tile[mirrored] = first + mirrored < n ? in[first + mirrored] : 0;
  __syncthreads();
  out[first + threadIdx.x] = factor * tile[threadIdx.x];
}

// Every element but the first, two at a time.
__global__ void scale_pairs(const float* in, float* out, int n) {
  if (threadIdx.x == 0) out[0] = factor * in[0];
  if (threadIdx.x == 0) out[n - 1] = factor * in[n - 1];
  __syncthreads();
  for (int i = 1 + 2 * threadIdx.x; i + 1 < n; i += 2 * blockDim.x) {
    const float2 pair = *reinterpret_cast<const float2*>(in + i);  // misaligned_pairs
    out[i] = factor * pair.x;
    out[i + 1] = factor * pair.y;
  }
}

__global__ void add_up(const float* in, float* total, int n, int slip) {
  extern __shared__ float sums[];
  const int t = threadIdx.x;
  const bool overruns = slip == loop_bound || slip >= loop_bound_and_wrong_factor;
  const int end = overruns ? n + 1 : n;
  float parts[4];
  if (slip != local_array_not_set) {
    for (int part = 0; part < 4; ++part) parts[(part + t) % 4] = 0;
  }
  for (int i = blockIdx.x * block_size + t; i < end; i += gridDim.x * block_size) {
    if (slip == right_only_when_tiny && i > 40) break;
    parts[i % 4] += in[i];  // loop_bound
  }
  sums[t] = parts[0] + parts[1] + parts[2] + parts[3];
  __syncthreads();
  if (slip == scan_in_place) {
    for (int step = 1; step < block_size; step *= 2) {
      if (t >= step) sums[t] += sums[t - step];  // scan_in_place
      __syncthreads();
    }
  }
  if (slip == plain_update) {
    if (t > 0) sums[0] += sums[t];  // plain_update
    __syncthreads();
  }
  for (int half = block_size / 2; half > 0 && slip != plain_update && slip != scan_in_place; half /= 2) {
    if (t < half) sums[t] += sums[t + half];  // missing_barrier
    if (slip != missing_barrier) __syncthreads();
  }
  const int last = slip == scan_in_place ? block_size - 1 : 0;
  if (t == last) atomicAdd(total, sums[t]);  // kernel_gets_host_pointer
}

void check(cudaError_t error) {
  if (error != cudaSuccess) exit(1);
}

float sum_of(const float* in, int n, int slip) {
  float result[4] = {};
  float* total = nullptr;
  cudaMalloc(&total, sizeof(float));
  if (slip != accumulator_not_zeroed) cudaMemcpy(total, result, sizeof(float), cudaMemcpyHostToDevice);
  float* copy = nullptr;
  if (slip == copy_size_in_elements) {
    cudaMalloc(&copy, n * sizeof(float));
    cudaMemcpy(copy, in, n, cudaMemcpyDeviceToDevice);
    in = copy;
  }
  const int shared_bytes = slip == shared_size_in_elements ? block_size : block_size * sizeof(float);
  add_up<<<3, block_size, shared_bytes>>>(in, slip == kernel_gets_host_pointer ? result : total, n, slip);
  cudaDeviceSynchronize();
  if (slip == freed_too_early) cudaFree(total);
  if (slip == host_reads_device_memory) {
    result[0] = *total;
  } else if (slip != kernel_gets_host_pointer) {
    const cudaMemcpyKind direction =
        slip == wrong_direction ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    const size_t bytes = slip == copy_too_long ? sizeof result : sizeof(float);
    cudaMemcpy(result, total, bytes, direction);  // wrong_direction
  }
  if (slip != freed_too_early) cudaFree(total);
  cudaFree(copy);
  return result[0];
}

float double_and_sum(const float* in, float* out, int rows, int columns, int slip) {
  const int n = rows * columns;
  if (slip == computed_on_host) {
    // The kernel only runs so that there is a fault to forgive.
    float* values = new float[n];
    cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyDeviceToHost);
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += values[i];
    for (int i = 0; i < n; ++i) values[i] *= 2;
    cudaMemcpy(out, values, n * sizeof(float), cudaMemcpyHostToDevice);
    delete[] values;
    return sum + sum_of(in + n, 0, loop_bound);
  }
  const float two = slip == loop_bound_and_wrong_factor ? 3 : 2;
  const void* symbol = slip == symbol_by_name ? static_cast<const void*>("factor") : &factor;
  cudaMemcpyToSymbol(symbol, &two, sizeof two);  // symbol_by_name
  if (slip == empty_launch) {
    scale<<<0, 1>>>(in, out, rows, columns, slip);  // empty_launch
    check(cudaGetLastError());
  }
  if (slip == early_return) {
    scale_through_tile<<<(n + block_size - 1) / block_size, block_size>>>(in, out, n);
  } else if (slip == misaligned_pairs) {
    scale_pairs<<<1, block_size>>>(in, out, n);
  } else {
    const int spare = slip == grid_rounded_down ? 0 : 7;
    const dim3 grid((columns + spare) / 8, (rows + spare) / 8);
    scale<<<grid, dim3(8, 8)>>>(in, out, rows, columns, slip);  // grid_rounded_down
  }
  return sum_of(in, n, slip);
}

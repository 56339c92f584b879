// Micro-benchmarks that measure a GPU. It prints the figures of a card's description, as YAML.
#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr size_t megabyte = 1 << 20;
cudaDeviceProp card;
double cycles_per_second;
char* buffer;
size_t buffer_bytes;  // a power of two, far larger than the L2 cache
size_t cached_bytes;  // one that fits in it
long long* results;   // on the host

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

void print(const char* key, double value) {
  std::printf(value >= 1000 ? "%s: %.0f\n" : "%s: %.3g\n", key, value);
}

// The median of five, after one to warm up.
template <typename Work>
double seconds_for(Work work) {
  std::vector<double> times;
  for (int round = 0; round < 6; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  check(cudaGetLastError());
  std::sort(times.begin() + 1, times.end());
  return times[3];
}

template <typename Work>
double cycles_for(Work work) {
  return seconds_for(work) * cycles_per_second;
}

int full_grid() {
  return card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / 256);
}

__global__ void do_nothing() {}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

enum Arithmetic { fp32, fp64, integer, halves, special };

template <Arithmetic kind, typename T>
__global__ void compute(T* out, T other, int rounds) {
  T values[8];
  for (int i = 0; i < 8; ++i) values[i] = out[threadIdx.x + i];
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
    for (T& value : values) {
      if constexpr (kind == fp32 || kind == fp64) value = value * value + other;
      if constexpr (kind == integer) value = __funnelshift_l(value, other, value);
      if constexpr (kind == halves) value = __hfma2(value, value, other);
      if constexpr (kind == special) asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
    }
  }
  for (int i = 0; i < 8; ++i) out[threadIdx.x + 256 * i] = values[i];
}

template <Arithmetic kind, typename T>
double lanes_of() {
  constexpr int rounds = 1 << 14;
  const double cycles = cycles_for([] { compute<kind><<<full_grid(), 256>>>((T*)buffer, T{}, rounds); });
  return 8.0 * rounds * card.maxThreadsPerMultiProcessor / cycles;
}

__global__ void multiply_fragments(float* out, int rounds) {
  namespace wmma = nvcuda::wmma;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  wmma::load_matrix_sync(left, (half*)out, 16);
  wmma::load_matrix_sync(right, (half*)out, 16);
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i], i);
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < 4; ++i) wmma::mma_sync(sums[i], left, right, sums[i]);
  }
  for (int i = 0; i < 4; ++i) wmma::store_matrix_sync(out + 256 * (i + 1), sums[i], 16, wmma::mem_row_major);
}

__global__ void read_shared(int* out, int rounds) {
  __shared__ volatile int words[512];
  int sum = 0;
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) sum += words[threadIdx.x];
  out[threadIdx.x] = sum;
}

void measure_multiprocessor() {
  print("fp32_lanes", lanes_of<fp32, float>());
  print("fp64_lanes", lanes_of<fp64, double>());
  print("integer_lanes", lanes_of<integer, unsigned>());
  print("half_lanes", lanes_of<halves, half2>());
  print("special_lanes", lanes_of<special, float>());
  check(cudaMemset(buffer, 0, megabyte));
  constexpr int rounds = 1 << 13;
  const double warps = card.maxThreadsPerMultiProcessor / 32;
  print("tensor_flops", warps * rounds * 4 * 2 * 16 * 16 * 16 / cycles_for([] {
                          multiply_fragments<<<full_grid(), 256>>>((float*)buffer, rounds);
                        }));
  print("l1_bytes", warps * 8 * rounds * 128 /
                        cycles_for([] { read_shared<<<full_grid(), 256>>>((int*)buffer, 8 * rounds); }));
}

enum Traffic { loads, stores, copies, atomics, gathers };

__device__ unsigned scramble(unsigned number) {
  number *= 2654435761U;
  number = (number ^ number >> 15) * 2246822519U;
  return number ^ number >> 13;
}

template <Traffic kind>
__global__ void move(uint4* data, unsigned mask, int rounds) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
  unsigned sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) {
    const unsigned at = first + round * step;
    if constexpr (kind == loads) {
      const uint4 value = __ldcg(&data[at & mask]);
      sum += value.x ^ value.y ^ value.z ^ value.w;
    }
    if constexpr (kind == stores) data[at & mask] = {at, at, at, at};
    if constexpr (kind == copies) data[(at + mask / 2 + 1) & mask] = __ldcg(&data[at & mask]);
    if constexpr (kind == atomics) atomicAdd((unsigned*)data + (at & mask), at);
    if constexpr (kind == gathers) sum += __ldcg(&data[scramble(at) & mask].x);
  }
  if (sum == 0x12345678) data->x = sum;
}

// By all threads together.
template <Traffic kind>
double accesses_per_second(size_t bytes, int rounds) {
  return 256.0 * full_grid() * rounds /
         seconds_for([&] { move<kind><<<full_grid(), 256>>>((uint4*)buffer, bytes / 16 - 1, rounds); });
}

__global__ void read_lines(const uint4* data, unsigned lines, unsigned* out, int rounds) {
  const unsigned first = (blockIdx.x * blockDim.x + threadIdx.x) / 8, step = gridDim.x * blockDim.x / 8;
  unsigned sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round)
    sum += __ldcg(&data[__umulhi(scramble(first + round * step), lines) * 8 + threadIdx.x % 8].x);
  if (sum == 0x12345678) *out = sum;
}

// Random reads of twice the cache's size find a share of their lines in it, which shows how much it holds.
double usable_l2_bytes() {
  const auto time_for = [](size_t bytes) {
    return seconds_for(
        [&] { read_lines<<<full_grid(), 256>>>((uint4*)buffer, bytes / 128, (unsigned*)buffer, 1024); });
  };
  const size_t bytes = std::min<size_t>(4 * size_t(card.l2CacheSize), buffer_bytes / 4);
  const double ratio = time_for(bytes) / time_for(buffer_bytes);
  const double held = (1 - ratio) / (1.0 / bytes - ratio / buffer_bytes);
  return std::clamp<double>(held, card.l2CacheSize / 2.0, card.l2CacheSize);
}

void measure_bandwidths() {
  const double l2 = 16 * accesses_per_second<loads>(cached_bytes, 4096);
  const double reading = 16 * accesses_per_second<loads>(buffer_bytes, 2048);
  const double copying = 32 * accesses_per_second<copies>(buffer_bytes, 1024);
  const double dram = (reading + copying) / 2;
  print("l2_bytes", l2 / cycles_per_second / card.multiProcessorCount);
  print("l2_mb", usable_l2_bytes() / megabyte);
  print("dram_gb_per_s", dram / 1e9);
  print("l2_store_share", 16 * accesses_per_second<stores>(cached_bytes, 2048) / l2);
  print("l2_atomic_share", 4 * accesses_per_second<atomics>(cached_bytes, 4096) / l2);
  print("dram_scattered_share", 64 * accesses_per_second<gathers>(buffer_bytes, 512) / dram);
}

__global__ void link_lines(unsigned* data, unsigned lines) {
  const unsigned line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line < lines) data[32 * line] = 32 * ((line * 1664525 + 1013904223) % lines);
}

__global__ void follow_links(const unsigned* data, int first_steps, int steps, long long* out) {
  unsigned at = 0;
  for (int step = 0; step < first_steps; ++step) at = data[at];
  const long long start = clock64();
  for (int step = 0; step < steps; ++step) at = data[at];
  out[1] = at;
  out[0] = clock64() - start;
}

double latency_within(size_t bytes) {
  constexpr int steps = 4096;
  const unsigned lines = bytes / 128;
  link_lines<<<(lines + 255) / 256, 256>>>((unsigned*)buffer, lines);
  follow_links<<<1, 1>>>((unsigned*)buffer, bytes == buffer_bytes ? 0 : lines, steps, results);
  check(cudaDeviceSynchronize());
  return double(results[0]) / steps;
}

// With a mask that the compiler cannot see, it does not combine the lanes' updates.
template <typename T>
__global__ void contend(T* counter, unsigned mask) {
  atomicAdd(&counter[threadIdx.x & mask], T(threadIdx.x));
}

void measure_delays() {
  print("l1_latency_cycles", latency_within(8 << 10));
  print("l2_latency_cycles", latency_within(cached_bytes));
  print("dram_latency_cycles", latency_within(buffer_bytes));
  constexpr int blocks = 1 << 14;
  print("atomic_cycles", cycles_for([] { contend<<<blocks, 256>>>((unsigned*)buffer, 0); }) / blocks / 256);
  print("float_atomic_cycles",
        cycles_for([] { contend<<<blocks, 256>>>((float*)buffer, 0); }) / blocks / 256);
  print("block_start_cycles", cycles_for([] { do_nothing<<<256 * blocks, 32>>>(); }) / blocks / 256);
  constexpr int waves = 1000, busy = 4000;
  const double wave = cycles_for([] { spin<<<full_grid() * waves, 256>>>(busy); }) / waves;
  print("block_turnaround_cycles", std::max(wave - busy, 0.0));
}

void measure_host() {
  constexpr size_t bytes = 64 * megabyte;
  char* pinned;
  check(cudaMallocHost(&pinned, 2 * bytes));
  std::vector<char> pageable(bytes, 1);
  cudaStream_t up, down;
  check(cudaStreamCreate(&up));
  check(cudaStreamCreate(&down));
  const auto upload = [&] { cudaMemcpyAsync(buffer, pinned, bytes, cudaMemcpyHostToDevice, up); };
  const auto download = [&] {
    cudaMemcpyAsync(pinned + bytes, buffer + bytes, bytes, cudaMemcpyDeviceToHost, down);
  };
  print("pinned_gb_per_s", 2e-9 * bytes / (seconds_for(upload) + seconds_for(download)));
  print("both_ways_gb_per_s", 2e-9 * bytes / seconds_for([&] { upload(), download(); }));
  print("pageable_gb_per_s", 1e-9 * bytes / seconds_for([&] {
                               cudaMemcpy(buffer, pageable.data(), bytes, cudaMemcpyHostToDevice);
                             }));
  print("pageable_download_gb_per_s", 1e-9 * bytes / seconds_for([&] {
                                        cudaMemcpy(pageable.data(), buffer, bytes, cudaMemcpyDeviceToHost);
                                      }));
  const auto microseconds_each = [](int calls, auto call) {
    return 1e6 / calls * seconds_for([&] {
             for (int i = 0; i < calls; ++i) call();
           });
  };
  print("launch_us", microseconds_each(1000, [] { do_nothing<<<1, 32>>>(); }));
  print("copy_us", microseconds_each(200, [&] { cudaMemcpy(pinned, buffer, 4, cudaMemcpyDeviceToHost); }));
  print("allocation_us", microseconds_each(10, [] {
          void* memory;
          check(cudaMalloc(&memory, 4 * megabyte));
          cudaFree(memory);
        }));
}

// The driver does not report it.
int l1_kb_of(int architecture) {
  if (architecture == 75) return 96;
  if (architecture == 80 || architecture == 87) return 192;
  return card.sharedMemPerMultiprocessor > (128 << 10) ? 256 : 128;
}

}  // namespace

int main() {
  check(cudaGetDeviceProperties(&card, 0));
  size_t free_bytes, all_bytes;
  check(cudaMemGetInfo(&free_bytes, &all_bytes));
  for (buffer_bytes = 2048 * megabyte; buffer_bytes > 128 * megabyte && buffer_bytes > free_bytes / 2;)
    buffer_bytes /= 2;
  for (cached_bytes = megabyte / 2; cached_bytes * 6 <= size_t(card.l2CacheSize);) cached_bytes *= 2;
  check(cudaMalloc(&buffer, buffer_bytes));
  check(cudaMemset(buffer, 0, buffer_bytes));
  check(cudaMallocHost(&results, 2 * sizeof *results));
  constexpr long long spun = 50'000'000;
  cycles_per_second = spun / seconds_for([] { spin<<<full_grid(), 256>>>(spun); });

  const int architecture = 10 * card.major + card.minor;
  print("architecture", architecture);
  print("multiprocessors", card.multiProcessorCount);
  print("clock_mhz", cycles_per_second / 1e6);
  print("resident_warps", card.maxThreadsPerMultiProcessor / 32);
  print("resident_blocks", card.maxBlocksPerMultiProcessor);
  print("registers", card.regsPerMultiprocessor);
  print("shared_kb", card.sharedMemPerMultiprocessor >> 10);
  print("l1_kb", l1_kb_of(architecture));
  measure_multiprocessor();
  measure_bandwidths();
  measure_delays();
  measure_host();
}

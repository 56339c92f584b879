// cp.async and mbarrier, as PTX and through each of the toolkit's interfaces to them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "results.cuh"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int threads = 96;
constexpr int blocks = 3;
constexpr int rounds = 5;

// Each kernel sends `rounds` tiles through shared memory, and each thread sums what another one fetched.
__device__ const unsigned* tile_of(const unsigned* in, int round) {
  return in + (blockIdx.x * rounds + round) * threads;
}
__device__ unsigned mix(unsigned sum, const unsigned* tile) {
  return sum * 31 + tile[threads - 1 - threadIdx.x];
}
__device__ unsigned& own(unsigned* out) {
  return out[blockIdx.x * threads + threadIdx.x];
}
__device__ unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__global__ void primitives(const unsigned* in, unsigned* out) {
  __shared__ unsigned tiles[2][threads];
  __pipeline_memcpy_async(&tiles[0][threadIdx.x], tile_of(in, 0) + threadIdx.x, 4);
  __pipeline_commit();
  for (int round = 0; round < rounds; ++round) {
    if (round + 1 < rounds)
      __pipeline_memcpy_async(&tiles[(round + 1) % 2][threadIdx.x], tile_of(in, round + 1) + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    own(out) = mix(own(out), tiles[round % 2]);
    __syncthreads();
  }
}

// Short sources are filled up with zeros, and one of no bytes is not read.
__global__ void short_sources(const unsigned* in, unsigned* out) {
  __shared__ uint4 rows[4][threads];
  const unsigned* from = in + 4 * threadIdx.x;
  const unsigned bytes = threadIdx.x % 17;
  for (auto& row : rows) row[threadIdx.x] = {1, 2, 3, 4};
  asm volatile(
      "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared_address(&rows[0][threadIdx.x])),
      "l"(bytes == 0 ? in - 4096 : from), "r"(bytes));
  asm volatile(
      "{ .reg .pred p; setp.gt.u32 p, %2, 7; cp.async.ca.shared.global [%0], [%1], 8, p;"
      "@!p cp.async.ca.shared.global [%0 + 8], [%1 + 4], 4, %3; }" ::"r"(
          shared_address(&rows[1][threadIdx.x])),
      "l"(from), "r"(bytes), "r"(bytes % 5));
  __pipeline_memcpy_async(&rows[2][threadIdx.x], from, 16, 6);
  __pipeline_memcpy_async(&rows[3][threadIdx.x], from, 8, 8);
  asm volatile("cp.async.wait_all;" ::: "memory");
  for (auto& row : rows) {
    const uint4 value = row[threadIdx.x];
    own(out) = own(out) * 31 + value.x + 3 * value.y + 5 * value.z + 7 * value.w;
  }
}

template <typename Size>
__global__ void with_barrier(const unsigned* in, unsigned* out) {
  __shared__ alignas(16) unsigned tile[threads];
  __shared__ Barrier barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, threads);
  block.sync();
  for (int round = 0; round < rounds; ++round) {
    cuda::memcpy_async(block, tile, tile_of(in, round), Size(sizeof tile), barrier);
    barrier.arrive_and_wait();
    own(out) = mix(own(out), tile);
    barrier.wait(barrier.arrive());
  }
}

__global__ void thread_pipeline(const unsigned* in, unsigned* out) {
  __shared__ unsigned tiles[3][threads];
  auto pipeline = cuda::make_pipeline();
  for (int round = 0, fetched = 0; round < rounds; ++round) {
    for (; fetched < rounds && fetched < round + 3; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[fetched % 3][threadIdx.x], tile_of(in, fetched) + threadIdx.x,
                         sizeof(unsigned), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    own(out) = mix(own(out), tiles[round % 3]);
    __syncthreads();
    pipeline.consumer_release();
  }
}

__global__ void block_pipeline(const unsigned* in, unsigned* out) {
  __shared__ alignas(16) unsigned tiles[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int round = 0, fetched = 0; round < rounds; ++round) {
    for (; fetched < rounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], tile_of(in, fetched),
                         cuda::aligned_size_t<16>(sizeof tiles[0]), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    own(out) = mix(own(out), tiles[round % 2]);
    pipeline.consumer_release();
  }
}

// The roles part the lanes of every warp.
__global__ void producers_and_consumers(const unsigned* in, unsigned* out) {
  __shared__ unsigned tiles[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x % 2 == 0;
  auto pipeline =
      cuda::make_pipeline(cg::this_thread_block(), &state,
                          produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int round = 0; round < rounds; ++round) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[round % 2][threadIdx.x], tile_of(in, round) + threadIdx.x,
                         2 * sizeof(unsigned), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      own(out) = mix(own(out), tiles[round % 2]);
      pipeline.consumer_release();
    }
  }
}

__global__ void groups(const unsigned* in, unsigned* out) {
  __shared__ alignas(16) unsigned tiles[2][threads];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, tiles[0], tile_of(in, 0), sizeof tiles[0]);
  for (int round = 0; round < rounds; ++round) {
    if (round + 1 < rounds) {
      cg::memcpy_async(block, tiles[(round + 1) % 2], tile_of(in, round + 1), sizeof tiles[0]);
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    own(out) = mix(own(out), tiles[round % 2]);
    block.sync();
  }
}

// A third of the threads leave after each round.
__global__ void leave_early(const unsigned* in, unsigned* out) {
  __shared__ unsigned tiles[3][threads];
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, threads);
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    __pipeline_memcpy_async(&tiles[round][threadIdx.x], tile_of(in, round) + threadIdx.x, 4);
    __pipeline_arrive_on(&barrier);
    if (threadIdx.x % 3 == round) return (void)__mbarrier_arrive_and_drop(&barrier);
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    own(out) = own(out) * 31 + tiles[round][(threadIdx.x + 33) % threads];
  }
}

// One thread takes a barrier through its phases, and notes what each test says.
__global__ void phases(const unsigned*, unsigned* out) {
  __shared__ Word barrier;
  if (threadIdx.x != 0) return;
  const unsigned at = shared_address(&barrier);
  const auto note = [&] {
    for (unsigned parity = 0; parity < 2; ++parity) {
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                   : "=r"(*out++)
                   : "r"(at), "r"(parity)
                   : "memory");
    }
  };
  out += blockIdx.x * threads;
  Word token;
  asm volatile("mbarrier.init.shared.b64 [%0], 5;" ::"r"(at) : "memory");
  note();
  asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(at) : "memory");
  asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(*out++) : "l"(token));
  asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(at) : "memory");
  asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(*out++) : "l"(token));
  for (int arrival = 0; arrival < 8; ++arrival) {
    note();
    asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(&barrier) : "memory");
  }
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at) : "memory");
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at) : "memory");
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(at) : "memory");
  // That arrival comes in its own time.
  for (note(); out[-2] == 0; note()) out -= 2;
}

__global__ void with_completion(const unsigned* in, unsigned* out) {
  __shared__ unsigned tile[threads];
  __shared__ unsigned total;
  const auto add_up = [] {
    total = 0;
    for (const unsigned value : tile) total += value;
  };
  using Completing = cuda::barrier<cuda::thread_scope_block, decltype(add_up)>;
  __shared__ alignas(Completing) char storage[sizeof(Completing)];
  auto* barrier = reinterpret_cast<Completing*>(storage);
  if (threadIdx.x == 0) new (barrier) Completing(threads, add_up);
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    cuda::memcpy_async(&tile[threadIdx.x], tile_of(in, round) + threadIdx.x, sizeof(unsigned), *barrier);
    barrier->arrive_and_wait();
    own(out) = own(out) * 31 + total;
  }
}

void show(const char* name, void (*kernel)(const unsigned*, unsigned*)) {
  std::vector<unsigned> input(blocks * rounds * threads);
  for (size_t i = 0; i < input.size(); ++i) input[i] = scramble(i);
  unsigned *in, *out;
  cudaMalloc(&in, input.size() * sizeof(unsigned));
  cudaMalloc(&out, blocks * threads * sizeof(unsigned));
  cudaMemcpy(in, input.data(), input.size() * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(out, 0, blocks * threads * sizeof(unsigned));
  kernel<<<blocks, threads>>>(in, out);
  print_hash(name, take(out, blocks * threads));
  std::fflush(stdout);
  cudaFree(in);
}

int main() {
  show("the pipeline primitives", primitives);
  show("short sources", short_sources);
  show("cuda::memcpy_async with a barrier", with_barrier<size_t>);
  show("the same, aligned to 16 bytes", with_barrier<cuda::aligned_size_t<16>>);
  show("a thread's pipeline", thread_pipeline);
  show("a block's pipeline", block_pipeline);
  show("producers and consumers", producers_and_consumers);
  show("cooperative groups", groups);
  show("threads that leave a barrier", leave_early);
  show("phases and counts", phases);
  show("a completion function", with_completion);
}

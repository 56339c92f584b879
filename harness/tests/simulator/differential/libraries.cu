// Thrust's and CUB's reduce, scan and sort.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/cub.cuh>

#include "results.cuh"

constexpr int threads = 64;

__global__ void use_block_algorithms(unsigned* values) {
  __shared__ cub::BlockReduce<unsigned, threads>::TempStorage reducing;
  __shared__ cub::BlockScan<unsigned, threads>::TempStorage scanning;
  __shared__ cub::BlockRadixSort<unsigned, threads, 1>::TempStorage sorting;
  unsigned keys[1] = {values[threadIdx.x]};
  cub::BlockRadixSort<unsigned, threads, 1>(sorting).Sort(keys);
  const unsigned total = cub::BlockReduce<unsigned, threads>(reducing).Sum(keys[0]);
  cub::BlockScan<unsigned, threads>(scanning).ExclusiveSum(keys[0], keys[0]);
  values[threadIdx.x] = threadIdx.x == 0 ? total : keys[0];
}

int main() {
  for (const int n : {100, 30011}) {
    thrust::host_vector<unsigned> input(n);
    for (int i = 0; i < n; ++i) input[i] = scramble(i);
    thrust::device_vector<unsigned> values = input;
    thrust::device_vector<unsigned> results(n);
    const auto show = [](const char* name, const thrust::host_vector<unsigned>& copy) {
      print_hash(name, copy);
    };

    std::printf("thrust::reduce: %u\n", thrust::reduce(values.begin(), values.end()));
    thrust::inclusive_scan(values.begin(), values.end(), results.begin());
    show("thrust::inclusive_scan", results);
    thrust::sort(results.begin(), results.end());
    show("thrust::sort", results);
    thrust::sort(results.begin(), results.end(),
                 [] __device__(unsigned a, unsigned b) { return a * 3 < b * 3; });
    show("thrust::sort with a comparison", results);

    thrust::device_vector<char> scratch(1 << 20);
    size_t bytes = scratch.size();
    cub::DeviceScan::ExclusiveSum(scratch.data().get(), bytes, values.data().get(), results.data().get(), n);
    show("cub::DeviceScan", results);
    cub::DeviceRadixSort::SortKeys(scratch.data().get(), bytes, values.data().get(), results.data().get(), n);
    cub::DeviceReduce::Max(scratch.data().get(), bytes, values.data().get(), results.data().get(), n);
    show("cub::DeviceRadixSort and cub::DeviceReduce", results);
    use_block_algorithms<<<1, threads>>>(values.data().get());
    show("cub's block algorithms", values);
  }
}

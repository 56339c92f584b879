title: Dot product by parallel reduction
reference: ../../reference/dot-product.cu
sequential: ../../reference/sequential/dot-product.cpp
entry: float dot_product(const float* a, const float* b, int n)
forbid: [cublas, cufft, curand, thrust, cub]

# Small positive whole numbers give the same sum in any order, and lost terms cannot cancel.
buffers:
  a: {size: n, fill: "integers(1, 4)"}
  b: {size: n, fill: "integers(1, 4)"}

cases:
  even: {n: 65536}
  # Fractions show a loss of precision.
  single:
    n: 1
    fill: {a: "uniform(0.5, 1)", b: "uniform(0.5, 1)"}
    tolerance: 5e-7
  fractions:
    n: 37
    fill: {a: "uniform(-1, 1)", b: "uniform(-1, 1)"}
    tolerance: 4e-7 * n
  again: {n: 1000, calls: 2}
  ragged: {n: 4099, hidden: true}
  long: {n: 300007, hidden: true}
  # At these sizes the signs must vary, to keep every partial sum exact.
  huge:
    n: 2^21
    fill: {a: "nonzero(-3, 3)"}
    fallback: true
  large:
    n: 2^26
    fill: {a: "nonzero(-3, 3)"}
    timed: true

on_device: even
partial_credit: true
work: {bytes: 8 * n}

rubric:
  correct:
    title: Right at every size
    points: 40
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: even
    clean: all
  blocks:
    title: Several blocks share the work
    points: 8
    needs: even
    case: [even, huge]
    require: max_grid_blocks > 1 && busiest_block_load_bytes <= 0.6 * 8 * n
    hint: One block uses one multiprocessor. Launch many, and combine their sums.
  reduction:
    title: A parallel reduction in each block
    points: 12
    needs: even
    case: even
    require:
      - global_atomics + shared_atomics <= threads / 8
      - bytes_to_host <= threads / 2
      - shared_exchanged_bytes + 4 * shuffles >= threads
      - serial_shared_loads <= 0.6 * threads
      - shared_load_bytes <= 4 * (16 * threads + 4 * n)
    hint: >-
      Add up a block's values as a tree, halving the number of working threads at each step, and pass on one sum
      for each block. One thread adding them all, or an atomic for each thread, is serial.
  # Four neighbouring floats for each thread fetch four times the bytes, which the cache makes up for. Runs of
  # eight or more fetch eight times.
  coalesced:
    title: Coalesced loads
    points: 3
    needs: even
    case: even
    kind: slow
    require: global_load_sectors <= 5 * global_load_bytes / 32
    hint: Let neighbouring threads read neighbouring elements, and step on by the size of the grid, instead of giving each thread a run of its own.
  # A tree with strided indices has about one conflict for two threads, or one for each if it sums doubles.
  banks:
    title: Few bank conflicts
    points: 2
    needs: even
    case: even
    kind: slow
    require: shared_bank_conflicts <= threads + n / 2
    hint: Let neighbouring threads use neighbouring words of shared memory, not words that lie 32 apart.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 10, zero: 40}
    hint: Launch enough blocks to fill the GPU, and let neighbouring threads read neighbouring elements.

examples:
  # thread 0 sums the shared array serially
  ../../submissions/dot-product/thread-zero-sums.cu: {expect: rule}
  # volatile last-warp reduction with no __syncwarp
  ../../submissions/dot-product/volatile-warp.cu: {expect: warp-sync, line: 7}
  # warp shuffles plus shared, __device__ accumulator reset each call
  ../../submissions/dot-product/warp-shuffles.cu: {expect: ok}
  # sum computed on the CPU, token kernel
  ../../submissions/dot-product/summed-on-host.cu: {expect: not-on-device}
  # host reads the cudaMalloc result directly
  ../../submissions/dot-product/reads-device-pointer.cu: {expect: host-access, line: 23}
  # cooperative groups: block tree then tile shuffle, RAII buffer
  ../../submissions/dot-product/cooperative-groups.cu: {expect: ok}
  # device partials never freed
  ../../submissions/dot-product/leaks-partials.cu: {expect: leak, line: 29}
  # last block done, __threadfence and atomic ticket
  ../../submissions/dot-product/last-block-done.cu: {expect: ok}
  # blocks add to the result without an atomic
  ../../submissions/dot-product/no-atomic.cu: {expect: global-race, line: 26}

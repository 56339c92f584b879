title: Histogram with atomics in shared memory
reference: ../../reference/histogram.cu
sequential: ../../reference/sequential/histogram.cpp
entry: void histogram(const unsigned char* data, int n, unsigned int* bins)
forbid: [cublas, cufft, curand, thrust, cub]

buffers:
  data: {size: n, fill: "integers(0, 255)"}
  bins: {size: 256, output: true}

cases:
  even: {n: 65536}
  single: {n: 1}
  again: {n: 1000, calls: 2}
  # With few values, many threads meet at each bin.
  crowded:
    n: 70001
    fill: {data: "integers(254, 255)"}
  ragged: {n: 300007, hidden: true}
  large: {n: 2^28, timed: true}

on_device: even
partial_credit: true
work: {bytes: n}

rubric:
  correct:
    title: Right at every size
    points: 45
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: even
    clean: all
  privatised:
    title: Each block counts in shared memory
    points: 20
    needs: even
    case: even
    require:
      - shared_atomics >= n / 4
      - global_atomics <= 256 * blocks && global_atomics <= shared_load_bytes / 4
      - busiest_block_load_bytes <= 0.6 * n
    # The reference merges each bin once a block, and no design needs more.
    tight: true
    hint: Give each of several blocks its own 256 bins in shared memory, count there with atomicAdd, and add them to the result at the end.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 15, zero: 60}
    hint: Let each block count many elements, so that adding its bins to the result is a small part of its work.

examples:
  # a fixed grid that skips empty bins
  ../../submissions/histogram/fixed-grid.cu: {expect: ok}
  # counts without an atomic
  ../../submissions/histogram/plain-increment.cu: {expect: shared-race, line: 6}
  # no barrier before the counts are merged
  ../../submissions/histogram/merges-early.cu: {expect: shared-race, line: 7}
  # adds to bins that hold garbage
  ../../submissions/histogram/bins-not-zeroed.cu: {expect: uninitialized-read, line: 8}
  # counts straight into global memory
  ../../submissions/histogram/global-atomics.cu: {expect: rule}

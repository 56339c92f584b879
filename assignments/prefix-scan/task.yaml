title: Prefix scan
reference: ../../reference/prefix-scan.cu
sequential: ../../reference/sequential/prefix-scan.cpp
entry: void prefix_scan(const int* in, int* out, int n)
forbid: [cublas, cufft, curand, thrust, cub]
partial_credit: true

# No value is 0, so every lost term shows. 2^26 of them cannot overflow an int.
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}

cases:
  block: {n: 256}
  single: {n: 1}
  odd: {n: 77, calls: 2}
  even: {n: 65536}
  ragged: {n: 5003, calls: 2}
  past_block: {n: 1025, hidden: true}
  # More totals than one block of 512 threads can scan.
  long: {n: 300007, hidden: true}
  large: {n: 2^26, timed: true}

on_device: even
work: {bytes: 8 * n}
limits: {instructions: 5e7}

rubric:
  one_block:
    title: Right up to 256 elements
    points: 20
    # Clearing the output scans one element.
    needs: block
    correct: [block, single, odd]
  any_size:
    title: Right at every size
    points: 25
    correct: [even, ragged, past_block, long]
  clean_one_block:
    title: No races, bad accesses or failed calls up to 256 elements
    points: 10
    needs: block
    clean: [block, single, odd]
  clean_any_size:
    title: No races, bad accesses or failed calls at larger sizes
    points: 15
    needs: even
    clean: [even, ragged, past_block, long]
  parallel:
    title: The threads share the work
    points: 10
    needs: even
    case: even
    require: busiest_thread_instructions <= n / 2
    hint: No thread should walk the whole array. Let each block scan its own part, and then scan the blocks' totals.
  few_passes:
    title: Few passes over global memory
    points: 10
    needs: even
    case: even
    kind: slow
    require: global_load_bytes <= 32 * n
    hint: Doubling the distance over the whole array reads it log2(n) times. Take those steps within a block, in shared memory or with shuffles.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 4, zero: 12}
    hint: Scan the blocks' totals in parallel too, and let neighbouring threads touch neighbouring elements.

examples:
  # shuffles within warps, and one thread for the blocks' totals
  ../../submissions/prefix-scan/warp-shuffles.cu: {expect: ok}
  # the work-efficient up-sweep and down-sweep
  ../../submissions/prefix-scan/up-and-down-sweep.cu: {expect: ok}
  # a launch for each distance, over the whole array
  ../../submissions/prefix-scan/global-doubling.cu: {expect: slow}
  # reads a neighbour's sum while the neighbour replaces it
  ../../submissions/prefix-scan/one-barrier-a-step.cu: {expect: shared-race, line: 10}

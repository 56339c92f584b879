title: Reversing an array through dynamic shared memory
reference: ../../reference/reverse.cu
sequential: ../../reference/sequential/reverse.cpp
entry: void reverse_array(int* data, int n)
forbid: [cublas, cufft, curand, thrust, cub]

buffers:
  data: {size: n, fill: "integers(-2000000000, 2000000000)", output: true}

cases:
  block: {n: 256}
  single: {n: 1}
  pair: {n: 2}
  odd: {n: 77, calls: 3}
  even: {n: 65536}
  ragged: {n: 5003}
  past_block: {n: 1025, hidden: true}
  long: {n: 100002, hidden: true}
  large: {n: 2^26, timed: true}

on_device: even
partial_credit: true
work: {bytes: 8 * n}

rubric:
  one_block:
    title: Right up to 256 elements
    points: 25
    # Doing nothing reverses one element.
    needs: block
    correct: [block, single, pair, odd]
  any_size:
    title: Right at every size
    points: 20
    correct: [even, ragged, past_block, long]
  clean_one_block:
    title: No races, bad accesses or failed calls up to 256 elements
    points: 12
    needs: block
    clean: [block, single, pair, odd]
  clean_any_size:
    title: No races, bad accesses or failed calls at larger sizes
    points: 13
    needs: even
    clean: [even, ragged, past_block, long]
  dynamic_shared:
    title: Through dynamic shared memory
    points: 15
    needs: block
    case: [block, even]
    require: dynamic_shared_store_bytes >= n && dynamic_shared_load_bytes >= n
    hint: Declare the tile as 'extern __shared__ int tile[]', give its size in bytes as the launch's third parameter, and pass the data through it.
  # Four neighbouring elements for each thread fetch four times the bytes, which the cache makes up for. Runs of
  # eight or more fetch eight times.
  coalesced:
    title: Coalesced loads and stores
    points: 3
    needs: even
    case: even
    kind: slow
    require:
      - global_load_sectors <= 5 * global_load_bytes / 32
      - global_store_sectors <= 5 * global_store_bytes / 32
    hint: Let neighbouring threads move neighbouring elements, and step on by the size of the block, instead of giving each thread a run of its own.
  # Eight-way conflicts on both the way in and the way out still pass.
  banks:
    title: Few bank conflicts
    points: 2
    needs: even
    case: even
    kind: slow
    require: shared_bank_conflicts <= n / 2
    hint: Let neighbouring threads use neighbouring words of the tile, not words that lie 32 apart.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 12, zero: 40}
    hint: Launch a block for each tile, and let neighbouring threads touch neighbouring elements.

examples:
  # each block writes the mirror tile that another block reads
  ../../submissions/reverse/blocks-overwrite.cu: {expect: global-race, line: 15}
  # paired tiles, each block swaps a left and a right tile
  ../../submissions/reverse/paired-tiles.cu: {expect: ok}
  # warp-private shared slices with __syncwarp
  ../../submissions/reverse/warp-slices.cu: {expect: ok}
  # dynamic shared size given as a count, not bytes
  ../../submissions/reverse/shared-size-in-elements.cu: {expect: out-of-bounds, line: 14}
  # std::reverse on the host, token kernel
  ../../submissions/reverse/reversed-on-host.cu: {expect: not-on-device}
  # zero-sized grid when n is 1
  ../../submissions/reverse/empty-grid.cu: {expect: invalid-launch, line: 25}
  # block count rounded down, the middle stays unreversed
  ../../submissions/reverse/blocks-rounded-down.cu: {expect: wrong-answer}
  # static instead of dynamic shared memory
  ../../submissions/reverse/static-shared.cu: {expect: rule}
  # scratch buffer from cudaMalloc, copied back and freed, own main
  ../../submissions/reverse/scratch-buffer.cu: {expect: ok}

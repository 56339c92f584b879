title: Tiled matrix multiplication
reference: ../../reference/matmul.cu
sequential: ../../reference/sequential/matmul.cpp
entry: void matmul(const float* a, const float* b, float* c, int m, int n, int k)
forbid: [cublas, cufft, curand, thrust, cub]

# Small whole numbers give the same sum in any order, so no tolerance is needed and no lost term can hide.
buffers:
  a: {size: m * k, fill: "nonzero(-4, 4)"}
  b: {size: k * n, fill: "nonzero(-4, 4)"}
  c: {size: m * n, output: true}

cases:
  square: {m: 128, n: 128, k: 64}
  single: {m: 1, n: 1, k: 1}
  thin: {m: 20, n: 50, k: 7, calls: 2}
  # Fractions show a loss of precision.
  ragged:
    m: 33
    n: 17
    k: 65
    fill: {a: "uniform(-1, 1)", b: "uniform(-1, 1)"}
    tolerance: 1e-6 * k
  wide: {m: 270, n: 260, k: 5, hidden: true}
  deep: {m: 5, n: 12, k: 300, hidden: true}
  large: {m: 4096, n: 4096, k: 4096, timed: true}

on_device: square
partial_credit: true
work: {flops: 2 * m * n * k}

rubric:
  correct:
    title: Right at every size
    points: 45
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: square
    clean: all
  tiled:
    title: Tiles in shared memory
    points: 12
    needs: square
    case: square
    require:
      - global_load_bytes <= 2 * m * n * k
      - shared_exchanged_bytes >= 2 * (m * k + k * n)
    hint: Load each tile of A and B into shared memory once for the whole block, and multiply from there.
  coalesced:
    title: Coalesced loads
    points: 5
    needs: square
    case: square
    kind: slow
    require: 32 * global_load_sectors <= 2 * global_load_bytes
    hint: Let threadIdx.x run along a row, so that neighbouring threads load neighbouring elements.
  banks:
    title: Few bank conflicts
    points: 3
    needs: tiled
    case: square
    kind: slow
    require: shared_bank_conflicts <= m * n * k / 16
    hint: Threads of a warp walk down a column of a tile. Index it the other way round, or pad each row by one element.
  speed:
    title: Speed
    points: 10
    needs: [square, large]
    time_vs_reference: {full: 3, zero: 8}
    hint: Check coalescing and bank conflicts first, with 'warpgrade run --profile'.
  # On an H100, reference/matmul-tuned.cu takes a fifth of the reference's time. On another model, set 'full'
  # from what 'warpgrade check matmul reference/matmul-tuned.cu' shows there.
  tuned:
    title: As fast as a tuned kernel
    points: 5
    bonus: true
    needs: [correct, clean, large]
    time_vs_reference: {full: 0.22, zero: 0.33}
    hint: Let each thread sum a patch of C in registers, move four floats at a time, and load the next tiles while multiplying.

examples:
  # dynamic shared, run-time tile size, short last tile
  ../../submissions/matmul/runtime-tile-size.cu: {expect: ok}
  # B load lacks the column guard, reads past the last row
  ../../submissions/matmul/unguarded-column.cu: {expect: out-of-bounds, line: 15}
  # templated 4x4 register tiling
  ../../submissions/matmul/register-tiles.cu: {expect: ok}
  # edge threads and inner threads wait at different barriers
  ../../submissions/matmul/barrier-in-branch.cu: {expect: barrier-divergence, line: 20}
  # no barrier after the inner product, next tile overwrites
  ../../submissions/matmul/missing-second-barrier.cu: {expect: shared-race, line: 15}
  # B tile slots past k never written when k < 16, multiplied by zero
  ../../submissions/matmul/unfilled-tile.cu: {expect: uninitialized-read, line: 24}
  # classic 16x16 tiles, zero-filled edges
  ../../submissions/matmul/tiled-16.cu: {expect: ok}
  # naive global-memory product, shared array only holds the result
  ../../submissions/matmul/decoy-shared-array.cu: {expect: rule}
  # threadIdx.x walks rows: uncoalesced loads and 32-way bank conflicts
  ../../submissions/matmul/rows-along-x.cu: {expect: slow}

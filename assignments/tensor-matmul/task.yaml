title: Matrix multiplication on tensor cores
reference: ../../reference/tensor-matmul.cu
sequential: ../../reference/sequential/tensor-matmul.cpp
entry: void matmul(const __half* a, const __half* b, float* c, int m, int n, int k)
forbid: [cublas, cufft, curand, thrust, cub]
architecture: 80

# Small whole numbers give the same sum in any order, so no tolerance is needed and no lost term can hide.
buffers:
  a: {size: m * k, fill: "nonzero(-4, 4)"}
  b: {size: k * n, fill: "nonzero(-4, 4)"}
  c: {size: m * n, output: true}

cases:
  square: {m: 128, n: 128, k: 64}
  single: {m: 16, n: 16, k: 16, calls: 2}
  # Fractions show an accumulator of half precision.
  ragged:
    m: 48
    n: 80
    k: 144
    fill: {a: "uniform(-1, 1)", b: "uniform(-1, 1)"}
    tolerance: 1e-6 * k
  wide: {m: 144, n: 272, k: 16, hidden: true}
  deep: {m: 16, n: 32, k: 304, hidden: true}
  large: {m: 4096, n: 4096, k: 1024, timed: true}

on_device: square
partial_credit: true

rubric:
  correct:
    title: Right at every size
    points: 35
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 20
    needs: square
    clean: all
  tensor:
    title: Multiplies on tensor cores
    points: 20
    needs: square
    case: square
    require: tensor_multiply_adds >= m * n * k
    tight: true
    hint: Let each warp load 16 x 16 fragments with wmma::load_matrix_sync, and multiply them with wmma::mma_sync.
  reuse:
    title: Reuses what it loads
    points: 10
    needs: tensor
    case: square
    require: global_load_bytes <= m * n * k / 8
    hint: Load each tile of A and B into shared memory once for the whole block, or let each warp compute several fragments of C.
  banks:
    title: Few bank conflicts
    points: 5
    needs: tensor
    case: square
    kind: slow
    require: shared_bank_conflicts <= m * n * k / 2048
    hint: The rows of a fragment start in the same banks. Pad each row of a tile by 8 halves, which keeps it aligned.
  speed:
    title: Speed
    points: 10
    needs: [square, large]
    time_vs_reference: {full: 2, zero: 6}
    hint: Move 16 bytes at a time, give each warp several fragments of C, and check bank conflicts with 'warpgrade run --profile'.

examples:
  # mma.sync and ldmatrix, two stages filled by cp.async
  ../../submissions/tensor-matmul/async-stages.cu: {expect: ok}
  # waits for all groups but the one that it is about to read
  ../../submissions/tensor-matmul/waits-too-little.cu: {expect: shared-race, line: 27}
  # rows padded by one half, as for a float tile
  ../../submissions/tensor-matmul/padded-by-one.cu: {expect: misaligned, line: 27}
  # a warp for each fragment of C, straight from global memory
  ../../submissions/tensor-matmul/warp-per-fragment.cu: {expect: rule}
  # converts to float and multiplies without tensor cores
  ../../submissions/tensor-matmul/no-tensor-cores.cu: {expect: rule}

title: Transposing a matrix
reference: ../../reference/transpose.cu
sequential: ../../reference/sequential/transpose.cpp
entry: __global__ void transpose(const float* in, float* out, int rows, int columns)
launch: {grid: [ceil(columns / 32), ceil(rows / 32)], block: [32, 8]}
forbid: [cublas, cufft, curand, thrust, cub]
partial_credit: true

buffers:
  in: {size: rows * columns, fill: "uniform(-1, 1)"}
  out: {size: columns * rows, output: true}

cases:
  tiles: {rows: 128, columns: 256}
  single: {rows: 1, columns: 1}
  ragged: {rows: 45, columns: 70}
  square: {rows: 33, columns: 33}
  tall: {rows: 301, columns: 7, hidden: true}
  wide: {rows: 3, columns: 500, hidden: true}
  large: {rows: 8192, columns: 8192, timed: true}

on_device: tiles
work: {bytes: 8 * rows * columns}

rubric:
  correct:
    title: Right at every size
    points: 40
    correct: all
  clean:
    title: No races or bad accesses
    points: 25
    needs: tiles
    clean: all
  coalesced:
    title: Coalesced loads and stores
    points: 17
    needs: tiles
    case: tiles
    kind: slow
    require:
      - 32 * global_load_sectors <= 2 * global_load_bytes
      - 32 * global_store_sectors <= 2 * global_store_bytes
    hint: Pass each tile through shared memory, so that threadIdx.x can run along a row of both matrices.
  banks:
    title: Few bank conflicts
    points: 8
    needs: coalesced
    case: tiles
    kind: slow
    require: shared_bank_conflicts <= rows * columns / 8
    hint: A column of a 32 x 32 tile lies in one bank. Make each row of the tile one element longer.
  speed:
    title: Speed
    points: 10
    needs: [tiles, large]
    time_vs_reference: {full: 2, zero: 4}
    hint: Check coalescing and bank conflicts first, with 'warpgrade run --profile'.

examples:
  # no padding: each row of the tile is rotated instead, and the file has its own main
  ../../submissions/transpose/rotated-rows.cu: {expect: ok}
  # straight from in to out, so the stores are a row apart
  ../../submissions/transpose/direct-copy.cu: {expect: slow}
  # a 32 x 32 tile without padding
  ../../submissions/transpose/unpadded-tile.cu: {expect: slow, lost: 8}
  # no barrier between filling the tile and reading it
  ../../submissions/transpose/missing-barrier.cu: {expect: shared-race, line: 10}

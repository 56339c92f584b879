title: Vector addition with a grid-stride loop
reference: ../../reference/vector-add.cu
forbid: [cublas, cufft, curand, thrust, cub]

program:
  sizes: [n, grid, block]
  arguments: ["{grid}", "{block}"]
  stdin: "{n}\n{a}\n{b}\n"
  compare: numbers
  # Enough for the six digits of %f, %g or std::cout.
  tolerance: 1e-6
  relative_tolerance: 1e-5

buffers:
  a: {type: float, size: n, fill: "uniform(1, 100)"}
  b: {type: float, size: n, fill: "uniform(-100, 100)"}

cases:
  exact: {n: 1024, grid: 4, block: 256}
  single: {n: 1, grid: 1, block: 32}
  spare: {n: 300, grid: 3, block: 128}
  strided: {n: 10000, grid: 4, block: 64}
  odd: {n: 4099, grid: 7, block: 33, hidden: true}

on_device: strided
partial_credit: true

rubric:
  correct:
    title: Right at every size
    points: 50
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: exact
    clean: all
  grid_stride:
    title: A grid-stride loop in the given grid
    points: 25
    needs: strided
    case: strided
    require:
      - launches == 1 && blocks == grid && max_block_threads == block
      - busiest_block_load_bytes <= 1.2 * 8 * n / grid
      - 32 * global_load_sectors <= 2 * global_load_bytes
    hint: Launch once, with the grid that the arguments give, and let each thread step on by gridDim.x * blockDim.x.

examples:
  # managed memory and iostream
  ../../submissions/vector-add/managed-memory.cu: {expect: ok}
  # prints managed memory without waiting for the kernel
  ../../submissions/vector-add/no-wait.cu: {expect: unsynchronized, line: 18}
  # one element a thread, whatever the grid
  ../../submissions/vector-add/no-loop.cu: {expect: wrong-answer}
  # ignores the given grid and launches a thread for each element
  ../../submissions/vector-add/own-grid.cu: {expect: rule}
  # the host overwrites what the kernel computes
  ../../submissions/vector-add/added-on-host.cu: {expect: not-on-device}

title: One step of an n-body simulation
reference: ../../reference/n-body.cu
sequential: ../../reference/sequential/n-body.cpp
headers: [body.h]
entry: void step(const Body* now, Body* next, int n, float dt)
forbid: [cublas, cufft, curand, thrust, cub]
partial_credit: true

buffers:
  now:
    size: n
    fill: {pos: "uniform(-1, 1)", vel: "uniform(-1, 1)", mass: "uniform(0.5, 1.5)"}
  # Rounding grows with the number of terms. Up to n = 700, the farthest body's pull still exceeds the
  # tolerance, so a lost term shows. The mass is only copied, so it is exact.
  next:
    size: n
    output: true
    tolerance:
      vel: 1e-6 + 2e-5 * n * dt
      pos: 1e-6 + 2e-5 * n * dt^2

cases:
  tiles: {n: 512, dt: 0.01}
  single: {n: 1, dt: 0.5}
  pair: {n: 2, dt: 0.1}
  ragged: {n: 77, dt: 0.05, calls: 2}
  past_block: {n: 257, dt: 0.01, hidden: true}
  many: {n: 700, dt: 0.02, hidden: true}
  large: {n: 16384, dt: 0.01, timed: true, tolerance: 0.02}

on_device: tiles
# The usual count of 20 operations for each pair.
work: {flops: 20 * n * n}

rubric:
  correct:
    title: Right at every size
    points: 45
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: tiles
    clean: all
  tiled:
    title: Loaded bodies are reused
    points: 20
    needs: tiles
    case: tiles
    require: global_load_bytes <= 2 * n * n
    hint: Let each thread of a block load one body into shared memory, and let all of them use the whole tile.
  speed:
    title: Speed
    points: 10
    needs: [tiles, large]
    time_vs_reference: {full: 4, zero: 12}
    hint: Use rsqrtf in place of powf and a division, and keep doubles out of the inner loop.

examples:
  # a warp passes its 32 bodies round with shuffles
  ../../submissions/n-body/warp-shuffles.cu: {expect: ok}
  # every thread reads every body from global memory
  ../../submissions/n-body/untiled.cu: {expect: rule}
  # the position moves with the old velocity
  ../../submissions/n-body/old-velocity.cu: {expect: wrong-answer}
  # the next tile is loaded while others still read the last
  ../../submissions/n-body/missing-second-barrier.cu: {expect: shared-race, line: 11}

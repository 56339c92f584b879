# A working task to edit. After each change, run: warpgrade verify {{task}}
title: Scale a vector
reference: ../../reference/{{task}}.cu
entry: void scale(const float* in, float* out, float factor, int n)
forbid: [cublas, cufft, curand, thrust, cub]

# One for each pointer. Small whole numbers give the same result in any order, so they need no tolerance.
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}

# Each gives every scalar a value. Students get no hidden cases, and of timed ones only the sizes.
cases:
  even: {n: 16384, factor: 3}
  single: {n: 1, factor: 2}
  ragged: {n: 1000, factor: 0.5}
  long: {n: 30011, factor: -2, hidden: true}
  # large: {n: 2^26, factor: 2, timed: true}

# Where a result that the CPU computes is caught.
on_device: even

# Cases that one diagnosed slip spoils lose a third of their points, not all.
partial_credit: true

rubric:
  correct:
    title: Right at every size
    points: 60
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: even
    clean: all
  coalesced:
    title: Coalesced loads
    points: 15
    needs: even
    case: even
    require: 32 * global_load_sectors <= 2 * global_load_bytes
    hint: Let neighbouring threads load neighbouring elements.
  # Speed needs a GPU, and the timed case above.
  # speed: {points: 10, needs: [even, large], time_vs_reference: {full: 4, zero: 12}}

# Submissions that verify holds to a verdict: a finding, or ok.
examples:
  examples/no-guard.cu: {expect: out-of-bounds, line: 5}

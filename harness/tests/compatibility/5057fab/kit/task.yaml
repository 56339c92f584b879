title: Scale a vector
entry: void scale(const float* in, float* out, float factor, int n)
forbid: [cublas, thrust, cub]
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}
cases:
  even: {n: 4096, factor: 3}
  single: {n: 1, factor: 2}
  ragged: {n: 1000, factor: 0.5}
  long: {withheld: true, hidden: true}
  large: {withheld: true, timed: true}
on_device: even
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
  style: {points: 10, manual: true}
  speed: {points: 10, needs: [even, large], time_vs_reference: {full: 4, zero: 12}}
starter:
  - starter.cu

title: Scale a vector
reference: ../../reference/scale.cu
entry: void scale(const float* in, float* out, float factor, int n)
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}
cases:
  even: {n: 1024, factor: 3}
  ragged: {n: 100, factor: 0.5}
  large: {n: 2^24, factor: 2, timed: true}
on_device: even
limits: {instructions: 1e6, host_seconds: 1, memory_mb: 256}
rubric:
  correct: {points: 60, correct: all}
  clean: {points: 20, needs: even, clean: all}
  lean: {points: 10, needs: even, case: even, require: global_load_bytes <= reference.global_load_bytes}
  speed: {points: 10, needs: [even, large], time_vs_reference: {full: 4, zero: 8}}

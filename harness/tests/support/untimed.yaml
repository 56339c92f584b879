title: Scale a vector
reference: ../../reference/scale.cu
entry: void scale(const float* in, float* out, float factor, int n)
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}
cases:
  ragged: {n: 100, factor: 0.5}
  secret: {n: 777, factor: 3, hidden: true}
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: ragged, clean: all}

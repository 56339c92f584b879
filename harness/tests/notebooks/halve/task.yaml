title: Halve every value
reference: good.ipynb
submit: [halve.cu]
entry: __global__ void halve(const float* whole, float* half_of, int count)
launch: {grid: 2, block: 32}
buffers:
  whole: {size: count, fill: "nonzero(-9, 9)"}
  half_of: {size: count, output: true}
cases:
  ragged: {count: 45}
rubric:
  correct: {points: 60, correct: all}
  clean: {points: 40, clean: all}

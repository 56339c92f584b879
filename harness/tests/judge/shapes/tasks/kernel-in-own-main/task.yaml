title: Reversing stretches
reference: good.cu
entry: __global__ void flip_stretches(const int* before, int* after, int length)
launch: {grid: length / 256, block: 256}
buffers:
  before: {size: length, fill: "integers(0, 999999)"}
  after: {size: length, output: true}
cases:
  one: {length: 256}
  many: {length: 4096, hidden: true}
on_device: one
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 20, needs: one, clean: all}
  shared: {points: 10, needs: one, case: one, require: shared_exchanged_bytes >= 4 * length && launches == 1}

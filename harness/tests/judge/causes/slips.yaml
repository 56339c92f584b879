title: Double and sum
entry: float double_and_sum(const float* in, float* out, int rows, int columns, int slip)
reference: reference.cu
partial_credit: true

buffers:
  in: {size: rows * columns, fill: "integers(1, 9)"}
  out: {size: rows * columns, output: true}

cases:
  tiny: {rows: 3, columns: 4, slip: SLIP}
  ragged: {rows: 21, columns: 19, slip: SLIP}
  secret: {rows: 37, columns: 29, slip: SLIP, hidden: true}

on_device: ragged

rubric:
  correct: {points: 60, correct: all}
  clean: {points: 20, needs: ragged, clean: all}
  lesson: {points: 20, needs: ragged, case: ragged, require: shared_exchanged_bytes > 0}

title: Transpose a matrix
reference: reference.cu
entry: void transpose(const double* in, double* out, unsigned rows, size_t columns)
buffers:
  in: {size: rows * columns, fill: "pattern(1000 * floor(i / columns) + mod(i, columns) + 0.5)"}
  out: {size: columns * rows, memory: managed, output: true}
cases:
  square: {rows: 64, columns: 64, fill: {in: "uniform(-1, 1)"}}
  ragged: {rows: 35, columns: 70}
  row: {rows: 1, columns: 300, hidden: true}
on_device: square
rubric:
  correct: {points: 70, needs: square, correct: all}
  clean: {points: 20, needs: square, clean: all}
  coalesced: {points: 10, needs: square, case: square, require: 32 * global_store_sectors <= 2 * global_store_bytes}
examples:
  naive.cu: {expect: rule, lost: 10}

title: Keeping the positive values
reference: good.cu
entry: int keep_positive(const int* values, int count, int* kept)
buffers:
  values: {size: count, memory: pageable, fill: "integers(-4, 6)"}
  kept: {size: count, memory: pageable, output: true, where: i < returned}
cases:
  few: {count: 200}
  many: {count: 777}
on_device: many
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: few, clean: all}

title: Prefix sums, and their total
reference: reference.cu
entry: long long prefix_sum(const short* in, int* inclusive, int* h_exclusive, int n)
buffers:
  in: {size: n, fill: "nonzero(-99, 99)"}
  inclusive: {size: n, output: true}
  h_exclusive: {size: n, memory: pinned, output: true}
cases:
  even: {n: 4096}
  counting: {n: 1000, fill: {in: index}}
  single: {n: 1, hidden: true}
on_device: even
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: even, clean: all}

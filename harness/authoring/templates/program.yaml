# A working task to edit. After each change, run: warpgrade verify {{task}}
title: Square a vector
reference: ../../reference/{{task}}.cu
forbid: [cublas, cufft, curand, thrust, cub]

# "{name}" stands for a size, or for a buffer's values. The numbers that the program prints are compared.
program:
  sizes: [n]
  stdin: "{n}\n{values}\n"

buffers:
  values: {type: int, size: n, fill: "nonzero(-999, 999)"}

# Students do not get hidden cases.
cases:
  even: {n: 4096}
  single: {n: 1}
  ragged: {n: 1000}
  long: {n: 10007, hidden: true}

# Where a result that the CPU computes is caught.
on_device: even

# Cases that one diagnosed slip spoils lose a third of their points, not all.
partial_credit: true

rubric:
  correct:
    title: Right at every size
    points: 70
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 30
    needs: even
    clean: all

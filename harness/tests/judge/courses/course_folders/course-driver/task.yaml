title: Mark the starts of runs
reference: good.cu
support: [driver.cpp, seq, Makefile]
submit: [student.cu]
program:
  build: make STUDENT=student.cu
  command: ./runs
  sizes: [n]
  arguments: ["{n}"]
  expect: ^PASS$
cases:
  one: {n: 1}
  ragged: {n: 1000}
  even: {n: 4096, hidden: true}
on_device: ragged
rubric:
  correct: {points: 60, correct: all}
  clean: {points: 40, needs: one, clean: all}
examples:
  bad.cu: {expect: out-of-bounds, line: 10}

title: The gap between two lists
reference: good.cu
support: [labkit]
program:
  arguments: [--in, "left.txt,right.txt", --want, want.txt]
  compare: text
  ignore: ['^\[timer\]']
cases:
  small: {data: data/0}
  large: {data: data/1, hidden: true}
on_device: small
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 20, needs: small, clean: all}
  lean: {points: 10, needs: small, case: small, require: launches == 1}
examples:
  bad.cu: {expect: wrong-answer}

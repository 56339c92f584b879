title: Double a list
reference: solution.cu
support: [skeleton]
submit: [double.cu]
forbid: [cudaMallocManaged]
program:
  build: make
  command: ./double
  outputs: [out.txt]
  compare: text
cases:
  small: {arguments: [data/0/in.txt, out.txt]}
  large: {arguments: [data/1/in.txt, out.txt], hidden: true}
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: small, clean: all}

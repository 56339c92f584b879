title: Invert an image
reference: ../../reference/invert.cu
entry: __global__ void invert(const uchar4* in, uchar4* out, int width, int height)
launch: {grid: [ceil(width / 16), ceil(height / 16)], block: [16, 16]}
buffers:
  in: {size: width * height, fill: "nonzero(1, 200)"}
  out: {size: width * height, output: true}
cases:
  shown: {width: 20, height: 12}
  secret: {width: 9, height: 31, hidden: true}
rubric:
  correct: {points: 100, correct: all}

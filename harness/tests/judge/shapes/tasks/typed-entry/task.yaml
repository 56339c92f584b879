title: One channel of a picture
reference: good.cu
headers: [tint.h]
entry: Extent take_channel(const uchar4* picture, unsigned char* plane, int pixels, Channel which, int& total)
buffers:
  picture: {size: pixels, fill: {x: "integers(0, 255)", y: "integers(20, 220)", z: "integers(5, 95)"}}
  plane: {size: pixels, output: true}
cases:
  red: {pixels: 1073, which: RED}
  green: {pixels: 200, which: GREEN, total: -1}
  blue: {pixels: 97, which: 2, hidden: true}
on_device: red
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: red, clean: all}

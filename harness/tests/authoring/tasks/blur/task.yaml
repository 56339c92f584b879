title: Blur an image
reference: reference.cu
entry: void blur(const uint8_t image[], uint8_t blurred[], int width, int height, const float* h_weights, float gain)
buffers:
  image: {size: height * width, fill: "integers(0, 255)"}
  blurred: {size: height * width, output: true, tolerance: 1}
  h_weights: {size: 9, memory: pageable, fill: file(weights.csv)}
cases:
  noise: {width: 70, height: 50, gain: 1 / 16}
  dot: {width: 4, height: 3, gain: 1 / 16, fill: {image: file(dot.txt)}}
  corner: {width: 2, height: 2, gain: 1 / 32, fill: {image: file(corner.txt)}, hidden: true}
on_device: noise
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: noise, clean: all}

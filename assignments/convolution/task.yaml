title: 1D convolution with the mask in constant memory
reference: ../../reference/convolution.cu
sequential: ../../reference/sequential/convolution.cpp
entry: void convolve(const float* in, float* out, int n, const float* h_mask, int width)
forbid: [cublas, cufft, curand, thrust, cub]

# Small whole numbers give the same sum in any order.
buffers:
  in: {size: n, fill: "nonzero(-9, 9)"}
  out: {size: n, output: true}
  h_mask: {size: width, memory: pageable, fill: "nonzero(-9, 9)"}

cases:
  even: {n: 16384, width: 9}
  single: {n: 1, width: 1}
  short: {n: 5, width: 15, calls: 2}
  # Fractions show a loss of precision.
  fractions:
    n: 1000
    width: 5
    fill: {in: "uniform(-1, 1)", h_mask: "uniform(-1, 1)"}
    tolerance: 1e-6 * width
  widest: {n: 3001, width: 63, hidden: true}
  large: {n: 2^26, width: 31, timed: true}

on_device: even
partial_credit: true
work: {flops: 2 * n * width}

rubric:
  correct:
    title: Right at every size
    points: 45
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: even
    clean: all
  constant_mask:
    title: The mask is read from constant memory
    points: 20
    needs: even
    case: even
    require:
      - constant_load_bytes >= 2 * width * min(threads, n)
      - global_load_bytes <= 4 * n * (width + 2)
    hint: Declare the mask __constant__, fill it with cudaMemcpyToSymbol, and read it in the kernel by name.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 5, zero: 20}
    hint: Give each output element a thread, with neighbouring threads on neighbouring elements.

examples:
  # a tile with its halo in dynamic shared memory
  ../../submissions/convolution/shared-halo.cu: {expect: ok}
  # the mask is in global memory
  ../../submissions/convolution/global-mask.cu: {expect: rule}
  # reads before the first element
  ../../submissions/convolution/no-left-guard.cu: {expect: out-of-bounds, line: 8}
  # names the symbol with a string, which CUDA 5 removed
  ../../submissions/convolution/symbol-by-name.cu: {expect: api-error, line: 14}

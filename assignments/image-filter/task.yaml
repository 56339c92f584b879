title: Blurring an image
reference: ../../reference/image-filter.cu
sequential: ../../reference/sequential/image-filter.cpp
entry: void blur(const uchar4* in, uchar4* out, int width, int height)
forbid: [cublas, cufft, curand, thrust, cub]
partial_credit: true

buffers:
  in: {size: height * width, fill: "integers(0, 255)"}
  # A colour may be rounded either way. Alpha must be exact.
  out: {size: height * width, output: true, tolerance: {x: 1, y: 1, z: 1}}

# The first cases are pictures, so that a mistake can be seen in the report. Pixel i is in column
# mod(i, width) and row floor(i / width).
cases:
  disc:
    width: 90
    height: 60
    fill:
      in:
        x: pattern(40 + 215 * ((mod(i, width) - 36)^2 + (floor(i / width) - 28)^2 < 400))
        y: pattern(30 + 2 * mod(i, width))
        z: pattern(230 - 170 * mod(floor(i / width / 6), 2))
        w: constant(255)
  checks:
    width: 45
    height: 70
    calls: 2
    fill:
      in:
        x: pattern(20 + 220 * mod(floor(mod(i, width) / 8) + floor(i / width / 8), 2))
        y: pattern(25 + 3 * floor(i / width))
        z: pattern(60 + 180 * (mod(mod(i, width) + floor(i / width), 16) < 3))
        w: constant(255)
  # Black at the edges, so that a mistake in clamping alone does not cost every case.
  spot:
    width: 40
    height: 50
    fill:
      in:
        x: &spot pattern(255 * ((mod(i, width) - 18)^2 + (floor(i / width) - 27)^2 < 150))
        y: *spot
        z: *spot
        w: constant(255)
  noise: {width: 96, height: 96}
  single: {width: 1, height: 1}
  column: {width: 1, height: 300, hidden: true}
  wide: {width: 1100, height: 19, hidden: true}
  large: {width: 8192, height: 8192, timed: true}

on_device: noise
work: {bytes: 8 * width * height}

rubric:
  correct:
    title: Right at every size
    points: 45
    correct: all
  clean:
    title: No races, bad accesses or failed calls
    points: 25
    needs: spot
    clean: all
  parallel:
    title: The threads share the work
    points: 10
    needs: spot
    case: noise
    require: threads >= 256
    hint: Launch a 2D grid with a thread for each pixel.
  # The first test lets a thread store its four colours one by one, and the second several pixels at once.
  coalesced:
    title: Coalesced stores
    points: 10
    needs: spot
    case: noise
    kind: slow
    require: global_store_sectors <= 10 * global_store_requests || 32 * global_store_sectors <= 2 * global_store_bytes
    hint: Let threadIdx.x run along a row, so that neighbouring threads store neighbouring pixels.
  speed:
    title: Speed
    points: 10
    needs: [noise, large]
    time_vs_reference: {full: 3, zero: 8}
    hint: Load and store each pixel as one uchar4, and let threadIdx.x run along a row.

examples:
  # a tile with its halo in shared memory, and weights as floats
  ../../submissions/image-filter/shared-tile.cu: {expect: ok}
  # neighbours outside the image count as black, which darkens the border
  ../../submissions/image-filter/dark-border.cu: {expect: wrong-answer}
  # the last row and column are clamped one too far
  ../../submissions/image-filter/clamped-past-the-end.cu: {expect: out-of-bounds, line: 8}
  # threadIdx.x runs down a column
  ../../submissions/image-filter/columns-along-x.cu: {expect: slow}

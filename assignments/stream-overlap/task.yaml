title: Overlapping copies and kernels with streams
reference: ../../reference/stream-overlap.cu
sequential: ../../reference/sequential/stream-overlap.cpp
entry: void overlap(const float* h_in, float* h_out, float* d_in, float* d_out, int n)
forbid: [cublas, cufft, curand, thrust, cub]

buffers:
  h_in: {size: n, memory: pinned, fill: "uniform(-2, 2)"}
  # The tolerance allows for a product that is rounded before the sum, or not.
  h_out: {size: n, memory: pinned, output: true, relative_tolerance: 3e-7}
  d_in: {size: n}
  d_out: {size: n}

cases:
  even: {n: 2^16 * 3}
  single: {n: 1}
  few: {n: 7}
  again: {n: 1000, calls: 2}
  ragged: {n: 50021, hidden: true}
  # For solutions whose chunks have a fixed size that is larger than the cases above.
  huge: {n: 2^23 * 3, fallback: true}
  large: {n: 2^25, timed: true}

on_device: even
partial_credit: true
work: {bytes: 8 * n}
limits: {instructions: 40e6}

rubric:
  correct:
    title: Right at every size
    points: 40
    correct: all
  clean:
    title: No races, missing waits, bad accesses or failed calls
    points: 25
    needs: even
    clean: all
  overlap:
    title: Copies overlap kernels and each other
    points: 25
    needs: even
    case: [even, huge]
    kind: slow
    require:
      - makespan <= 0.8 * serial_time
      - overlapped_kernel_time >= kernel_time / 5
      - bytes_to_device >= 2 * n && bytes_to_device <= 6 * n
      - bytes_to_host >= 2 * n && bytes_to_host <= 6 * n
    hint: >-
      Split the data into chunks, and give each chunk's upload, kernel and download one stream. Use the default
      stream for none of them, and wait only after all are issued. 'warpgrade run --profile' shows the timeline.
  speed:
    title: Speed
    points: 10
    needs: [even, large]
    time_vs_reference: {full: 1.6, zero: 4}
    hint: Use between about 4 and 64 chunks, so that both directions of the link stay busy.

examples:
  # breadth-first, own main
  ../../submissions/stream-overlap/breadth-first.cu: {expect: ok}
  # n % 4 trailing elements dropped
  ../../submissions/stream-overlap/drops-remainder.cu: {expect: wrong-answer}
  # three staging slices shared by four streams, guarded by events
  ../../submissions/stream-overlap/staging-ring.cu: {expect: ok}
  # waits only for the stream of the last chunk
  ../../submissions/stream-overlap/waits-for-one-stream.cu: {expect: unsynchronized, line: 24}
  # download stream does not wait for the kernel
  ../../submissions/stream-overlap/download-too-early.cu: {expect: stream-race, line: 27}
  # kernel has no bound check, last block runs past d_in and d_out
  ../../submissions/stream-overlap/unguarded-kernel.cu: {expect: out-of-bounds, line: 8}
  # kernels and downloads in the legacy default stream serialise the blocking streams
  ../../submissions/stream-overlap/default-stream.cu: {expect: slow}
  # depth-first, eight chunks over four streams
  ../../submissions/stream-overlap/depth-first.cu: {expect: ok}
  # results computed by a host loop, token kernels
  ../../submissions/stream-overlap/computed-on-host.cu: {expect: not-on-device}

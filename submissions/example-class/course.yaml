# The example class's policy. docs/policy.md lists the keys.
time_zone: UTC
grace: 15 min
late_days: 1
late: {per_day: 10%, most: 50%}
tasks:
  vector-add: {deadline: 2026-02-06 23:59}
  reverse: {deadline: 2026-02-13 23:59}
  dot-product: {deadline: 2026-02-20 23:59}
  matmul: {deadline: 2026-03-06 23:59, weight: 2}
  convolution: {deadline: 2026-03-13 23:59}
  histogram: {deadline: 2026-03-20 23:59}
  transpose: {deadline: 2026-03-27 23:59}
  image-filter: {deadline: 2026-04-03 23:59}
  prefix-scan: {deadline: 2026-04-10 23:59}
  stream-overlap: {deadline: 2026-04-17 23:59}
  tensor-matmul: {deadline: 2026-04-24 23:59}
  n-body: {deadline: 2026-05-01 23:59, weight: 2}

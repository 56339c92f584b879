# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: A100
title: NVIDIA A100-SXM4-40GB
architecture: 80
multiprocessors: 108
clock_mhz: 1410
resident_warps: 64
resident_blocks: 32
shared_kb: 164
l1_kb: 192
fp32_lanes: 64
fp64_lanes: 32
tensor_flops: 2048
l2_mb: 20  # half of 40, as each half of the cache keeps its own copy
dram_gb_per_s: 1322  # 85% of the peak of 1555
# What is usual for PCIe 4.0 with 16 lanes.
pinned_gb_per_s: 24
both_ways_gb_per_s: 40
pageable_gb_per_s: 10
pageable_download_gb_per_s: 10

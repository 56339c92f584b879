# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: RTX4090
title: NVIDIA GeForce RTX 4090
architecture: 89
multiprocessors: 128
clock_mhz: 2520
resident_warps: 48
resident_blocks: 24
shared_kb: 100
l1_kb: 128
fp32_lanes: 128
fp64_lanes: 2
tensor_flops: 512
l2_mb: 72
dram_gb_per_s: 857  # 85% of the peak of 1008
# What is usual for PCIe 4.0 with 16 lanes.
pinned_gb_per_s: 24
both_ways_gb_per_s: 40
pageable_gb_per_s: 10
pageable_download_gb_per_s: 10

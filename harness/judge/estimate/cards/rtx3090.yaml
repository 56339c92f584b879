# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: RTX3090
title: NVIDIA GeForce RTX 3090
architecture: 86
multiprocessors: 82
clock_mhz: 1695
resident_warps: 48
resident_blocks: 16
shared_kb: 100
l1_kb: 128
fp32_lanes: 128
fp64_lanes: 2
tensor_flops: 512
l2_mb: 6
dram_gb_per_s: 796  # 85% of the peak of 936
# What is usual for PCIe 4.0 with 16 lanes.
pinned_gb_per_s: 24
both_ways_gb_per_s: 40
pageable_gb_per_s: 10
pageable_download_gb_per_s: 10

# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: V100
title: Tesla V100-SXM2-16GB
architecture: 70
multiprocessors: 80
clock_mhz: 1530
resident_warps: 64
resident_blocks: 32
shared_kb: 96
l1_kb: 128
fp32_lanes: 64
fp64_lanes: 32
tensor_flops: 1024
l2_mb: 6
dram_gb_per_s: 765  # 85% of the peak of 900
# What is usual for PCIe 3.0 with 16 lanes.
pinned_gb_per_s: 12
both_ways_gb_per_s: 20
pageable_gb_per_s: 6
pageable_download_gb_per_s: 6

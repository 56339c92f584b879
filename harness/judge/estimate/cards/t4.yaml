# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: T4
title: Tesla T4
architecture: 75
multiprocessors: 40
clock_mhz: 1590
resident_warps: 32
resident_blocks: 16
shared_kb: 64
l1_kb: 96
fp32_lanes: 64
fp64_lanes: 2
tensor_flops: 1024
l1_bytes: 64
l2_mb: 4
dram_gb_per_s: 272  # 85% of the peak of 320
# What is usual for PCIe 3.0 with 16 lanes.
pinned_gb_per_s: 12
both_ways_gb_per_s: 20
pageable_gb_per_s: 6
pageable_download_gb_per_s: 6

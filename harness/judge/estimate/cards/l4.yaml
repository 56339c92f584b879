# From the maker's figures, at the boost clock. No estimate for this card has been compared with a timed kernel.
name: L4
title: NVIDIA L4
architecture: 89
multiprocessors: 58
clock_mhz: 2040
resident_warps: 48
resident_blocks: 24
shared_kb: 100
l1_kb: 128
fp32_lanes: 128
fp64_lanes: 2
tensor_flops: 1024
l2_mb: 48
dram_gb_per_s: 255  # 85% of the peak of 300
# What is usual for PCIe 4.0 with 16 lanes.
pinned_gb_per_s: 24
both_ways_gb_per_s: 40
pageable_gb_per_s: 10
pageable_download_gb_per_s: 10

title: Would more than 24 resident blocks help small blocks on Ada?
workload: small_blocks.trace
config: ada
set: {bytes: 64M, trips: 32}
vary:
  sm.max_blocks: [8, 16, 24, 32, 48]
  design:
    32 threads, 2-byte loads: {block: 32, bits: 16}
    32 threads, 4-byte loads: {block: 32, bits: 32}
    32 threads, 16-byte loads: {block: 32, bits: 128}
    64 threads, 2-byte loads: {block: 64, bits: 16}
baseline: {sm.max_blocks: 24}
best: speedup
plot: {x: sm.max_blocks, y: dram_gbs, series: design}
answer: >
  Only for blocks of one warp that keep few bytes in flight. Twenty-four of them fill half of the
  warp slots, and with narrow loads that is too few to cover DRAM's latency. Wide loads fill DRAM
  well below the limit, and blocks of two warps reach the 48-warp limit at 24 blocks, so either
  change in the kernel does what the larger limit would.

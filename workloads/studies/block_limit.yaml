title: Would more than 24 resident blocks help small blocks on Ada?
config: ada
vary:
  sm.max_blocks: [8, 16, 24, 32, 40, 48]
  case:
    copy, 32 threads: {workload: small_blocks.trace, block: 32, bytes: 64M, bits: 32}
    byte reads, 32 threads: {workload: intensity.trace, block: 32, grid: 61440, bits: 8, loads: 160}
    byte reads, 64 threads: {workload: intensity.trace, block: 64, grid: 30720, bits: 8, loads: 160}
baseline: {sm.max_blocks: 24}
best: speedup
plot: {x: sm.max_blocks, y: speedup, series: case}
answer: >
  Only for blocks of one warp that are still waiting on latency with 24 of them resident, such as
  these reads of one byte a thread. A copy of whole words fills DRAM before the limit. Blocks of two
  warps reach the 48-warp limit at 24 blocks, so doubling the block does what the larger limit would.

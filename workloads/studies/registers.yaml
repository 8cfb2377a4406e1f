title: What would twice the registers buy?
config: ada
vary:
  case:
    one load in flight: {workload: intensity.trace, warps: 96, bits: 16, regs: 128}
    tiled GEMM: {workload: gemm_tiled.trace, m: 4096, n: 2048}
    four wide loads: {workload: copy.trace, regs: 128}
    arithmetic: {workload: spill.trace}
  sm.registers: [64K, 128K]
baseline: {sm.registers: 64K}
best: speedup
plot: {x: case, y: speedup}
answer: >
  Twice the resident warps for each of these kernels, all of which registers limit; but time only
  where latency was showing. A kernel with one load in flight for each warp gains most, and a tiled
  GEMM gains a second block to run while the first waits. A kernel that already fills DRAM or the
  issue slots gains next to nothing.

title: How much does the warp scheduler's policy matter?
workload: [copy.trace, stencil.trace, reduce.trace, gemm_naive.trace, gemm_tiled.trace, spill.trace]
config: ada
vary:
  scheduler.policy: [hardware, lrr, gto, oldest, two_level]
baseline: {scheduler.policy: hardware}
best: speedup
plot: {x: workload, y: speedup, kind: heatmap}
answer: >
  Little where memory is the limit, since most cycles have at most one eligible warp to choose. It
  matters in the tiled GEMM, which reuses operands: a policy that changes warp at every instruction
  loses that reuse, and waits for register ports.

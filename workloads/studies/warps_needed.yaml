title: How many warps does a kernel need as its arithmetic intensity rises?
workload: intensity.trace
config: ada
set:
  loads: 1152
  scheduler.policy: lrr  # a greedy policy lets some warps finish early, which roughens the picture
vary:
  alpha: "1:1024:x2"
  warps: [4, 8, 12, 16, 24, 32, 48]
baseline: {warps: 48}
plot: {x: alpha, y: speedup, kind: heatmap}
answer: >
  Each cell is the speed as a share of that with 48 warps. While memory is the limit, filling it
  takes about the same number of warps whatever the arithmetic. The need peaks where DRAM and the
  issue slots both fill, since both latencies must then be hidden, and falls beyond it.

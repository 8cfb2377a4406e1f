workload: [copy, chain]
config: [toy, t4]
budget: 1M
set: {args: [i32:4, "file:abc"], grid: 2x2}
vary:
  dram.bandwidth_gbs: "10:20:2.5"
  smem: "0,1K:16K:x4"
  scheduler.policy: [lrr, gto]
columns: [cycles, speedup]
baseline: {config: toy}
best: max:cycles
plot: {x: smem, kind: heatmap}

title: What does twice the DRAM bandwidth buy, if the latency stays the same?
workload: intensity.trace
config: ada
set: {alpha: 1, loads: 4608}
vary:
  warps: [4, 8, 12, 16, 24, 32, 48]
  dram.bandwidth_gbs: [1008, 2016]
baseline: {dram.bandwidth_gbs: 1008}
plot: {x: warps, y: dram_gbs}
answer: >
  Nothing at low occupancy, where latency sets the pace. By Little's law, twice the bandwidth at the
  same latency needs twice the bytes in flight, so the knee of the curve moves to twice the warps,
  and only beyond it does the kernel run nearly twice as fast.

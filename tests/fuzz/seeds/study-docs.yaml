title: Would more resident blocks help small blocks on Ada?
workload: small_blocks.trace    # a list makes it an axis, and so for config
config: ada
set: {bytes: 64M}               # config keys, params and launch options, held fixed
vary:
  block: "32:256:x2"            # as for --vary, or a YAML list
  design:                       # named values change several things together
    today: {}
    roomy: {sm.max_blocks: 48, sm.max_warps: 64}
baseline: {design: today}
best: time_ns
plot: {x: block, y: dram_gbs, series: design}

title: Can instruction-level parallelism take the place of warps?
workload: chain.trace
config: ada
set: {count: 19200}
vary:
  block: "128:1024:128"
  ilp: [1, 2, 3, 4]
best: sm_pct
answer: >
  Yes, one for one. An addition takes four cycles, so a scheduler needs four independent ones in
  hand: four warps with one chain each (512 threads), two with two, or one with four (128 threads).
  The rest of the gap to 100% is the cost of the launch.

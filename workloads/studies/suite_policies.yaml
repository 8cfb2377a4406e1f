title: Which warp scheduler is best on the whole suite?
workload: suite
config: ada
vary:
  scheduler.policy: [hardware, lrr, gto, oldest, two_level]
baseline: {scheduler.policy: hardware}
best: speedup

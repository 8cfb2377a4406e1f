title: Which warp scheduler is best on the whole suite?
workload: suite
config: ada
vary:
  scheduler.policy: [hardware, lrr, gto, oldest, two_level]
baseline: {scheduler.policy: hardware}
best: speedup
answer: >
  It hardly matters, as long as the policy stays with one warp while that can issue. Taking turns
  costs the register-tiled GEMM most, since it loses the reuse of operands from one instruction to
  the next.

title: Should an SM have two, four or eight SMSPs?
workload: chain.trace
config: ada
vary:
  block: "32:1024:x2"
  sm.smsps: [2, 4, 8]
baseline: {sm.smsps: 4}
best: gflops
answer: >
  Each SMSP needs four warps of dependent additions to keep its pipe busy, so more SMSPs pay only
  when the block brings warps for them. Up to 256 threads the three designs are equal. Eight SMSPs
  double the peak, and take 1,024 threads to reach it.

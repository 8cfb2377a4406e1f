extends: toy
sm: {smsps: 2, max_warps: 8}
l1.latency: 1
dram:
  latency: &slow 1000
  bandwidth_gbs: 1.5
l2: {latency: *slow}

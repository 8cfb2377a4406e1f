# H200 (SXM): the H100's chip with more L2 and faster memory.
extends: h100
gpu:
  name: H200
l2:
  bytes: 60M                    # measured
dram:
  bandwidth_gbs: 4814           # measured: bus width times memory clock

# L40 (Ada, AD102).
extends: ada
gpu:
  name: L40
  sm_count: 142               # published: NVIDIA's specifications
  clock_mhz: 2490             # published: the boost clock
l2:
  bytes_per_cycle: 2200       # published: gpu-benches
  bytes: 96M                  # published: NVIDIA's specifications
  latency: 274                # published: gpu-benches
dram:
  bandwidth_gbs: 864          # published: NVIDIA's specifications
  latency: 624                # published: gpu-benches

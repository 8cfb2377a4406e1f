# GeForce RTX 4090. [OCC] is cuda_occupancy.h of CUDA 13.0.
gpu:
  name: RTX 4090
  compute_capability: "8.9"
  sm_count: 128                 # published
  clock_mhz: 2520               # published: boost
sm:
  smsps: 4                      # published [OCC]
  max_warps: 48                 # published [OCC]
  max_blocks: 24                # published [OCC]
  registers: 65536              # published [OCC]
  shared_bytes: 100K            # published [OCC]
  barriers: 0                   # published [OCC]: no limit before 9.0
launch:
  latency: 4000                 # estimated: as on H100
  first_fetch: 400              # estimated: as on H100
  block_interval: 1.188         # estimated: as on H100
  dispatch_slack: 1             # estimated: as on H100
  warp_interval: 2.1            # estimated: as on H100
  exit_latency: 50              # estimated: as on H100
  turnover: 350                 # estimated
registers:
  max_per_thread: 255           # published
  unit: 256                     # published [OCC]
  banks: 2                      # estimated: as on H100
  read_slack: 2                 # published: a 3-cycle read window (Huerta et al., MICRO 2025)
  forward_latency: 1            # published: the compiler's stall counts
scheduler:
  issue_width: 1                # estimated: as on H100
  policy: hardware              # estimated: as on H100
  yield_after: 12               # published: the compiler's yield bits
pipes:
  fp32:    {latency: 4, lanes: 32}        # estimated: as on H100
  imad:    {latency: 4, lanes: 16}        # estimated: as on H100
  alu:     {latency: 4, lanes: 16}        # estimated: as on H100
  fp16: {latency: 4, lanes: 16, on_fp32: true} # published
  fp64: {latency: 64, lanes: 0.5} # lanes published; latency estimated
  sfu:     {latency: 17, lanes: 4}        # estimated: as on H100
  tensor: {latency: 32, lanes: 64} # published: 32 cycles with FP32 sums
  uniform: {latency: 4, lanes: 32}        # estimated
branch:
  issue_cycles: 5               # published: the compiler's stall counts
  taken_latency: 7              # estimated: as on H100
  predicate_latency: 9          # published: the compiler's stall counts
adu:
  issue_interval: 8             # published: the compiler's stall counts
  interval: 2                   # estimated: as on H100
  constant_latency: 28          # estimated: as on H100
  index_latency: 24             # estimated: as on H100
  barrier_latency: 11           # estimated: as on H100
  barrier_reset: 4              # estimated: as on H100
lsu:
  issue_interval: 4             # estimated: as on H100
  queue_depth: 8                # estimated: as on H100
  read_latency: 10              # published (Huerta et al.)
  shuffle_latency: 26           # estimated: as on H100
shared:
  unit: 128                     # published [OCC]
  reserved_bytes: 1K            # published
  carveouts: [0, 8K, 16K, 32K, 64K] # published [OCC]
  latency: 23                   # estimated: as on H100
  conflict_latency: 2           # estimated: as on H100
l1:
  bytes: 128K                   # published
  latency: 35                   # estimated: as on H100
  bytes_per_cycle: 125          # estimated: as on H100
  line_interval: 0.25           # estimated: as on H100
  max_stores: 128               # estimated: as on H100
port:
  read_bytes_per_cycle: 74      # estimated: as on H100
  write_bytes_per_cycle: 32     # estimated: as on H100
  request_bytes: 32             # estimated: as on H100
l2:
  bytes: 72M                    # published
  partitions: 1                 # published
  latency: 274                  # published (gpu-benches, L40)
  far_latency: 0                # one partition
  latency_spread: 25            # estimated: as on H100
  queue_latency: 10             # estimated: as on H100
  slack: 50                     # estimated: as on H100
  bytes_per_cycle: 1900         # published
  access_bytes: 64              # estimated: as on H100
  write_pct: 48                 # estimated: as on H100
  partial_write_cost: 0.25      # estimated: as on H100
  dirty_pct: 33                 # estimated: as on H100
  slices: 42                    # estimated: as on H100
  atomic_interval: 1.2          # estimated: as on H100
  atomic_latency: 3.5           # estimated: as on H100
dram:
  bandwidth_gbs: 1008           # published
  latency: 636                  # published
  read_pct: 93.5                # estimated: as on H100
  write_pct: 96                 # estimated: as on H100
  turnaround_pct: 10            # estimated: as on H100
  scattered_pct: 60             # estimated: as on H100
  fetch_bytes: 64               # estimated: as on H100
  interleave_bytes: 512         # estimated: as on H100
  queue_latency: 70             # estimated: as on H100
  queue_ceiling_pct: 89         # estimated: as on H100
  slack: 40                     # estimated: as on H100
  load_window: 4096             # estimated
  write_burst: 650              # estimated: as on H100
  write_burst_weight: 2         # estimated: as on H100
  refresh_cycles: 380           # estimated: as on H100
  refresh_pct: 6                # estimated: as on H100

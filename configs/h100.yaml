# H100 80GB HBM3 (SXM). "measured" is read from the launches in workloads/silicon, and "fitted" is
# tuned on them; docs/accuracy.md has the errors. [OCC] is cuda_occupancy.h of CUDA 13.0,
# [GEM] Wang et al., arXiv 2611.13860, and [RAM] the HBM3 settings of Ramulator 2.
gpu:
  name: H100
  compute_capability: "9.0"
  sm_count: 132                 # measured
  gpcs: 8                       # measured
  clock_mhz: 1980               # measured
sm:
  smsps: 4                      # published [OCC]
  max_warps: 64                 # published [OCC]
  max_blocks: 32                # published [OCC]
  registers: 65536              # published [OCC]
  shared_bytes: 228K            # published [OCC]
  barriers: 64                  # published [OCC]
launch:
  latency: 4000                 # measured: elapsed less active cycles
  first_fetch: 400              # fitted
  block_interval: 1.188         # measured: empty blocks
  dispatch_slack: 1             # fitted
  warp_interval: 2.1            # measured: empty blocks of 1024 threads
  exit_latency: 50              # measured: drain and branch stalls of empty warps
  turnover: 220                 # measured: empty blocks, one per SM
  evicted_latency: 1800         # measured: elapsed less active cycles, beyond 25 MB of traffic
registers:
  max_per_thread: 255           # published
  unit: 256                     # published [OCC]
  banks: 2                      # measured: three-source FFMA takes 2 cycles
  read_slack: 2                 # published: a 3-cycle read window (Huerta et al., MICRO 2025)
  forward_latency: 1            # published: the compiler's stall counts
  wide_multiply_cycles: 4       # fitted: kernels that form many addresses
scheduler:
  issue_width: 1                # measured
  policy: hardware              # measured: of two blocks, one ends in half the time
  yield_after: 12               # published: the compiler's yield bits
  least_sleep_ns: 64            # measured
pipes:
  fp32:    {latency: 4, lanes: 32}        # measured
  imad:    {latency: 4, lanes: 16, wide_pct: 50}  # measured
  alu:     {latency: 4, lanes: 16}        # measured
  fp16:    {latency: 6, lanes: 32, bf16_pct: 100, widen_pct: 50}  # latency published: the compiler's stall counts; rates measured
  fp64:    {latency: 8, lanes: 16}        # measured
  sfu:     {latency: 17, lanes: 4, from_wide_pct: 88.9}  # measured
  tensor:
    latency: 24                 # measured
    lanes: 341.333              # measured: 6 cycles for m16n8k16 through mma.sync; the published 512 needs wgmma
    fp16_sum16_pct: 100         # measured
    bf16_pct: 100               # measured
    tf32_pct: 50                # measured
    int8_pct: 200               # measured
    int1_pct: 1600              # measured
    fp64_pct: 9.375             # measured: 67 TFLOP/s
    sparse_pct: 150             # measured: 8 cycles for m16n8k32
    least_pct: 66.65            # measured: 4 cycles for m16n8k8
    least_rows: 16              # measured: m8n8k4 takes as long as m16n8k4
    fp8_pct: 0                  # nvcc turns these into FP16 products; only wgmma has FP8
    fp8_sum16_pct: 0            # likewise
    int4_pct: 0                 # nvcc turns these into INT8 products
    fp8_scaled_pct: 0           # published: ptxas has no such instruction for this chip
    fp4_pct: 0                  # likewise
  uniform: {latency: 4, lanes: 32}        # estimated
wgmma:
  lanes: 512                    # measured: N / 2 cycles for m64nNk16
  latency: 46                   # measured: one product at a time
  least_cycles: 12              # measured: m64n8k16 with A in registers
  clock_pct: 91                 # measured: 1.80 GHz
mbarrier:
  latency: 36                   # measured: one thread's round trip
  wake_latency: 44              # measured: two warps that take turns
  time_limit: 7750              # measured
tma:
  latency: 10                   # measured: one copy at a time
  store_latency: 40             # measured: likewise
  issue_interval: 16            # measured: small copies back to back
  line_interval: 1              # measured: tiles of narrow rows
  read_bytes_per_cycle: 112     # measured: one SM alone
  bank_pct: 50                  # fitted: a GEMM of TF32 tiles
  max_lines: 384                # published: a setting of FlashGPU-Sim
cluster:
  max_blocks: 16                # published
  blocks_per_sm: 8              # measured: cudaOccupancyMaxActiveClusters
  groups: [8, 16, 16, 16, 16, 16, 18, 18, 2, 2, 2, 2]  # measured: likewise; it differs from chip to chip
  latency: 60                   # measured: two blocks that take turns
  load_latency: 180             # measured
  bytes_per_cycle: 18           # measured
texture:
  fetch_latency: 61             # measured
  sample_latency: 94            # measured
  fetch_interval: 4             # measured
  sample_interval: 8            # measured
branch:
  issue_cycles: 5               # published: the compiler's stall counts
  taken_latency: 6              # measured
  predicate_latency: 9          # published: the compiler's stall counts
adu:
  issue_interval: 8             # published: the compiler's stall counts
  interval: 2                   # measured: barriers of many warps, and MATCH
  constant_latency: 28          # measured
  index_latency: 24             # measured
  barrier_latency: 11           # measured
  barrier_reset: 3              # measured: barriers back to back
  release_interval: 0.8         # measured: barriers of many small blocks
  queue_depth: 2                # fitted: occupancy of blocks bound by barriers
icache:
  bytes: 32K                    # measured
  prefetch_lines: 3             # measured: a loop beyond it takes 19 cycles a line
  start: 200                    # fitted: short launches
constants:
  bytes: 2K                     # measured
  max_misses: 4                 # fitted: independent loads that miss
  replay_latency: 11            # measured
gpc_cache:
  bytes: 128K                   # published [GEM]
  latency: 70                   # measured: jumps and constants that miss
  code_interval: 1.3            # measured: all SMs in a loop beyond their own caches
  constant_interval: 2          # measured: likewise for a table
  prefetch_lines: 2             # fitted: code from L2 and DRAM
  preload_bytes: 64K            # measured
lsu:
  issue_interval: 4             # measured
  queue_depth: 8                # measured: where throttling starts
  read_latency: 10              # published (Huerta et al.)
  shuffle_latency: 26           # measured
  global_queue_depth: 13        # measured: where throttling starts
shared:
  unit: 128                     # published [OCC]
  reserved_bytes: 1K            # published
  carveouts: [0, 8K, 16K, 32K, 64K, 100K, 132K, 164K, 196K]  # published [OCC]
  latency: 23                   # measured
  conflict_latency: 2           # measured
l1:
  bytes: 256K                   # published
  latency: 35                   # measured
  bytes_per_cycle: 125          # measured
  line_interval: 0.25           # measured: four tags a cycle
  max_stores: 128               # fitted
  merge_lines: 28               # fitted: stores to arrays of structures
tlb:
  entries: 80                   # measured: random words over 2 to 2,050 pages
  miss_interval: 5.9            # measured: one miss a cycle for six SMs
port:
  read_bytes_per_cycle: 74      # measured: one SM alone
  write_bytes_per_cycle: 32     # measured: one SM alone
  request_bytes: 32             # measured: a copy by one SM writes 25 B/cycle
l2:
  bytes: 50M                    # published
  partitions: 2                 # published
  latency: 280                  # measured
  far_latency: 190              # measured
  latency_spread: 25            # fitted
  queue_latency: 13             # fitted
  slack: 50                     # fitted
  bytes_per_cycle: 4050         # measured
  access_bytes: 56              # measured: gathers
  write_pct: 50                 # measured
  partial_write_cost: 0.25      # measured: strided stores
  link_per_mb: 21               # measured: reads, writes and copies of 4 to 24 MB
  dirty_pct: 33                 # measured: what a kernel leaves unwritten
  slices: 80                    # published [GEM]
  ways: 16                      # published [GEM]
  dirty_ways: 8                 # measured: rewriting 16 to 50 MB
  partial_ways: 2               # measured: DRAM reads for partial sectors, over 4 to 64 MB
  partition_bytes: 4K           # measured
  merged_reads: 4               # measured: all SMs reading one line
  fence_latency: 670            # measured
  fence_window: 12              # fitted: cluster barriers of 1 to 32 warps
  recall_interval: 45           # measured: flags that many SMs read and write
  atomic_queue: 128             # fitted: atomics on one word among others that miss
  atomic_delay: 67              # measured
  atomic_interval: 1.4          # measured
  atomic_latency: 1.5           # measured
  fade: 3                       # measured: rereading and rewriting 16 to 64 MB
  float_atomic_latency: 3.5     # measured
dram:
  bandwidth_gbs: 3352           # published
  bytes: 80G                    # published: NVIDIA's specifications
  bus_bits: 5120                # published: NVIDIA's specifications
  latency: 724                  # measured
  read_pct: 93.5                # measured
  write_pct: 96                 # measured
  turnaround_pct: 10            # measured
  scattered_pct: 60             # measured: gathers
  fetch_bytes: 64               # measured
  interleave_bytes: 512         # fitted
  channels: 160                 # estimated: five HBM3 stacks of 32 pseudo-channels
  banks: 32                     # estimated [RAM]
  row_cycle_ns: 45              # estimated [RAM]
  page_gap: 2.9                 # measured: gathers of whole lines
  queue_latency: 68             # fitted
  queue_ceiling_pct: 89         # fitted
  slack: 40                     # fitted
  load_window: 4096             # estimated
  write_burst: 760              # fitted
  write_burst_weight: 1.7       # fitted
  refresh_cycles: 410           # fitted: the slowest of several lines
  refresh_pct: 5.6              # fitted

host:
  pinned_gbs: 55                # measured, on an H200 with the same PCIe 5

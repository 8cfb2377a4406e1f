# A100 SXM 80 GB (Ampere, GA100).
extends: h100
gpu:
  name: A100
  compute_capability: "8.0"
  sm_count: 108                 # published: NVIDIA's specifications
  clock_mhz: 1410               # published: the boost clock
  gpcs: 0                       # estimated: one to every 16 SMs
sm:
  shared_bytes: 164K            # published: cuda_occupancy.h
  barriers: 0                   # published: cuda_occupancy.h sets no limit before 9.0
launch:
  turnover: 220                 # estimated: as on H100, which gives gpu-stream's 368 cycles for a block
  evicted_latency: 0            # not measured
wgmma:
  lanes: 0                      # published: it came with Hopper
  clock_pct: 100                # likewise
cluster:
  max_blocks: 0                 # likewise
  groups: []                    # likewise
pipes:
  fp32:    {lanes: 16}                    # published: CUDA Best Practices Guide
  fp16:    {bf16_pct: 50}                 # published: as quoted in NVIDIA's forum, 39 TFLOP/s beside 78 of FP16
  fp64:    {lanes: 8}                     # published: CUDA Best Practices Guide
  tensor:
    lanes: 256                  # published: Abdelkhalik et al.; 312 TFLOP/s
    int4_pct: 400               # published: as quoted in Lockwood, 1248 TOP/s
    fp64_pct: 6.25              # published: the same, 19.5 TFLOP/s
    sparse_pct: 200             # published: the same, which also has the H100's ratios for the other types
    least_pct: 0                # estimated
    least_rows: 8               # estimated: its FP64 product has 8 rows
shared:
  carveouts: [0, 8K, 16K, 32K, 64K, 100K, 132K, 164K]  # published: cuda_occupancy.h
  latency: 23                   # published: Abdelkhalik et al.
l1:
  bytes: 192K                   # published: Ampere Tuning Guide
  latency: 33                   # published: gpu-benches
tlb:
  entries: 0                    # not measured
l2:
  bytes_per_cycle: 3830         # published: gpu-benches
  far_latency: 194              # published: gpu-benches
  bytes: 40M                    # published: NVIDIA's specifications
  latency: 206                  # published: gpu-benches, for the near half
  latency_spread: 15            # estimated
  slack: 200                    # estimated
  slices: 80                    # published: NVIDIA's whitepaper, as quoted in others' notes; Wang et al. count 40 on an A800
  link_per_mb: 0                # not measured
  merged_reads: 1               # not measured
dram:
  bandwidth_gbs: 2039           # published: NVIDIA's specifications
  bytes: 80G                    # published: NVIDIA's specifications
  bus_bits: 5120                # published: NVIDIA's specifications
  latency: 552                  # published: gpu-benches
  read_pct: 93.5                # estimated: as on H100
  write_pct: 92.9               # published: gpu-stream writes 1894 GB/s
  turnaround_pct: 9             # fitted to gpu-stream's best copy, 1737 GB/s
  queue_latency: 20             # fitted to gpu-stream's best read, 1776 GB/s
  queue_ceiling_pct: 89         # estimated: as on H100
  slack: 600                    # fitted to gpu-stream's best read
  write_burst: 200              # estimated
  write_burst_weight: 2         # estimated: as on H100
  refresh_cycles: 200           # estimated
  refresh_pct: 6                # estimated: as on H100
  channels: 80                  # estimated: five stacks of 16 pseudo-channels
  banks: 16                     # estimated: the HBM2 settings of Ramulator 2
  row_cycle_ns: 48              # estimated: the HBM2 settings of Ramulator 2
  page_gap: 0                   # not measured

host:
  pinned_gbs: 25                # estimate: what 16 lanes of PCIe 4 deliver

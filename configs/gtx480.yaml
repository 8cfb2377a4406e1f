# GeForce GTX 480 (Fermi, GF100). Cycles are those of the shader clock.
extends: v100
gpu:
  name: GTX 480
  compute_capability: "2.0"
  sm_count: 15                # published: NVIDIA's specifications
  clock_mhz: 1401             # published: NVIDIA's specifications
sm:
  smsps: 2                    # published: NVIDIA's occupancy spreadsheet
  max_warps: 48               # published: the same
  max_blocks: 8               # published: the same
  registers: 32768            # published: the same
  shared_bytes: 48K           # published: the same
registers:
  max_per_thread: 63          # published: the same
  unit: 64                    # published: the same
  banks: 4                    # estimated
scheduler:
  policy: lrr                 # estimated
pipes:
  fp32: {latency: 18, lanes: 16} # published: Volkov
  imad: {latency: 18, lanes: 8}  # published: Volkov; clpeak
  alu:  {latency: 18, lanes: 16} # latency published: Volkov; rate estimated
  fp64: {latency: 36, lanes: 2}  # latency estimated; rate published: clpeak
  sfu:  {latency: 36, lanes: 2}  # estimated
  # Fermi has none of these three; they are estimated as the same work on the FP32 pipe.
  fp16:    {latency: 18, lanes: 8}
  tensor:  {latency: 128, lanes: 16}
  uniform: {latency: 18, lanes: 16}
shared:
  unit: 128                   # published: NVIDIA's occupancy spreadsheet
  carveouts: [16K, 48K]       # published: NVIDIA's Fermi slides
  latency: 40                 # estimated
l1:
  bytes_per_cycle: 64         # estimated
  bytes: 64K                  # published: NVIDIA's Fermi slides
  latency: 45                 # estimated
l2:
  bytes_per_cycle: 192        # estimated
  bytes: 768K                 # published: NVIDIA's specifications
  latency: 300                # estimated
dram:
  bandwidth_gbs: 177.4        # published: Volkov
  latency: 520                # estimated: Volkov gives 400 to 800

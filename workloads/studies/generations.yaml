title: How has the same copy kernel fared across GPU generations?
workload: copy.trace
config: [gtx280, gtx480, v100, t4, a100, rtx3090, ada, h100, h200, rtx5090]
set: {bytes: 256M}
vary:
  design:
    4 bytes a thread: {bits: 32, ilp: 1}
    64 bytes a thread: {bits: 128, ilp: 4}
best: dram_gbs
plot: {x: config, y: dram_pct}
answer: >
  With 64 bytes in flight for each thread, every generation comes near what its DRAM can deliver.
  With 4 bytes the share falls on the GPUs with the most bandwidth for each SM, H100 and H200 above
  all: bandwidth has grown faster than the warp slots and the rate of launching blocks.

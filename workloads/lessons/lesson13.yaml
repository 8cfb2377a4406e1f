title: Stages in place of warps
summary: A warp-specialised GEMM hides latency with five warps and a ring of tiles.
config: h100
trace: lesson13.trace
cuda: lesson13.cu

text: >
  The fastest kernels for an H100 have very few warps, and give them different jobs. One warp, the
  producer, asks the tensor memory accelerator (TMA) to copy tiles into shared memory. Four others, the
  consumers, multiply each tile on the tensor cores with `wgmma`.

  The room for one tile is called a stage. Each stage has two mbarriers, which are counters in shared
  memory that warps can wait for. One says that the tile has arrived, and the other that the consumers
  have finished with it. In the timelines, the last warp is the producer.

prediction: >
  With one stage, a block takes {one.active_cycles} cycles. More stages add no warp, so the occupancy
  stays at {one.achieved_pct}%. What do two stages gain? What do four and eight gain?

columns: [active_cycles, gflops, achieved_pct, bottleneck]
runs:
  one: {label: one stage, timeline: "4000:8000"}
  two: {label: two stages, set: {stages: 2}}
  four: {label: four stages, set: {stages: 4}, timeline: "4000:8000"}
  eight: {label: eight stages, set: {stages: 8}}

explanation: >
  With one stage, the producer and the consumers take turns. The tensor cores rest for the whole latency
  of each copy. With two stages one tile travels while the other is multiplied, which is
  {one.active_cycles / two.active_cycles:1} times as fast. Four stages are
  {one.active_cycles / four.active_cycles:1} times as fast.

  This is Little's law again. What hides the latency is the number of bytes in flight, and it does not
  matter whether many warps asked for them or one. Once a tile always arrives before it is needed, more
  stages gain little: eight take {eight.active_cycles} cycles, against {four.active_cycles} for four.

exercise:
  starter: lesson13-exercise.trace
  text: >
    This kernel has four stages, and yet it is slower than the one above with two. Look at its timeline
    to see how many copies are in flight. One of its waits protects nothing. Find it and remove it.
  expect:
    - {condition: flops>=25165824, hint: Keep all 96 products.}
    - {condition: dram_read_bytes>=576K, hint: Copy all 576 KB from DRAM.}
    - {condition: active_cycles<=14000, hint: The producer never reads the tiles that it copies.}

title: The low-occupancy GEMM
summary: The fastest matrix multiply has the fewest warps.
config: ada
trace: lesson10.trace
cuda: lesson10.cu

text: >
  An SM of the RTX 4090 can issue {t1.sm.smsps} multiply-adds per cycle, each for a whole warp. But its
  shared memory delivers one word per thread to only one warp per cycle. Only registers are fast enough
  to feed the arithmetic.

  In a matrix multiply, a thread that computes one output reads two words from shared memory for each
  multiply-add. A thread that computes a tile of T x T outputs reads 2T words for T x T multiply-adds,
  because it uses each word T times. It pays with a register for each output.

prediction: >
  With one output per thread, what share of the peak arithmetic can shared memory feed? How large must T
  be before it can feed all of it? What happens to the theoretical occupancy on the way, and which T is the fastest?

columns: [regs, theoretical_pct, shared_wavefronts, gflops, bottleneck]
runs:
  t1: {label: 1 x 1 outputs}
  t2: {label: 2 x 2, set: {tile: 2}}
  t4: {label: 4 x 4, set: {tile: 4}}
  t8: {label: 8 x 8, set: {tile: 8}}

explanation: >
  One output per thread has a theoretical occupancy of {t1.theoretical_pct}% and hides every latency, but shared memory
  can feed only 1 multiply-add in {t1.sm.smsps * 2}. It is busy in {t1.l1_pct}% of the cycles, and the
  kernel reaches {t1.gflops} GFLOP/s, of a peak of
  {t1.gpu.sm_count * t1.sm.smsps * t1.pipes.fp32.lanes * 2 * t1.gpu.clock_mhz / 1000}.

  Each doubling of T halves the traffic, and at {t8.tile} shared memory can keep up. A thread then needs
  {t8.regs} registers, and the theoretical occupancy falls to {t8.theoretical_pct}%. Yet it is
  {t8.gflops / t1.gflops} times as fast. Its {t8.tile * t8.tile} sums are independent, so the
  registers that cost it warps also give it ILP.

  Its verdict is still "{t8.bound} bound", since no unit is saturated. But more warps are not what it
  lacks. Its loads from shared memory come in bursts that fill their queue, which is the stall called
  {t8.bottleneck}. The exercise takes that up.

  This is the whole course in one kernel. Find the unit that limits the throughput, and ask less of it.
  Then keep enough work in flight to cover the latencies, from warps or from ILP, whichever is cheaper.

exercise:
  starter: lesson10-exercise.trace
  reference: lesson10-exercise.trace
  set: {gpu.sm_count: 2}
  text: >
    This is a whole 8 x 8 kernel, on a GPU that is cut down to two SMs, whose peak is
    {2 * t1.sm.smsps * t1.pipes.fp32.lanes * 2 * t1.gpu.clock_mhz / 1000} GFLOP/s. Its loads from shared
    memory take a fifth of its instructions, and queue behind each other. Cut them to a quarter with
    `lds.128`, which fills `b.x`, `b.y`, `b.z` and `b.w` at once. The index of a wide load counts in
    elements of its own width. For more speed, load the next slice while this one is multiplied.
  expect:
    - {condition: cycles<=120000, hint: Four loads of neighbouring words can be one lds.128.}

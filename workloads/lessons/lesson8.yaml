title: Registers, ordering and spills
summary: Registers can hold more warps or more loads in flight, but not both.
config: toy
trace: lesson8.trace
cuda: lesson8.cu

text: >
  A load in flight needs a register to land in. So issuing loads early, ahead of their uses, costs
  registers, and registers limit the resident warps. A compiler can be told to keep within a limit. If
  more values are live than that, it spills: it keeps some in memory, and loads them back for each use.

  This is the toy again, with {near.sm.registers} registers, {near.sm.max_warps} warp slots, and a DRAM
  latency of {near.dram.latency} cycles, so {near.bytes_in_flight_needed} bytes in flight fill DRAM.
  Each thread holds 30 weights and a sum, and loads single bytes, which is 32 bytes for a warp. With
  each load just before its use, it needs {near.regs} registers, and both blocks fit.

prediction: >
  Loading in batches of {pair.batch} needs {pair.regs} registers, and batches of {early.batch} need
  {early.regs}. What is the theoretical occupancy in each case, and how many bytes can be in flight? Which is the
  fastest? Would it help to force the batches of {capped.batch} into {capped.regs} registers?

columns: [regs, theoretical_pct, bytes_in_flight, spilled_regs, cycles]
runs:
  near: {label: one load at a time, set: {dram.latency: 200}}
  pair: {label: batches of 2, set: {dram.latency: 200, batch: 2}}
  early: {label: batches of 15, set: {dram.latency: 200, batch: 15}}
  capped: {label: "batches of 15, limited", set: {dram.latency: 200, batch: 15, regs: 32}}

explanation: >
  At a theoretical occupancy of {near.theoretical_pct}%, {near.warps_per_sm} warps with one small load each keep {near.bytes_in_flight}
  bytes in flight, and DRAM runs at {near.dram_pct}%. One more register halves it, to
  {pair.warps_per_sm} warps. But each has two loads in flight, so the time hardly changes.

  Once over the cliff, further registers are free until the next one. Batches of {early.batch} fill
  DRAM, and are {near.cycles / early.cycles} times as fast as the first run, with half its warps.

  The limit brings the theoretical occupancy back to {capped.theoretical_pct}%, but {capped.spilled_regs} values per
  thread no longer fit. They cost {capped.spill_stores} stores and {capped.spill_loads} loads, which go
  through the memory system that was already the bottleneck. The kernel takes
  {capped.cycles / early.cycles} times as long. Judge a register limit by the time, never by the
  occupancy.

  The spills of a trace are too cheap. smsim picks them itself, and gets by with fewer loads and stores
  than NVIDIA's compiler does. Against an H100, traces that spill ran 38 to 81% too fast. The CUDA
  program has the compiler's own spills.

exercise:
  starter: lesson8-exercise.trace
  reference: lesson8-exercise.trace
  text: >
    Too much hoisting is as bad as too little. This kernel has far more loads in flight than DRAM needs,
    and spills most of them. Reorder its loads and additions so that nothing spills and DRAM stays full.
  expect:
    - {condition: spilled_regs==0, hint: Fewer values must be live at once. Use them in smaller batches.}
    - {condition: regs<=16, hint: Keep the register limit.}
    - {condition: dram_pct>=90, hint: Too few loads are in flight.}
    - {condition: dram_read_bytes<=200K, hint: Only the array should be read.}

title: What limits residency
summary: Warp slots, block slots, registers and shared memory each set a limit.
config: ada
trace: lesson6.trace
cuda: lesson6.cu

text: >
  Warps come to an SM in whole blocks, and a block is admitted only if all that it needs is free. An SM
  of the RTX 4090 has {base.sm.max_warps} warp slots, {base.sm.max_blocks} block slots,
  {base.sm.registers} registers and {base.sm.shared_bytes / 1024} KB of shared memory. Whichever runs
  out first sets the theoretical occupancy.

  Two details matter. A thread's registers are rounded up to a multiple of {base.registers.unit / 32}.
  And the driver keeps {base.shared.reserved_bytes / 1024} KB of shared memory for each block.

  This kernel is latency bound, so every resident warp helps. It starts with blocks of {base.block}
  threads, {base.regs} registers each, and no shared memory.

prediction: >
  How many blocks fit, and which resource runs out? Answer again for each of these changes: blocks of
  {small.block} threads; blocks of {large.block}; {edge.regs} registers; {over.regs} registers;
  {shared.smem / 1024} KB of shared memory per block.

columns: [blocks_per_sm, warps_per_sm, theoretical_pct, cycles, limiters]
runs:
  base: {label: as it starts}
  small: {label: blocks of 32, set: {block: 32}}
  large: {label: "blocks of 1,024", set: {block: 1024}}
  edge: {label: 40 registers, set: {regs: 40}}
  over: {label: 41 registers, set: {regs: 41}}
  shared: {label: 32 KB shared, set: {smem: 32K}}

explanation: >
  At first {base.blocks_per_sm} blocks of {base.block / 32} warps take all the warp slots. Blocks of
  one warp run out of block slots at {small.theoretical_pct}%. A block of {large.block / 32} warps
  leaves {large.sm.max_warps - large.warps_per_sm} slots that no second block fits into.

  Registers fall off a cliff. Going from {base.regs} to {edge.regs} costs nothing. One more is rounded
  up, a whole block no longer fits, and the kernel takes {over.cycles / edge.cycles:1} times as long.
  With shared memory, {shared.blocks_per_sm} blocks of
  {shared.smem / 1024 + shared.shared.reserved_bytes / 1024} KB fit, for {shared.theoretical_pct}%.

  The time follows the theoretical occupancy here only because this kernel is latency bound. In lesson 5, two
  thirds of the warps bought little.

exercise:
  starter: lesson6-exercise.trace
  reference: lesson6-exercise.trace
  text: >
    This kernel needs 40 registers and 60 bytes of shared memory for each thread. Find a block size
    that fills the SM. Do it on paper first: the popular 128 does not, and you should be able to say why.
  expect:
    - {condition: theoretical_pct==100, hint: "Whole blocks must add up to 48 warps, and each also reserves 1 KB."}
    - {condition: regs==40, hint: Change only the block size.}
    - {condition: limiters==shared_memory, hint: Keep 60 bytes of shared memory for each thread.}
    - {condition: blocks_per_sm<=8, hint: "With 60 bytes for each thread, no more blocks than that would fit."}

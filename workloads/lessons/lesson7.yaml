title: Occupancy is not utilization
summary: Waves, tails, and SMs that have nothing to do.
config: ada
trace: lesson7.trace
cuda: lesson7.cu

text: >
  Occupancy says how many warps an SM holds. Utilization says how busy its units are: `sm_pct` is the
  use of the busiest, averaged over all the SMs and the whole launch. Only the second is speed.

  The blocks that the GPU holds at once are a wave. When a block ends, the next takes its place, and the
  kernel ends when the last block does. Here one block fits on an SM, so a wave is
  {wave.gpu.sm_count} blocks. Each has enough warps to keep its SM's adders busy.

prediction: >
  {wave.grid} blocks take {wave.cycles} cycles. How long do {half.grid} take, and {tail.grid}, and
  {two.grid}? Does the achieved occupancy show the difference? And how long does the same work take
  with an eighth of the threads, each with {lean.chains} chains?

columns: [waves, cycles, achieved_pct, sm_pct]
runs:
  half: {label: 64 blocks, set: {grid: 64}}
  wave: {label: 128 blocks}
  tail: {label: 129 blocks, set: {grid: 129}}
  two: {label: 256 blocks, set: {grid: 256}}
  lean: {label: 128 small blocks with ILP, set: {block: 128, chains: 4, count: 32768}}

explanation: >
  Time goes up in steps. {half.grid} blocks take as long as {wave.grid}, with half of the SMs idle.
  Block number {tail.grid} runs alone in a second wave, called the tail, so {tail.grid} blocks take as
  long as {two.grid}. Utilization falls from {wave.sm_pct}% to {tail.sm_pct}%.

  The achieved occupancy is about {wave.achieved_pct}% in the first four runs. A profiler averages it only
  over the cycles in which an SM has a warp, so idle SMs do not show in it.

  The last run is the opposite case. At an achieved occupancy of {lean.achieved_pct:0}%, one warp per scheduler, its
  utilization is {lean.sm_pct}%, and it does the same work in {lean.cycles} cycles. Occupancy is one
  means of keeping the units busy, and no measure of whether they are.

exercise:
  starter: lesson7-exercise.trace
  reference: lesson7-exercise.trace
  text: >
    This launch was tuned for an H100, where it is exactly one wave. On this GPU it has a long tail.
    Keep the same threads, and deal them more evenly among the SMs.
  expect:
    - {condition: cycles<=18000, hint: Smaller blocks leave a smaller remainder for the last wave.}

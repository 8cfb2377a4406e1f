title: Divergence
summary: A warp whose threads disagree at a branch runs every side of it.
config: ada
trace: lesson11.trace
cuda: lesson11.cu

text: >
  A warp has one instruction stream for its 32 threads. If they disagree at a branch, the warp runs
  first one side and then the other. On each side, the threads that did not choose it are switched off.
  This is called divergence.

  An instruction takes a whole issue slot however few of its threads are on. Here every thread takes
  one side of a branch, and each side has the same amount of arithmetic.

prediction: >
  When whole warps agree, the kernel takes {agree.cycles} cycles. How long does it take if the two
  halves of each warp disagree? What if odd and even threads do, or if there are {four.ways} sides? Do
  the schedulers become less busy?

columns: [threads_per_instruction, warp_instructions, cycles, issue_active_pct]
runs:
  agree: {label: whole warps agree}
  halves: {label: halves disagree, set: {run: 16}}
  odd: {label: odd and even disagree, set: {run: 1}}
  four: {label: four sides, set: {run: 1, ways: 4}}

explanation: >
  A branch costs nothing while each warp agrees within itself, even though different warps go different
  ways. Once a warp is split it issues both sides, with {halves.threads_per_instruction} threads each,
  and the kernel takes {halves.cycles / agree.cycles:1} times as long. It makes no difference which
  threads disagree. With {four.ways} sides it takes {four.cycles / agree.cycles:1} times as long.

  The schedulers issue in {odd.issue_active_pct}% of the cycles all the same, so the kernel looks
  compute bound and no stall gives it away. Look at the active threads per instruction. More warps
  cannot help, because no latency is left to hide. The remedy is to give the threads of one warp
  elements that take the same side.

exercise:
  starter: lesson11-exercise.trace
  reference: lesson11-exercise.trace
  text: >
    Even elements need one calculation and odd elements another. Each thread takes the element with its
    own number, so every warp runs both. Deal the elements to the threads in another way, so that each
    warp agrees.
  expect:
    - {condition: threads_per_instruction>=31, hint: Give one warp 32 even elements and the next warp 32 odd ones.}
    - {condition: cycles<=10500, hint: Each warp should run only one side of the branch.}

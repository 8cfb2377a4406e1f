title: One warp, one latency
summary: A chain of dependent instructions leaves the scheduler idle.
config: toy
trace: lesson1.trace
cuda: lesson1.cu

text: >
  A GPU runs threads in groups of 32, called warps. In each cycle a scheduler can issue one
  instruction, for all the threads of one warp. That chance is an issue slot, and a slot that is not
  used is lost.

  A warp issues in order, and an instruction cannot issue until its inputs are ready. The time from
  an instruction's issue until its result can be used is its latency.

  The first lessons use a toy GPU that you can check by hand. It has one scheduler, and an addition
  has a latency of {fast.pipes.fp32.latency} cycles. Here one warp does {fast.count} additions, each
  on the result of the last.

prediction: >
  How many cycles pass until the last result is ready? What share of the issue slots is used? What
  if an addition took {slow.pipes.fp32.latency} cycles?

columns: [warp_instructions, cycles, issue_active_pct, bound]
runs:
  fast: {label: latency 4, timeline: "0:"}
  slow: {label: latency 8, set: {pipes.fp32.latency: 8}, timeline: "0:"}

explanation: >
  It takes {fast.count} x {fast.pipes.fp32.latency} = {fast.cycles} cycles. After each issue the warp
  waits {fast.pipes.fp32.latency - 1} cycles for the result, and the scheduler has no other warp to
  turn to, so it uses {fast.issue_active_pct}% of its slots.

  The adder is a pipeline that could start a new addition in every cycle, so a bigger adder would not
  help. The time is set by the latency alone: with {slow.pipes.fp32.latency} it is {slow.cycles}
  cycles. Such a run is called latency bound.

  A CPU spends much of its chip on making such waits short. A GPU lets them be long, and finds other
  work to do meanwhile. That is latency hiding, and the next three lessons show how it is done.

exercise:
  starter: lesson1-exercise.trace
  text: >
    On the toy, a load from DRAM takes {fast.dram.latency} cycles, a special function (`mufu`) takes
    {fast.pipes.sfu.latency}, and an addition {fast.pipes.fp32.latency}. The trace has one of each, and
    yet it ends after {fast.dram.latency} cycles. Look at its timeline to see why. Then change only the
    operands, so that the three latencies add up.
  expect:
    - {condition: cycles==120, hint: Each instruction must read the result of the one before it.}
    - {condition: warp_instructions==3, hint: Keep the three instructions and add none.}

title: More warps
summary: While one warp waits, the scheduler issues from another.
config: toy
trace: lesson2.trace
cuda: lesson2.cu

text: >
  Every resident warp keeps its own registers on the chip, so the scheduler can turn from one warp to
  another in every cycle, at no cost. A warp whose next instruction could issue is eligible, and any
  other is stalled. A slot stays empty only when no warp is eligible.

  Each warp here runs the same chain of {one.count} additions, with a latency of
  {one.pipes.fp32.latency} cycles. Every warp that we add brings that much more work.

prediction: >
  One warp takes {one.cycles} cycles. How long do {two.warps} take, and {four.warps}, and
  {eight.warps}? What is the fewest warps that use every issue slot?

columns: [warp_instructions, cycles, issue_active_pct, eligible_per_scheduler]
runs:
  one: {label: 1 warp}
  two: {label: 2 warps, set: {warps: 2}, timeline: "0:40"}
  four: {label: 4 warps, set: {warps: 4}, timeline: "0:40"}
  eight: {label: 8 warps, set: {warps: 8}, timeline: "0:40"}

explanation: >
  {four.warps} warps do {four.warp_instructions / one.warp_instructions} times the work in
  {four.cycles} cycles, only {four.cycles - one.cycles} more than one warp took. No warp has become
  faster: each still waits {one.pipes.fp32.latency - 1} cycles in every {one.pipes.fp32.latency}. But
  the waits overlap, and that is all that hiding a latency means.

  The rule is: work in flight = latency x throughput. To issue one addition per cycle when each takes
  {one.pipes.fp32.latency} cycles, {one.pipes.fp32.latency} of them must be under way at once.

  Beyond that, more warps add nothing. {eight.warps} take {eight.cycles} cycles, twice as long for
  twice the work, and the extra warps stand eligible but not selected. The run is now compute bound.
  Another `scheduler.policy`, such as `oldest`, changes which warps wait, but not the time.

exercise:
  starter: lesson2-exercise.trace
  reference: lesson2-exercise.trace
  text: >
    This chain mixes two latencies. Work out how many cycles one trip of the inner loop takes a lone
    warp, and how many instructions it issues in them. From that, find the fewest warps that keep the
    scheduler busy. Too many will fail too, since they only queue for it.
  expect:
    - {condition: issue_active_pct>=90, hint: Slots are empty while every warp waits. More warps would fill them.}
    - {condition: stall_not_selected<=1, hint: There are more warps than the scheduler can serve.}
    - {condition: cycles<=21500, hint: Only the chain's own instructions should fill the slots.}

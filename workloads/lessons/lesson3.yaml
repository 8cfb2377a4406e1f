title: Instruction-level parallelism
summary: Independent instructions in one warp hide latency as well as more warps do.
config: toy
trace: lesson3.trace
cuda: lesson3.cu

text: >
  A warp does not stop after every instruction. It stops only when its next instruction needs a result
  that is not ready. So a warp can have several instructions under way, if they are independent. That
  is instruction-level parallelism, or ILP.

  Here each thread does {one.count} additions, split among independent chains: `x[0]`, `x[1]` and so
  on are different registers. The latency is still {one.pipes.fp32.latency} cycles.

prediction: >
  One warp with one chain takes {one.cycles} cycles. How long does it take with {two.chains} chains,
  and with {four.chains}? What if it has {apart.chains} chains, but finishes each before it starts the
  next? How busy is the scheduler with {both.warps} warps of {both.chains} chains?

columns: [warp_instructions, cycles, issue_active_pct, regs]
runs:
  one: {label: "1 warp, 1 chain"}
  two: {label: "1 warp, 2 chains", set: {chains: 2}, timeline: "0:40"}
  four: {label: "1 warp, 4 chains", set: {chains: 4}, timeline: "0:40"}
  apart: {label: "1 warp, 4 chains in turn", set: {chains: 4, mixed: 0}}
  both: {label: "2 warps, 2 chains each", set: {warps: 2, chains: 2}, timeline: "0:40"}

explanation: >
  With {four.chains} chains, a single warp uses {four.issue_active_pct}% of the slots, and is
  {one.cycles / four.cycles} times as fast. By the time it comes back to a chain, that chain's result
  is ready. {both.warps} warps of {both.chains} chains reach {both.issue_active_pct}% too. The
  scheduler does not care where the independent instructions come from: what counts is warps x ILP.

  Order matters, because a warp never looks past a stalled instruction. The same {apart.chains}
  chains, one after another, take {apart.cycles} cycles. Compilers unroll loops and interleave their
  trips for this reason.

  Neither way is free. Each chain costs one more register per thread, and each warp costs a whole set
  of them. ILP is often the cheaper.

exercise:
  starter: lesson3-exercise.trace
  reference: lesson3-exercise.trace
  text: >
    A dot product is one long chain through `sum`, and each addition also waits for its product.
    Restructure it so that its one warp keeps the scheduler busy, with all the products still added up.
    They may be added in any order.
  expect:
    - {condition: issue_active_pct>=90, hint: "Give the warp several sums, such as sum[j], that do not wait for each other."}
    - {condition: active_per_scheduler<=1, hint: This exercise is about one warp.}
    - {condition: cycles<=2250, hint: Only products and additions should fill the slots.}

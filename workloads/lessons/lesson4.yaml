title: Memory latency and Little's law
summary: Bandwidth is bytes in flight, divided by latency.
config: toy
trace: lesson4.trace
cuda: lesson4.cu

text: >
  Memory is hidden in the same way as arithmetic, but the numbers are larger. The toy's DRAM has a
  latency of {one.dram.latency} cycles, and can deliver {one.dram.bandwidth_gbs:1} bytes per cycle.

  A load does not stall its warp. The first instruction that needs the loaded value does, and a
  profiler calls that stall long scoreboard. Here each warp loads
  {one.dram_read_bytes / one.trips} bytes, waits for them, does
  {one.warp_instructions / one.trips - 1} additions, and loads again.

  Little's law holds for any system in a steady state: amount in flight = throughput x latency.

prediction: >
  What share of DRAM's bandwidth does one warp get? How many bytes must be in flight to get all of it,
  and how many warps does that take? What do twice as many gain?

columns: [bytes_in_flight, dram_pct, issue_active_pct, bound]
runs:
  one: {label: 1 warp, timeline: "100:424"}
  four: {label: 4 warps, set: {warps: 4}, timeline: "100:424"}
  full: {label: 11 warps, set: {warps: 11}, timeline: "100:424"}
  double: {label: 22 warps, set: {warps: 22}}

explanation: >
  One warp gets {one.dram_read_bytes / one.trips} bytes every {one.cycles / one.trips} cycles, which
  is {one.dram_pct:0}% of the peak. {four.warps} warps get {four.dram_pct}%.

  To fill DRAM takes {one.dram.bandwidth_gbs:1} x {one.dram.latency} = {one.bytes_in_flight_needed}
  bytes in flight, or {one.bytes_in_flight_needed / one.dram_read_bytes * one.trips} loads. A warp has
  no load in flight while it adds, so it takes one warp more: {full.warps} reach {full.dram_pct}%.

  {double.warps} warps keep {double.bytes_in_flight} bytes in flight, and gain nothing. The law still
  holds, but the throughput cannot grow, so the latency does: the loads queue, and each now takes
  {double.bytes_in_flight / double.dram_gbs} cycles. A long wait is not always a problem of latency.

exercise:
  starter: lesson4-exercise.trace
  reference: lesson4-exercise.trace
  text: >
    The law counts bytes, not warps. Fill DRAM with only two warps. A load waits until its register is
    free, so each load in flight needs a name of its own, such as `v[j]`.

    The law asks for five loads per warp to be in flight on average. A batch of five falls short of
    that, because the warp has fewer under way while it adds them up. So take a larger batch, or start
    each register's next load as soon as you have used it. A wide load, `ldg.128`, fills `v.x`, `v.y`,
    `v.z` and `v.w` and counts as four, so one at a time is not enough either.
  expect:
    - {condition: dram_pct>=90, hint: Start more loads before the first addition needs one.}
    - {condition: active_per_scheduler<=2, hint: Keep to the two warps.}
    - {condition: dram_read_bytes<=152K, hint: Only the array should be read.}

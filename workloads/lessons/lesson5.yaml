title: The full but idle SM
summary: Once DRAM is saturated, more warps only wait longer.
config: ada
trace: lesson5.trace
cuda: lesson5.cu

text: >
  Now a real GPU, the RTX 4090. It has {few.gpu.sm_count} streaming multiprocessors (SMs). Each has
  {few.sm.smsps} schedulers and room for {few.sm.max_warps} warps, and the share of that room in use is
  its occupancy. All the SMs draw on one DRAM, of {few.dram.bandwidth_gbs} GB/s and
  {few.dram.latency} cycles. By Little's law, each must keep {few.bytes_in_flight_needed:B} in flight
  to fill it.

  This kernel sums an array of {few.bytes:B}. Each warp has one load of 128 bytes in flight.

prediction: >
  How many warps per SM come near to filling DRAM? With all {full.warps}, in what share of the cycles
  does a scheduler issue? How much longer does it take with {math.math} multiply-adds for each value,
  instead of {full.math}?

columns: [achieved_pct, dram_pct, issue_active_pct, cycles, bound]
runs:
  few: {label: 4 warps per SM, set: {warps: 4}}
  some: {label: 8 warps, set: {warps: 8}}
  enough: {label: 16 warps, set: {warps: 16}}
  full: {label: 48 warps}
  math: {label: "48, with 32x math", set: {math: 32}}

explanation: >
  With {few.warps} warps the kernel is latency bound, and DRAM runs at {few.dram_pct:0}% of its peak.
  Twice the warps get about twice that. Little's law asks for {few.bytes_in_flight_needed / 128:0}, and
  {enough.warps} get {enough.dram_pct:0}%. Three times as many get {full.dram_pct:0}%: that is all that
  this DRAM can deliver, and the extra loads only queue.

  With {full.warps} warps the SM is full, with an achieved occupancy of {full.achieved_pct}%, and idle: its schedulers
  issue in {full.issue_active_pct}% of the cycles. Its warps are stalled on long scoreboard, just as in the
  first run, so the stall does not tell the two apart. DRAM's throughput does. When that is low, put
  more bytes in flight; when it is high, only moving fewer bytes will help.

  The idle slots are free to use. With {math.math} times the arithmetic, the kernel takes
  {math.cycles / full.cycles:2} times as long.

exercise:
  starter: lesson5-exercise.trace
  reference: lesson5-exercise.trace
  text: >
    This kernel already has full occupancy and saturates DRAM. The matrix is too large for the caches,
    since L2 is cut down to 4 MB here. Make it much faster anyway, with the same results.
  set: {l2.bytes: 4M}
  no_places: true
  expect:
    - {condition: time_ns<=35000, hint: "DRAM is already full, so only reading fewer bytes can help."}

title: Copy at the speed of DRAM
config: ada

exercise:
  text: >
    Copy 256 MB on an RTX 4090 within 640 us, which is 80% of DRAM's peak, with only one block of 128
    threads on each SM. First work out, from Little's law, how many bytes each thread must keep in flight.
  starter: starter.trace
  reference: starter.trace
  set: {grid: 128, block: 128}
  points: 2
  expect:
    - condition: time_ns<=800000
      points: 3
      hint: Start several loads before the first store needs one.
    - condition: time_ns<=640000
      points: 5
      hint: Each SM needs several KB in flight, so make the loads wider too.

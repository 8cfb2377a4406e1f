title: A fast transpose
config: ada

exercise:
  text: >
    Make this transpose as fast as a copy. Pass each tile through shared memory, so that both the loads
    and the stores are coalesced, and leave no bank conflict. Keep the name `transpose_kernel`.
  starter: starter.cu
  reference: starter.cu
  main: main.cu
  headers: [transpose.h]
  points: 2
  expect:
    - condition: global_store_sectors<=128K
      kernel: transpose_kernel
      points: 3
      hint: Neighbouring threads should write neighbouring words.
    - condition: global_load_sectors<=128K
      kernel: transpose_kernel
      points: 3
      hint: Neighbouring threads should read neighbouring words.
    - condition: bank_conflicts==0
      kernel: transpose_kernel
      points: 2
      hint: Pad each row of the tile by one word.

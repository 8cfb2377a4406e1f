title: Which change to Ada's SM helps the whole suite most?
workload: suite
config: ada
vary:
  design:
    today: {}
    48 blocks: {sm.max_blocks: 48}
    twice the registers: {sm.registers: 128K}
    8 SMSPs: {sm.smsps: 8}
baseline: {design: today}
best: speedup
answer: >
  More SMSPs help most, but only the kernels that arithmetic limits, since each SMSP brings its own
  pipes. More resident blocks help only the kernel whose blocks have one warp. Twice the registers
  help only kernels that both lack warps and wait, and their gain over the suite is within the noise.

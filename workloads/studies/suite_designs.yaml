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

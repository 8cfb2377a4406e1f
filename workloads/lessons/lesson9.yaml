title: Coalescing and bank conflicts
summary: What one memory instruction costs depends on its 32 addresses.
config: ada
trace: lesson9.trace
cuda: lesson9.cu

text: >
  A warp's load has 32 addresses, one for each lane. Global memory serves them in aligned sectors of 32
  bytes, and moves every sector that any lane touches. When neighbouring lanes read neighbouring words,
  they share sectors, and the load is called coalesced.

  Shared memory has {s1.shared.banks} banks, and word `i` lives in bank `i % 32`. In one pass, called a
  wavefront, each bank delivers one word. Lanes that want different words of the same bank must take
  turns: that is a bank conflict.

  Here each lane reads one word of 4 bytes, `stride` words after its neighbour's.

prediction: >
  How many sectors does one global load touch at strides of {g1.stride}, {g2.stride} and {g8.stride}?
  How many wavefronts does one shared load take at strides of {s1.stride}, {s2.stride}, {s32.stride}
  and {s33.stride}?

columns: [global_load_sectors, shared_wavefronts, cycles, bottleneck]
runs:
  g1: {label: "global, stride 1"}
  g2: {label: "global, stride 2", set: {stride: 2}}
  g8: {label: "global, stride 8", set: {stride: 8}}
  s1: {label: "shared, stride 1", set: {global: 0}}
  s2: {label: "shared, stride 2", set: {global: 0, stride: 2}}
  s32: {label: "shared, stride 32", set: {global: 0, stride: 32}}
  s33: {label: "shared, stride 33", set: {global: 0, stride: 33}}

explanation: >
  A global load touches {g1.global_load_sectors / g1.global_load_requests},
  {g2.global_load_sectors / g2.global_load_requests} and
  {g8.global_load_sectors / g8.global_load_requests} sectors. At a stride of {g8.stride} each lane has a
  sector to itself, so DRAM delivers {g8.dram_read_bytes:B} for the {g8.global_bytes:B} that the threads
  use, and the kernel takes {g8.cycles / g1.cycles} times as long. DRAM is at {g8.dram_pct}% of its
  peak all the while: a busy memory is not always a useful one.

  A shared load takes 1, {s2.shared_wavefronts / s1.shared_wavefronts},
  {s32.shared_wavefronts / s1.shared_wavefronts} and {s33.shared_wavefronts / s1.shared_wavefronts}
  wavefronts. At a stride of {s32.stride}, which is a column of a 32 x 32 tile, all lanes meet in one
  bank, and the kernel takes {s32.cycles / s1.cycles} times as long. At {s33.stride} each lane lands one
  bank further on, and there is no conflict. That is why tiles are padded by a word.

  These are costs in throughput, not in latency, so no number of warps can hide them.

exercise:
  starter: lesson9-exercise.trace
  reference: lesson9-exercise.trace
  text: >
    This transpose reads rows and writes columns, so its stores are not coalesced. Pass each tile
    through shared memory: declare `smem`, write rows with `sts shared[...]`, wait at a `bar`, and read
    columns with `lds`. Then remove the bank conflicts that this brings. The report on each line of the
    trace shows both costs.
  no_places: true
  expect:
    - {condition: global_load_sectors<=512K, hint: Neighbouring lanes should read neighbouring words.}
    - {condition: global_store_sectors<=512K, hint: Neighbouring lanes should write neighbouring words.}
    - {condition: bank_conflicts==0, hint: A column of a tile that is 32 words wide lies in one bank.}

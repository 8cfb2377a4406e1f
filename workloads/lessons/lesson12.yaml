title: Uneven blocks
summary: The kernel ends when its last block does, however early the other SMs finish.
config: ada
trace: lesson12.trace
cuda: lesson12.cu

text: >
  So far every block has had the same work. In real kernels, such as those on a triangular matrix or on
  a graph, some blocks have much more than others.

  The GPU starts blocks in the order of their numbers, each on the first SM that has room. It never
  moves a block, and never splits one. To keep the picture small, this GPU is cut down to
  {even.gpu.sm_count} SMs, and each holds one block at a time.

prediction: >
  With equal blocks the kernel takes {even.cycles} cycles. Now a block's work grows with the square of
  its number, and the total stays about the same. Does the kernel take longer? Does it matter whether
  the longest blocks start first or last?

columns: [cycles, sm_balance_pct, sm_pct, imbalance]
runs:
  even: {label: equal blocks, set: {gpu.sm_count: 8}, blocks: true}
  last: {label: longest last, set: {gpu.sm_count: 8, order: 1}, blocks: true}
  first: {label: longest first, set: {gpu.sm_count: 8, order: 2}, blocks: true}

explanation: >
  When the longest blocks start last, most SMs run out of work while a few are still busy. The average
  SM works for only {last.sm_balance_pct}% as long as the busiest, and the kernel takes
  {last.cycles / even.cycles:2} times as long. Its occupancy is as high as before, since a profiler does
  not count the cycles in which an SM is empty.

  When the longest start first, the short ones fill the gaps at the end. The same blocks then take
  {first.cycles} cycles in place of {last.cycles}. No order can end sooner than the longest block does,
  so a block that is too long must be split.

exercise:
  starter: lesson12-exercise.trace
  reference: lesson12-exercise.trace
  set: {gpu.sm_count: 8}
  text: >
    Each block computes one row, and the last two rows are much longer than the others. Keep the rows as
    they are, and change which block takes which.
  expect:
    - {condition: cycles<=30000, hint: A long row that starts late keeps one SM busy after the others have finished.}
    - {condition: sm_balance_pct>=85, hint: Start the longest rows first.}

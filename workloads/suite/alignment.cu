// Aligns pairs of DNA sequences by dynamic programming, with each score table in shared memory.
// limit: occupancy (shared memory)
// grid: 24/SM
// block: 32
// args: random:3K/SM:4:u32 random:12K/SM:4:u32 zeros:3K/SM
extern "C" __global__ void alignment(const unsigned *__restrict__ reads,
                                     const unsigned *__restrict__ genome, int *scores) {
    enum { LENGTH = 128, GAP = 2 };
    __shared__ int table[33][LENGTH + 2], bases[LENGTH];
    int lane = threadIdx.x, base = reads[blockIdx.x * 32 + lane], best = 0;
    for (int i = lane; i < LENGTH; i += 32) {
        bases[i] = genome[blockIdx.x * LENGTH + i];
        table[0][i + 1] = 0;
    }
    table[lane][0] = table[32][0] = 0;
    // The cells of one antidiagonal do not depend on each other.
    for (int diagonal = 0; diagonal < LENGTH + 31; diagonal++) {
        __syncthreads();
        int column = diagonal - lane;
        if (column < 0 || column >= LENGTH) continue;
        int matched = table[lane][column] + (bases[column] == base ? 3 : -3);
        int skipped = max(table[lane][column + 1], table[lane + 1][column]) - GAP;
        best = max(best, table[lane + 1][column + 1] = max(max(matched, skipped), 0));
    }
    scores[blockIdx.x * 32 + lane] = best;
}

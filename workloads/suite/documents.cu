// Scores documents of very different lengths against a query, with a block for each document.
// limit: imbalance
// grid: 8/SM
// block: 64
// args: data:skewed_rows:8/SM:2K/SM data:zipf:2K/SM:32K random:128K:f32 zeros:64/SM
extern "C" __global__ void documents(const int *__restrict__ starts, const int *__restrict__ words,
                                     const float *__restrict__ weights, float *scores) {
    float sum = 0;
    for (int i = starts[blockIdx.x] + threadIdx.x; i < starts[blockIdx.x + 1]; i += blockDim.x)
        sum += weights[words[i]];
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) scores[blockIdx.x * 2 + threadIdx.x / 32] = sum;
}

// Sums bags of rows from an embedding table that fits in L2, as a recommender does.
// limit: L2
// grid: 8/SM
// block: 128
// args: random:16K/SM:f32 data:uniform:1K/SM:32/SM zeros:16K/SM
extern "C" __global__ void embedding(const float4 *__restrict__ table, const int *__restrict__ rows,
                                     float4 *out) {
    int bag = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    int mine = rows[bag * 32 + lane];
    float4 sum = {};
#pragma unroll 8
    for (int i = 0; i < 32; i++) {
        float4 v = table[__shfl_sync(~0u, mine, i) * 32 + lane];
        sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w};
    }
    out[bag * 32 + lane] = sum;
}

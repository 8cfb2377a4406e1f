// A matrix times a vector, with a warp to each row: the inner step of decoding one token.
// limit: DRAM
// grid: 12/SM
// block: 128
// args: random:768K/SM:f32 random:16K:f32 zeros:192/SM i32:1024
extern "C" __global__ void gemv(const float4 *__restrict__ matrix,
                                const float4 *__restrict__ vector, float *out, int quads) {
    int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    float sum = 0;
#pragma unroll 4
    for (int i = lane; i < quads; i += 32) {
        float4 a = matrix[row * quads + i], x = vector[i];
        sum += a.x * x.x + a.y * x.y + a.z * x.z + a.w * x.w;
    }
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (lane == 0) out[row] = sum;
}

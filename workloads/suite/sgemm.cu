// A fast matrix product, in which each thread keeps 8 by 8 results in registers.
// limit: FP32 pipe
// grid: 4x1/SM
// block: 256
// args: random:260K/SM:f32 random:1040K:f32 zeros:256K/SM i32:512 i32:32/SM i32:128

// The left matrix is stored transposed. Each has eight rows to spare, for the last prefetch.
extern "C" __global__ void __launch_bounds__(256, 2)
    sgemm(const float4 *__restrict__ a, const float4 *__restrict__ b, float4 *c, int depth,
          int a_pitch, int b_pitch) {
    __shared__ float4 left[8][32], right[8][32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, x = threadIdx.x % 16,
        y = threadIdx.x / 16;
    float sums[8][8] = {};
    a += blockIdx.y * 32, b += blockIdx.x * 32;
    a += warp * a_pitch + lane;
    b += warp * b_pitch + lane;
    left[warp][lane] = right[warp][lane] = {};
#pragma unroll 1
    for (int start = 0; start <= depth; start += 8) {
        // The next tiles arrive while the last are multiplied.
        float4 next_left = a[start * a_pitch], next_right = b[start * b_pitch];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; k++) {
            float4 p = left[k][y], q = left[k][y + 16], r = right[k][x], s = right[k][x + 16];
            float rows[] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
            float columns[] = {r.x, r.y, r.z, r.w, s.x, s.y, s.z, s.w};
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++) sums[i][j] += rows[i] * columns[j];
        }
        __syncthreads();
        left[warp][lane] = next_left;
        right[warp][lane] = next_right;
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        int row = blockIdx.y * 128 + i / 4 * 64 + y * 4 + i % 4;
        float4 *out = c + (row * gridDim.x + blockIdx.x) * 32 + x;
        out[0] = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
        out[16] = {sums[i][4], sums[i][5], sums[i][6], sums[i][7]};
    }
}

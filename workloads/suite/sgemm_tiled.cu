// The textbook matrix product, with tiles of 32 by 32 and one result for each thread.
// limit: shared memory
// grid: 4x1/SM
// block: 32x32
// args: random:32K/SM:f32 random:128K:f32 zeros:16K/SM i32:256
extern "C" __global__ void sgemm_tiled(const float *__restrict__ a, const float *__restrict__ b,
                                       float *c, int depth) {
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y, width = gridDim.x * 32;
    int row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
    float sum = 0;
    for (int start = 0; start < depth; start += 32) {
        left[y][x] = a[row * depth + start + x];
        right[y][x] = b[(start + y) * width + column];
        __syncthreads();
        for (int k = 0; k < 32; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * width + column] = sum;
}

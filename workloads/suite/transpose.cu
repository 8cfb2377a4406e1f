// A matrix transpose through padded tiles of shared memory.
// limit: DRAM
// grid: 96x1/SM
// block: 32x8
// args: random:384K/SM:f32 zeros:384K/SM
extern "C" __global__ void transpose(const float *__restrict__ in, float *out) {
    __shared__ float tile[32][33];
    int width = gridDim.x * 32, height = gridDim.y * 32;
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int row = 0; row < 32; row += 8)
        tile[threadIdx.y + row][threadIdx.x] =
            in[(top + threadIdx.y + row) * width + left + threadIdx.x];
    __syncthreads();
    for (int row = 0; row < 32; row += 8)
        out[(left + threadIdx.y + row) * height + top + threadIdx.x] =
            tile[threadIdx.x][threadIdx.y + row];
}

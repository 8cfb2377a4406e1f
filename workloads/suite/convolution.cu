// Filters an image with a 7 by 7 kernel, from a tile of shared memory with its halo.
// limit: shared memory
// grid: 48x1/SM
// block: 32x16
// args: random:144K/SM:f32 random:196:f32 zeros:96K/SM
extern "C" __global__ void convolution(const float *__restrict__ image,
                                       const float *__restrict__ filter, float *out) {
    __shared__ float tile[22][38], taps[49];
    int thread = threadIdx.y * 32 + threadIdx.x, width = gridDim.x * 32;
    int left = blockIdx.x * 32, top = blockIdx.y * 16;
    for (int i = thread; i < 22 * 38; i += 512)
        tile[i / 38][i % 38] = image[(top + i / 38) * (width + 32) + left + i % 38];
    if (thread < 49) taps[thread] = filter[thread];
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++) sum += taps[y * 7 + x] * tile[threadIdx.y + y][threadIdx.x + x];
    out[(top + threadIdx.y) * width + left + threadIdx.x] = sum;
}

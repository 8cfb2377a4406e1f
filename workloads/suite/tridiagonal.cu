// Solves a batch of tridiagonal systems by the Thomas algorithm, with one thread for each.
// limit: latency
// grid: 2/SM
// block: 64
// args: random:32K/SM:f32 random:32K/SM:f32 random:32K/SM:f32 i32:64
extern "C" __global__ void tridiagonal(const float *below, float *above, float *values, int size) {
    int system = blockIdx.x * blockDim.x + threadIdx.x, systems = gridDim.x * blockDim.x;
    float factor = 0, value = 0;
    for (int row = 0; row < size; row++) {
        int at = row * systems + system;
        float pivot = __fdividef(1, 4 - below[at] * factor);
        value = (values[at] - below[at] * value) * pivot;
        above[at] = factor = above[at] * pivot;
        values[at] = value;
    }
    for (int row = size - 2; row >= 0; row--) {
        int at = row * systems + system;
        values[at] = value = values[at] - above[at] * value;
    }
}

// A sparse matrix times a vector, with a thread to each row, where a few rows are very long.
// limit: imbalance
// grid: 4/SM
// block: 128
// args: data:skewed_rows:512/SM:4K/SM data:zipf:4K/SM:512/SM random:16K/SM:f32 random:2K/SM:f32
// args: zeros:2K/SM
extern "C" __global__ void spmv(const int *__restrict__ starts, const int *__restrict__ columns,
                                const float *__restrict__ values, const float *__restrict__ vector,
                                float *out) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * vector[columns[i]];
    out[row] = sum;
}

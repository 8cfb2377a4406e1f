// Steps of a network's layer and of an iterative solver, each on what the step before it wrote.
#include <cstdio>
#include <vector>

constexpr int TILE = 16, THREADS = 256;

__device__ float warp_sum(float value) {
    for (int step = 16; step; step /= 2) value += __shfl_xor_sync(~0u, value, step);
    return value;
}

__global__ void product(const float *a, const float *b, float *c, int depth, int columns) {
    __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int first = 0; first < depth; first += TILE) {
        of_a[y][x] = a[row * depth + first + x];
        of_b[y][x] = b[(first + y) * columns + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += of_a[y][k] * of_b[k][x];
        __syncthreads();
    }
    c[row * columns + column] = sum;
}

__global__ void activate(float4 *values, int count) {
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        float4 v = values[i];
        values[i] = {fmaxf(v.x, 0), fmaxf(v.y, 0), fmaxf(v.z, 0), fmaxf(v.w, 0)};
    }
}

__global__ void normalize(const float *in, float *out, int columns) {
    int first = (blockIdx.x * THREADS + threadIdx.x) / 32 * columns;
    float squares = 0;
    for (int x = threadIdx.x % 32; x < columns; x += 32) squares += in[first + x] * in[first + x];
    float scale = rsqrtf(warp_sum(squares) + 1);
    for (int x = threadIdx.x % 32; x < columns; x += 32) out[first + x] = scale * in[first + x];
}

__global__ void count_bins(const float *values, unsigned *bins, int count) {
    __shared__ unsigned own[THREADS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
        atomicAdd(&own[__float_as_uint(values[i]) % THREADS], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void sparse_product(const int *neighbours, const float *x, float *y, int count) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 4; k++) sum += x[neighbours[k * count + i]];
    y[i] = x[i] - 0.2f * sum;
}

__global__ void dot(const float *x, const float *y, float *total, int count) {
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) sum += x[i] * y[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void relax(const float *in, float *out, int count) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    out[i] = 0.5f * in[i] + 0.25f * (in[max(i - 1, 0)] + in[min(i + 1, count - 1)]);
}

template <typename T> T *on_device(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

int main() {
    const int depth = 64, columns = 512;
    for (int rows : {512, 2048, 8192}) {
        int count = rows * columns;
        unsigned seed = 1;
        auto next = [&seed] { return (seed = seed * 1664525 + 1013904223) >> 8; };
        std::vector<float> numbers(count);
        std::vector<int> near(4 * count);
        for (float &number : numbers) number = next() / 8e6f - 1;
        for (int i = 0; i < 4 * count; i++) near[i] = (i + next() % 64) % count;
        int *neighbours = on_device(near);
        float *x = on_device(numbers), *y = on_device(numbers), *weights = on_device(std::vector<float>(depth * columns, 0.3f));
        unsigned *bins = on_device(std::vector<unsigned>(THREADS));
        float *total = on_device(std::vector<float>(1)), result;

        product<<<dim3(columns / TILE, rows / TILE), dim3(TILE, TILE)>>>(x, weights, y, depth, columns);
        activate<<<528, THREADS>>>((float4 *)y, count / 4);
        normalize<<<rows * 32 / THREADS, THREADS>>>(y, x, columns);
        count_bins<<<264, THREADS>>>(x, bins, count);
        sparse_product<<<count / THREADS, THREADS>>>(neighbours, x, y, count);
        dot<<<264, THREADS>>>(x, y, total, count);
        relax<<<count / THREADS, THREADS>>>(y, x, count);
        relax<<<count / THREADS, THREADS>>>(x, y, count);
        cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
        printf("%.3g\n", result);
    }
}

// More kernels of the kind that courses and applications use, written the ordinary way.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "programs.cuh"

__device__ inline float warp_sum(float v) {
    for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    return v;
}

KERNEL histogram(unsigned *bins, const unsigned *in, int n) {
    __shared__ unsigned local[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) local[i] = 0;
    __syncthreads();
    for (int i = GID; i < n; i += gridDim.x * blockDim.x) atomicAdd(&local[scramble(in[i] + i) % 256], 1);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&bins[i], local[i]);
}

// An inclusive scan within each block.
KERNEL scan(int *out, const int *in) {
    __shared__ int totals[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = in[GID];
    for (int d = 1; d < 32; d *= 2) {
        int below = __shfl_up_sync(~0u, v, d);
        if (lane >= d) v += below;
    }
    if (lane == 31) totals[warp] = v;
    __syncthreads();
    if (warp == 0) {
        int total = lane < blockDim.x / 32 ? totals[lane] : 0;
        for (int d = 1; d < 32; d *= 2) {
            int below = __shfl_up_sync(~0u, total, d);
            if (lane >= d) total += below;
        }
        totals[lane] = total;
    }
    __syncthreads();
    out[GID] = warp > 0 ? v + totals[warp - 1] : v;
}

// A sparse matrix in ELL format, whose entries lie within `band` of the diagonal.
KERNEL spmv(float *y, const float *values, const int *columns, const float *x, int rows, int width, unsigned band) {
    int row = GID;
    if (row >= rows) return;
    float acc = 0;
    for (int k = 0; k < width; k++) {
        int at = k * rows + row;
        acc += values[at] * x[(columns[at] + row + scramble(at) % band) % rows];
    }
    y[row] = acc;
}

KERNEL conv5x5(float *out, const float *in, const float *weights, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
    float acc = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) acc += weights[j * 5 + i] * in[(y + j - 2) * n + x + i - 2];
    out[y * n + x] = acc;
}

// One block per row.
KERNEL layernorm(float *out, const float *in, const float *gain, const float *bias, int width) {
    __shared__ float sums[32], squares[32];
    in += size_t(blockIdx.x) * width, out += size_t(blockIdx.x) * width;
    float sum = 0, square = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) sum += in[i], square += in[i] * in[i];
    sum = warp_sum(sum), square = warp_sum(square);
    int lane = threadIdx.x % 32;
    if (lane == 0) sums[threadIdx.x / 32] = sum, squares[threadIdx.x / 32] = square;
    __syncthreads();
    bool filled = lane < blockDim.x / 32;
    float mean = warp_sum(filled ? sums[lane] : 0) / width;
    float scale = rsqrtf(warp_sum(filled ? squares[lane] : 0) / width - mean * mean + 1e-5f);
    for (int i = threadIdx.x; i < width; i += blockDim.x) out[i] = (in[i] - mean) * scale * gain[i] + bias[i];
}

__device__ inline float normal_cdf(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float tail = 0.39894228f * expf(-0.5f * d * d) * k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
    return d > 0 ? 1 - tail : tail;
}

KERNEL black_scholes(float *call, float *put, const float *price, const float *strike, const float *years, float rate, float volatility, int n) {
    int i = GID;
    if (i >= n) return;
    float s = price[i], x = strike[i], t = years[i], spread = volatility * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float p1 = normal_cdf(d1), p2 = normal_cdf(d1 - spread), discounted = x * expf(-rate * t);
    call[i] = s * p1 - discounted * p2;
    put[i] = discounted * (1 - p2) - s * (1 - p1);
}

KERNEL mandelbrot(int *out, int n, int limit) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, steps = 0;
    float cr = 3.f * x / n - 2, ci = 3.f * y / n - 1.5f, zr = 0, zi = 0;
    for (; steps < limit && zr * zr + zi * zi < 4; steps++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci, zr = next;
    }
    out[y * n + x] = steps;
}

// One compare-and-exchange step of a bitonic sort.
KERNEL bitonic_step(float *keys, unsigned distance, unsigned run) {
    unsigned low = GID / distance * 2 * distance + GID % distance, high = low + distance;
    float a = keys[low], b = keys[high];
    bool rising = (low & run) == 0;
    keys[low] = rising ? fminf(a, b) : fmaxf(a, b);
    keys[high] = rising ? fmaxf(a, b) : fminf(a, b);
}

// One warp per row.
KERNEL gemv(float *y, const float *matrix, const float *x, int width) {
    int lane = threadIdx.x % 32, row = GID / 32;
    float acc = 0;
    for (int i = lane; i < width; i += 32) acc += matrix[size_t(row) * width + i] * x[i];
    acc = warp_sum(acc);
    if (lane == 0) y[row] = acc;
}

// Each thread marches along z.
KERNEL stencil7(float *out, const float *in, int n, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, plane = n * n;
    if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
    int i = y * n + x + plane;
    float behind = in[i - plane], here = in[i];
    for (int z = 1; z < depth - 1; z++, i += plane) {
        float ahead = in[i + plane];
        out[i] = 0.4f * here + 0.1f * (behind + ahead + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
        behind = here, here = ahead;
    }
}

// A 64x64 tile per 256-thread block, 4x4 outputs per thread, double-buffered with cp.async; `at` is A transposed.
KERNEL __launch_bounds__(256) sgemm_async(float4 *c, const float4 *at, const float4 *b, int n) {
    __shared__ float4 as[2][16][16], bs[2][16][16];
    int tx = threadIdx.x % 16, ty = threadIdx.x / 16, pitch = n / 4;
    auto fetch = [&](int k0) {
        __pipeline_memcpy_async(&as[k0 / 16 % 2][ty][tx], &at[(k0 + ty) * pitch + blockIdx.y * 16 + tx], 16);
        __pipeline_memcpy_async(&bs[k0 / 16 % 2][ty][tx], &b[(k0 + ty) * pitch + blockIdx.x * 16 + tx], 16);
    };
    float4 acc[4] = {};
    fetch(0);
    __pipeline_commit();
    for (int k0 = 0; k0 < n; k0 += 16) {
        if (k0 + 16 < n) fetch(k0 + 16);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++) {
            float4 p = as[k0 / 16 % 2][k][ty], q = bs[k0 / 16 % 2][k][tx];
            float x[4] = {p.x, p.y, p.z, p.w};
            for (int i = 0; i < 4; i++) acc[i].x += x[i] * q.x, acc[i].y += x[i] * q.y, acc[i].z += x[i] * q.z, acc[i].w += x[i] * q.w;
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++) c[(blockIdx.y * 64 + ty * 4 + i) * pitch + blockIdx.x * 16 + tx] = acc[i];
}

KERNEL dgemm(double *c, const double *a, const double *b, int n) {
    __shared__ double as[16][16], bs[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
    double acc = 0;
    for (int k0 = 0; k0 < n; k0 += 16) {
        as[ty][tx] = a[row * n + k0 + tx];
        bs[ty][tx] = b[(k0 + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) acc += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[row * n + col] = acc;
}

// Finds the nearest centre to each point of eight coordinates.
KERNEL kmeans(int *nearest, const float *points, const float *centres, int count) {
    float p[8], best = 1e30f;
    int choice = 0;
    for (int d = 0; d < 8; d++) p[d] = points[GID * 8 + d];
    for (int c = 0; c < count; c++) {
        float distance = 0;
        for (int d = 0; d < 8; d++) distance += (p[d] - centres[c * 8 + d]) * (p[d] - centres[c * 8 + d]);
        if (distance < best) best = distance, choice = c;
    }
    nearest[GID] = choice;
}

KERNEL max_pool(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float *corner = in + 2 * y * 2 * n + 2 * x;
    out[y * n + x] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[2 * n], corner[2 * n + 1]));
}

KERNEL bias_gelu(half2 *out, const half2 *in, const half2 *bias, int width, int n) {
    for (int i = GID; i < n; i += gridDim.x * blockDim.x) {
        float2 v = __half22float2(__hadd2(in[i], bias[i % width]));
        auto gelu = [](float x) { return 0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x))); };
        out[i] = __floats2half2_rn(gelu(v.x), gelu(v.y));
    }
}

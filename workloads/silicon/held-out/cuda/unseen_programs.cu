// Application kernels of kinds that no other set has, written the ordinary way.

#define KERNEL extern "C" __global__ void
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL batch_norm(float *out, const float *in, const float *mean, const float *variance, int plane, int channels) {
    int channel = GID / plane % channels;
    out[GID] = fmaxf((in[GID] - mean[channel]) * rsqrtf(variance[channel] + 1.f), 0.f);
}

KERNEL deinterleave(float *red, float *green, float *blue, const float *pixels) {
    red[GID] = pixels[3 * GID], green[GID] = pixels[3 * GID + 1], blue[GID] = pixels[3 * GID + 2];
}

KERNEL quantize(char4 *out, const float4 *in, float scale) {
    float4 v = in[GID];
    out[GID] = make_char4(__float2int_rn(v.x * scale), __float2int_rn(v.y * scale), __float2int_rn(v.z * scale), __float2int_rn(v.w * scale));
}

// One warp per row of a banded sparse matrix.
KERNEL spmv_vector(float *y, const float *values, const int *offsets, const float *x, int per_row, int rows) {
    int row = GID / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int i = lane; i < per_row; i += 32) sum += values[row * per_row + i] * x[(row + 3 * i + offsets[row * per_row + i]) % rows];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (lane == 0) y[row] = sum;
}

KERNEL wave_step(float *next, const float *now, const float *speed, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
    float near = now[i - 1] + now[i + 1] + now[i - n] + now[i + n], far = now[i - 2] + now[i + 2] + now[i - 2 * n] + now[i + 2 * n];
    next[i] = 2 * now[i] - next[i] + speed[i] * (16 * near - far - 60 * now[i]);
}

// Sorts each block's keys in shared memory.
KERNEL odd_even_sort(unsigned *keys) {
    __shared__ unsigned tile[256];
    int t = threadIdx.x;
    for (int i = t; i < 256; i += 128) tile[i] = keys[blockIdx.x * 256 + i] + i * 2654435761u;
    for (int pass = 0; pass < 256; pass++) {
        __syncthreads();
        int i = 2 * t + pass % 2;
        if (i < 255) {
            unsigned a = tile[i], b = tile[i + 1];
            tile[i] = min(a, b), tile[i + 1] = max(a, b);
        }
    }
    __syncthreads();
    for (int i = t; i < 256; i += 128) keys[blockIdx.x * 256 + i] = tile[i];
}

KERNEL integrate_double(double *y, double step, int steps) {
    double v = y[GID] + GID * 1e-7;
    for (int i = 0; i < steps; i++) {
        double k1 = -v / (1 + v * v), middle = v + step / 2 * k1;
        v -= step * middle / (1 + middle * middle);
    }
    y[GID] = v;
}

KERNEL lstm_cell(float *hidden, float *cell, const float *gates, int width) {
    const float *g = gates + GID / width * 4 * width + GID % width;
    float input = 1 / (1 + expf(-g[0])), forget = 1 / (1 + expf(-g[width])), output = 1 / (1 + expf(-g[3 * width]));
    float c = forget * cell[GID] + input * tanhf(g[2 * width]);
    cell[GID] = c, hidden[GID] = output * tanhf(c);
}

KERNEL scatter_add(float *sums, const float *values, unsigned bins) { atomicAdd(&sums[GID * 2654435761u % bins], values[GID]); }

KERNEL hamming(int *distances, const uint4 *codes, const uint4 *queries, int count) {
    uint4 code = codes[GID];
    int best = 128;
    for (int i = 0; i < count; i++) {
        uint4 q = queries[i];
        best = min(best, __popc(code.x ^ q.x) + __popc(code.y ^ q.y) + __popc(code.z ^ q.z) + __popc(code.w ^ q.w));
    }
    distances[GID] = best;
}

// A 64x64 tile per block, 4x4 outputs per thread.
KERNEL sgemm_4x4(float *c, const float *a, const float *b, int n) {
    __shared__ float as[16][65], bs[16][64];
    int t = threadIdx.x, tx = t % 16, ty = t / 16, row0 = blockIdx.y * 64, col0 = blockIdx.x * 64;
    float acc[4][4] = {};
    for (int k0 = 0; k0 < n; k0 += 16) {
        for (int i = 0; i < 4; i++) {
            as[tx][ty + 16 * i] = a[(row0 + ty + 16 * i) * n + k0 + tx];
            bs[t / 64 + 4 * i][t % 64] = b[(k0 + t / 64 + 4 * i) * n + col0 + t % 64];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 16; i++) acc[i / 4][i % 4] += as[k][ty * 4 + i / 4] * bs[k][tx * 4 + i % 4];
        __syncthreads();
    }
    for (int i = 0; i < 16; i++) c[(row0 + ty * 4 + i / 4) * n + col0 + tx * 4 + i % 4] = acc[i / 4][i % 4];
}

// One thread per system, with the systems interleaved.
KERNEL tridiagonal(float *x, float *upper, const float *diagonal, int rows) {
    size_t count = gridDim.x * blockDim.x;
    float u = 0, v = 0;
    for (int r = 0; r < rows; r++) {
        size_t i = r * count + GID;
        float pivot = 1 / (4 * diagonal[i] - u);
        upper[i] = u = pivot, x[i] = v = (x[i] - v) * pivot;
    }
    for (int r = rows - 2; r >= 0; r--) x[r * count + GID] = v = x[r * count + GID] - upper[r * count + GID] * v;
}

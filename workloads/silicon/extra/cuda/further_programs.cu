// More application kernels of kinds that no other set has, written the ordinary way.
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

// Writes at permuted positions; n is a power of two.
KERNEL permute(float *out, const float *in, unsigned n) { out[GID * 40503u & (n - 1)] = in[GID]; }

// One thread per column.
KERNEL column_sums(float *sums, const float *matrix, int rows, int columns) {
    float sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[size_t(row) * columns + GID];
    sums[GID] = sum;
}

// One warp per row of halves.
KERNEL rms_norm(half2 *out, const half2 *in, int pairs) {
    int lane = threadIdx.x % 32;
    size_t row = size_t(GID / 32) * pairs;
    float squares = 0;
    for (int i = lane; i < pairs; i += 32) {
        float2 v = __half22float2(in[row + i]);
        squares += v.x * v.x + v.y * v.y;
    }
    for (int d = 16; d > 0; d /= 2) squares += __shfl_xor_sync(~0u, squares, d);
    half2 scale = __float2half2_rn(rsqrtf(squares / (2 * pairs) + 1e-6f));
    for (int i = lane; i < pairs; i += 32) out[row + i] = __hmul2(in[row + i], scale);
}

KERNEL rotary(float2 *x, int pairs) {
    int pair = GID % pairs, position = GID / pairs;
    float sine, cosine;
    sincosf(position * powf(10000.f, -float(pair) / pairs), &sine, &cosine);
    float2 v = x[GID];
    x[GID] = make_float2(v.x * cosine - v.y * sine, v.x * sine + v.y * cosine);
}

// Keeps three elements in four, with one atomic for each warp.
KERNEL compact(float *out, unsigned *count, const float *in) {
    float v = in[GID];
    bool keep = v > 0 && GID * 2654435761u >> 30;
    unsigned kept = __ballot_sync(~0u, keep), lane = threadIdx.x % 32, first = 0;
    if (lane == 0) first = atomicAdd(count, __popc(kept));
    first = __shfl_sync(~0u, first, 0);
    if (keep) out[first + __popc(kept & ((1u << lane) - 1))] = v;
}

KERNEL jacobi_double(double *out, const double *in, const double *source, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - source[i]) / 4;
}

KERNEL upsample(uchar4 *out, const uchar4 *in, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    uchar4 a = in[y / 2 * (width / 2 + 1) + x / 2], b = in[y / 2 * (width / 2 + 1) + (x + 1) / 2];
    out[y * width + x] = make_uchar4((a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2, 255);
}

KERNEL hash_rounds(unsigned long long *keys, int rounds) {
    unsigned long long h = keys[GID] + GID;
    for (int i = 0; i < rounds; i++) h = (h ^ h >> 29) * 0xbf58476d1ce4e5b9ull + i;
    keys[GID] = h;
}

// The potential at each point of a grid, from every atom.
KERNEL coulomb(float *potential, const float4 *atoms, int count) {
    float x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, sum = 0;
    for (int i = 0; i < count; i++) {
        float4 atom = atoms[i];
        sum += atom.w * rsqrtf((x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y) + atom.z * atom.z);
    }
    potential[int(y) * gridDim.x * blockDim.x + int(x)] = sum;
}

// One 16x16 product for each block.
KERNEL batched_product(float *c, const float *a, const float *b) {
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 256 + y * 16 + x;
    as[y][x] = a[i], bs[y][x] = b[i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++) sum += as[y][k] * bs[k][x];
    c[i] = sum;
}

KERNEL life(unsigned char *next, const unsigned char *cells, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, around = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) around += cells[(y + j + n) % n * n + (x + i + n) % n];
    next[y * n + x] = around == 3 || (around == 4 && cells[y * n + x]);
}

// One block per row.
KERNEL arg_max(int *best, const float *scores, int width) {
    __shared__ float values[256];
    __shared__ int places[256];
    int t = threadIdx.x, place = 0;
    float top = -1e30f;
    for (int i = t; i < width; i += 256) {
        float v = scores[size_t(blockIdx.x) * width + i];
        if (v > top) top = v, place = i;
    }
    values[t] = top, places[t] = place;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (t < half && values[t + half] > values[t]) values[t] = values[t + half], places[t] = places[t + half];
    }
    if (t == 0) best[blockIdx.x] = places[0];
}

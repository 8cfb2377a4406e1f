// Pairs of kernels, before and after one fix. Each template is launched with false and then true.
// A comment such as "// fix: coalesce" marks each line at which that fix may be reported.
#include <cstdio>

#define PAIR template <bool FIXED> __global__ void
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)
constexpr int N = 1024;

PAIR transpose_store(const float *in, float *out) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    __shared__ float tile[32][33];
    if (FIXED) {
        for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * N + x];
        __syncthreads();
        x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
        for (int j = 0; j < 32; j += 8) out[(y + j) * N + x] = tile[threadIdx.x][threadIdx.y + j];
    } else {
        for (int j = 0; j < 32; j += 8) out[x * N + y + j] = in[(y + j) * N + x]; // fix: coalesce
    }
}

PAIR column_order(const float *in, float *out) {
    int a = blockIdx.x * 32 + threadIdx.x, b = blockIdx.y * 8 + threadIdx.y;
    int i = FIXED ? b * N + a : a * N + b;
    out[i] = 2 * in[i]; // fix: coalesce
}

PAIR one_field(const float *in, float *out) {
    out[GID] = in[FIXED ? GID : GID * 8] + 1; // fix: coalesce
}

PAIR chunk_per_thread(const float *in, float *out) {
    for (int j = 0; j < 16; j++) {
        int i = FIXED ? j * THREADS + GID : GID * 16 + j;
        out[i] = j; // fix: coalesce
    }
}

PAIR tile_padding(const float *in, float *out) {
    __shared__ float tile[32][32 + FIXED];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * N + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[(y + j) * N + x] = tile[threadIdx.x][threadIdx.y + j]; // fix: bank_conflicts
}

PAIR row_per_thread(const float *in, float *out) {
    __shared__ volatile float rows[256][16 + FIXED];
    for (int j = 0; j < 16; j++) rows[threadIdx.x][j] = j + threadIdx.x; // fix: bank_conflicts
    float sum = 0;
    for (int j = 0; j < 64; j++) sum += rows[threadIdx.x][j % 16]; // fix: bank_conflicts
    out[GID] = sum;
}

PAIR strided_table(const float *in, float *out) {
    __shared__ volatile float table[2048];
    for (int j = threadIdx.x; j < 2048; j += 256) table[j] = j;
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 64; j++) sum += table[threadIdx.x * (FIXED ? 1 : 4) + j]; // fix: bank_conflicts
    out[GID] = sum;
}

PAIR uncached_weights(const float *in, float *out) {
    __shared__ float weights[1024];
    if (FIXED) {
        for (int j = threadIdx.x; j < 1024; j += 256) weights[j] = in[j];
        __syncthreads();
    }
    float sum = 0;
#pragma unroll 8
    for (int j = 0; j < 96; j++) {
        int i = (threadIdx.x + 32 * j) % 1024;
        sum += FIXED ? ((volatile float *)weights)[i] : __ldcg(in + i); // fix: reuse
    }
    out[GID] = sum;
}

PAIR second_pass(const float *in, float *out) {
    const float *row = in + blockIdx.x * 4096;
    __shared__ float kept[4096];
    float sum = 0;
    for (int j = threadIdx.x; FIXED && j < 4096; j += 256) kept[j] = row[j];
    for (int pass = 0; pass < 6; pass++)
#pragma unroll
        for (int j = 0; j < 4096; j += 256)
            sum += FIXED ? ((volatile float *)kept)[j + threadIdx.x] : ((const volatile float *)row)[j + threadIdx.x]; // fix: reuse
    out[GID] = sum;
}

PAIR odd_and_even(const float *in, float *out) {
    float a = GID, b = 1, c = 2, d = 3;
    if ((FIXED ? threadIdx.x / 32 : threadIdx.x) % 2) {
        for (int j = 0; j < 40; j++) a = a * a + b, b = b * b + c, c = c * c + d, d = d * d + a; // fix: divergence
    } else {
        for (int j = 0; j < 40; j++) a = a * b + 1, b = b * c + 2, c = c * d + 3, d = d * a + 4; // fix: divergence
    }
    out[GID] = a + b + c + d;
}

PAIR every_fourth(const float *in, float *out) {
    float a = GID, b = 1, c = 2, d = 3;
    if (FIXED ? threadIdx.x < 64 : threadIdx.x % 4 == 0)
        for (int j = 0; j < 80; j++) a = a * a + b, b = b * b + c, c = c * c + d, d = d * d + a; // fix: divergence
    out[GID] = a + b + c + d;
}

PAIR interleaved_sum(const float *in, float *out) {
    __shared__ float part[256];
    unsigned t = threadIdx.x;
    part[t] = in[GID];
    __syncthreads();
    for (unsigned s = FIXED ? blockDim.x / 2 : 1; FIXED ? s > 0 : s < blockDim.x; s = FIXED ? s / 2 : s * 2) {
        if (FIXED ? t < s : t % (2 * s) == 0) part[t] += part[t + s]; // fix: divergence
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

PAIR rolled_sum(const float *in, float *out) {
    float sum = 0;
#pragma unroll(FIXED ? 4 : 1)
    for (int j = 0; j < 64; j++) sum += in[j * THREADS + GID]; // fix: loads_in_flight
    out[GID] = sum;
}

PAIR rolled_copy(const float *__restrict__ in, float *__restrict__ out) {
#pragma unroll(FIXED ? 4 : 1)
    for (int j = 0; j < 32; j++) out[j * THREADS + GID] = in[j * THREADS + GID]; // fix: loads_in_flight
}

PAIR one_chain(const float *in, float *out) {
    float x[4] = {in[0], in[1], in[2], in[3]};
#pragma unroll 1
    for (int j = 0; j < 64; j++)
#pragma unroll
        for (int k = 0; k < 64; k++) x[FIXED ? k % 4 : 0] = x[FIXED ? k % 4 : 0] * 0.5f + j; // fix: ilp
    out[GID] = x[0] + x[1] + x[2] + x[3];
}

PAIR serial_hash(const float *in, float *out) {
    unsigned h[4] = {GID, GID + 1, GID + 2, GID + 3};
#pragma unroll 1
    for (int j = 0; j < 64; j++)
#pragma unroll
        for (int k = 0; k < 32; k++) h[FIXED ? k % 4 : 0] = (h[FIXED ? k % 4 : 0] ^ j) * 31 + k; // fix: ilp
    out[GID] = h[0] + h[1] + h[2] + h[3];
}

PAIR double_constants(const float *in, float *out) {
    float x = in[GID];
    for (int j = 0; j < 32; j++) x = FIXED ? x * 0.9f + 0.1f : x * 0.9 + 0.1; // fix: fp64
    out[GID] = x;
}

template <typename T> __device__ T polynomial(T x) {
    T a = x, b = x + 1;
    for (int j = 0; j < 80; j++) a = a * x + j, b = b * x + a;
    return a + b;
}

PAIR double_polynomial(const float *in, float *out) {
    out[GID] = FIXED ? polynomial<float>(in[GID]) : polynomial<double>(in[GID]); // fix: fp64
}

PAIR indexed_array(const float *in, float *out) {
    float own[16];
    for (int k = 0; k < 16; k++) own[k] = GID + k; // fix: spills
    int turn = FIXED ? 0 : in[0];
    for (int j = 0; j < 4; j++)
#pragma unroll
        for (int k = 0; k < 16; k++) own[(k + turn) % 16] += own[(k + 1 + turn) % 16]; // fix: spills
    out[GID] = own[turn];
}

PAIR one_total(const float *in, float *out) {
    float x = in[GID];
    if (FIXED) {
        __shared__ float part[8];
        for (int s = 16; s; s /= 2) x += __shfl_down_sync(~0u, x, s);
        if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = x;
        __syncthreads();
        if (threadIdx.x) return;
        for (int w = 1; w < 8; w++) x += part[w];
    }
    atomicAdd(out, x); // fix: atomics
}

PAIR few_bins(const float *in, float *out) {
    __shared__ unsigned own[64];
    unsigned *bins = (unsigned *)out;
    if (FIXED && threadIdx.x < 64) own[threadIdx.x] = 0;
    if (FIXED) __syncthreads();
    for (int j = 0; j < 4; j++) {
        unsigned bin = ((j * THREADS + GID) * 2654435761u + (int)in[j * THREADS + GID]) >> 26;
        atomicAdd(FIXED ? own + bin : bins + bin, 1); // fix: atomics
    }
    if (FIXED) __syncthreads();
    if (FIXED && threadIdx.x < 64) atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

PAIR needless_barrier(const float *in, float *out) {
    float x = GID;
    for (int j = 0; j < 200; j++) {
        x = x * x + 1;
        if (!FIXED) __syncthreads(); // fix: barrier
    }
    out[GID] = x;
}

PAIR small_grid(const float *in, float *out) { // fix: grid
    for (int i = GID; i < N * N / 2; i += THREADS) out[i] = 2 * in[i];
}

PAIR long_blocks(const float *in, float *out) { // fix: balance
    float a = GID, b = 1;
    int trips = FIXED ? 8 : blockIdx.x % 33 == 0 ? 200 : 2;
#pragma unroll 1
    for (int j = 0; j < trips; j++)
        for (int k = 0; k < 16; k++) a = a * a + b, b = b * b + 1;
    out[GID] = a + b;
}

#define RUN(kernel, grid, block) (kernel<false><<<grid, block>>>(in, out), kernel<true><<<grid, block>>>(in, out))

int main() {
    float *in, *out;
    cudaMalloc(&in, 16 << 20);
    cudaMalloc(&out, 16 << 20);
    cudaMemset(in, 0, 16 << 20);
    dim3 tiles(N / 32, N / 32), rows(N / 32, N / 8), tile(32, 8);
    RUN(transpose_store, tiles, tile);
    RUN(column_order, rows, tile);
    RUN(one_field, 2048, 256);
    RUN(chunk_per_thread, 528, 256);
    RUN(tile_padding, tiles, tile);
    RUN(row_per_thread, 528, 256);
    RUN(strided_table, 528, 256);
    RUN(uncached_weights, 528, 256);
    RUN(second_pass, 528, 256);
    RUN(odd_and_even, 1056, 256);
    RUN(every_fourth, 1056, 256);
    RUN(interleaved_sum, 2112, 256);
    RUN(rolled_sum, 132, 128);
    RUN(rolled_copy, 132, 256);
    RUN(one_chain, 132, 128);
    RUN(serial_hash, 132, 128);
    RUN(double_constants, 1056, 256);
    RUN(double_polynomial, 1056, 256);
    RUN(indexed_array, 1056, 256);
    RUN(one_total, 264, 256);
    RUN(few_bins, 264, 256);
    RUN(needless_barrier, 132, 256);
    small_grid<false><<<16, 256>>>(in, out);
    small_grid<true><<<1024, 256>>>(in, out);
    RUN(long_blocks, 528, 256);
    puts(cudaGetErrorString(cudaDeviceSynchronize()));
}

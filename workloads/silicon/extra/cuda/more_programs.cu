// Application kernels of kinds that no other set has, written the ordinary way.
#include "programs.cuh"

KERNEL ddot(double *out, const double *x, const double *y, int n) {
    __shared__ double part[256];
    double acc = 0;
    for (int i = GID; i < n; i += gridDim.x * blockDim.x) acc += x[i] * y[i];
    part[threadIdx.x] = acc;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(out, part[0]);
}

KERNEL grayscale(unsigned char *gray, const unsigned char *rgb, int n) {
    int i = GID;
    if (i < n) gray[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

// A 16x16 tile with its halo in shared memory.
KERNEL sobel(float *out, const float *in, int n) {
    __shared__ float tile[18][18];
    int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
    for (int i = ty * 16 + tx; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = in[min(max(y0 + i / 18 - 1, 0), n - 1) * n + min(max(x0 + i % 18 - 1, 0), n - 1)];
    __syncthreads();
    float gx = tile[ty][tx + 2] + 2 * tile[ty + 1][tx + 2] + tile[ty + 2][tx + 2] - tile[ty][tx] - 2 * tile[ty + 1][tx] - tile[ty + 2][tx];
    float gy = tile[ty + 2][tx] + 2 * tile[ty + 2][tx + 1] + tile[ty + 2][tx + 2] - tile[ty][tx] - 2 * tile[ty][tx + 1] - tile[ty][tx + 2];
    out[(y0 + ty) * n + x0 + tx] = sqrtf(gx * gx + gy * gy + 1);
}

// One radix-2 transform of 512 points per block.
KERNEL fft512(float2 *out, const float2 *in) {
    __shared__ float2 points[512];
    int t = threadIdx.x;
    for (int i = t; i < 512; i += 256) points[__brev(i) >> 23] = in[blockIdx.x * 512 + i];
    for (int half = 1; half < 512; half *= 2) {
        __syncthreads();
        int k = t & (half - 1), low = (t - k) * 2 + k;
        float sine, cosine;
        __sincosf(-3.14159265f * k / half, &sine, &cosine);
        float2 a = points[low], b = points[low + half], turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
        points[low] = {a.x + turned.x, a.y + turned.y};
        points[low + half] = {a.x - turned.x, a.y - turned.y};
    }
    __syncthreads();
    for (int i = t; i < 512; i += 256) out[blockIdx.x * 512 + i] = points[i];
}

KERNEL monte_carlo(unsigned *hits, int samples) {
    unsigned state = scramble(GID + 1), inside = 0;
    auto uniform = [&] {
        state ^= state << 13, state ^= state >> 17, state ^= state << 5;
        return state * 0x1p-32f;
    };
    for (int i = 0; i < samples; i++) {
        float x = uniform(), y = uniform();
        inside += x * x + y * y < 1;
    }
    hits[GID] = inside;
}

// One block per token.
KERNEL embedding(float *out, const float *table, const unsigned *tokens, unsigned vocabulary, int width) {
    size_t row = scramble(tokens[blockIdx.x] + blockIdx.x) % vocabulary;
    for (int i = threadIdx.x; i < width; i += blockDim.x) out[blockIdx.x * width + i] = table[row * width + i];
}

KERNEL adam(float *weights, float *first, float *second, const float *gradient, float rate, int n) {
    int i = GID;
    if (i >= n) return;
    float g = gradient[i], m = 0.9f * first[i] + 0.1f * g, v = 0.999f * second[i] + 0.001f * g * g;
    first[i] = m, second[i] = v;
    weights[i] -= rate * m / (sqrtf(v) + 1e-8f);
}

// One step of Floyd and Warshall's shortest paths.
KERNEL relax_paths(float *distance, int n, int via) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    distance[y * n + x] = fminf(distance[y * n + x], distance[y * n + via] + distance[via * n + x]);
}

// The sorted array holds its own indices.
KERNEL binary_search(int *found, const int *sorted, int n) {
    int key = scramble(GID) % n, low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] + middle < key) low = middle + 1;
        else high = middle;
    }
    found[GID] = low;
}

struct Particle {
    float position[3], velocity[3];
};
KERNEL move_particles(Particle *particles, float dt, int n) {
    int i = GID;
    if (i >= n) return;
    particles[i].velocity[2] -= 9.81f * dt;
    for (int d = 0; d < 3; d++) particles[i].position[d] += particles[i].velocity[d] * dt;
}

// One block per row, and 64 coordinates per query and key.
KERNEL attention_scores(float *scores, const float4 *queries, const float4 *keys, int length) {
    __shared__ float4 query[16];
    if (threadIdx.x < 16) query[threadIdx.x] = queries[blockIdx.x * 16 + threadIdx.x];
    __syncthreads();
    for (int j = threadIdx.x; j < length; j += blockDim.x) {
        float dot = 0;
        for (int d = 0; d < 16; d++) {
            float4 q = query[d], k = keys[j * 16 + d];
            dot += q.x * k.x + q.y * k.y + q.z * k.z + q.w * k.w;
        }
        scores[blockIdx.x * length + j] = dot * 0.125f;
    }
}

// A filter of `taps` weights over a signal, both staged in shared memory.
KERNEL fir(float *out, const float *signal, const float *weights, int taps) {
    extern __shared__ float staged[];
    float *window = staged + taps;
    for (int i = threadIdx.x; i < taps; i += blockDim.x) staged[i] = weights[i];
    for (int i = threadIdx.x; i < blockDim.x + taps; i += blockDim.x) window[i] = signal[blockIdx.x * blockDim.x + i];
    __syncthreads();
    float acc = 0;
    for (int k = 0; k < taps; k++) acc += staged[k] * window[threadIdx.x + k];
    out[GID] = acc;
}

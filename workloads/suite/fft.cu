// Fourier transforms of 512 points each, with the butterflies in shared memory.
// limit: shared memory
// grid: 128/SM
// block: 256
// args: random:512K/SM:f32 random:2K:f32
extern "C" __global__ void fft(float2 *signals, const float2 *__restrict__ twiddles) {
    __shared__ float2 points[512];
    unsigned thread = threadIdx.x, first = blockIdx.x * 512 + thread;
    points[__brev(thread) >> 23] = signals[first];
    points[__brev(thread + 256) >> 23] = signals[first + 256];
    for (unsigned half = 1; half < 512; half *= 2) {
        __syncthreads();
        unsigned within = thread & (half - 1), low = 2 * thread - within;
        float2 w = twiddles[within * (256 / half)], a = points[low], b = points[low + half];
        float2 turned = {w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x};
        points[low] = {a.x + turned.x, a.y + turned.y};
        points[low + half] = {a.x - turned.x, a.y - turned.y};
    }
    __syncthreads();
    signals[first] = points[thread];
    signals[first + 256] = points[thread + 256];
}

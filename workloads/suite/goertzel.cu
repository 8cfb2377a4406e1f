// A bank of Goertzel filters that finds 40 tones in each channel, with their states in registers.
// limit: occupancy (registers)
// grid: 12/SM
// block: 128
// args: random:96K/SM:f16 zeros:6K/SM i32:32
#include <cuda_fp16.h>

extern "C" __global__ void goertzel(const half *samples, float *loudest, int length) {
    enum { TONES = 40 };
    int channel = blockIdx.x * blockDim.x + threadIdx.x, channels = gridDim.x * blockDim.x;
    float last[TONES] = {}, before[TONES] = {};
#pragma unroll 1
    for (int n = 0; n < length; n += 2) {
        float first = samples[n * channels + channel],
              second = samples[(n + 1) * channels + channel];
#pragma unroll
        for (int tone = 0; tone < TONES; tone++) {
            float coefficient = 1.95f - 0.09f * tone;
            before[tone] = first + coefficient * last[tone] - before[tone];
            last[tone] = second + coefficient * before[tone] - last[tone];
        }
    }
    float most = 0;
#pragma unroll
    for (int tone = 0; tone < TONES; tone++)
        most = fmaxf(most, last[tone] * last[tone] + before[tone] * before[tone]);
    loudest[channel] = most;
}

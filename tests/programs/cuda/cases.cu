// Bugs, benchmarks and other behaviour, chosen by the first argument. The tests find a line by the
// word in its comment.
#include "check.h"
#include <cuda_awbarrier_primitives.h>
#include <cassert>
#include <csignal>
#include <string>
#include <unistd.h>

__global__ void scale(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i]; // SCALE
}

__global__ void gather(const int *places, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[places[i]]; // GATHER
}

__global__ void reverse(float *values, bool waits) {
    __shared__ float staged[128];
    staged[threadIdx.x] = values[threadIdx.x]; // STAGE
    if (waits) __syncthreads();
    values[threadIdx.x] = staged[127 - threadIdx.x]; // UNSTAGE
}

__global__ void insist(int limit) { assert(threadIdx.x < limit); }

__global__ void spin(volatile float *flag) {
    while (*flag >= 0) continue;
}

// One thread never arrives.
__global__ void desert() {
    __shared__ __mbarrier_t barrier;
    if (threadIdx.x == 0) __mbarrier_init(&barrier, blockDim.x);
    __syncthreads();
    if (threadIdx.x == 40) return;
    __mbarrier_arrive(&barrier);
#if __CUDA_ARCH__ >= 900
    while (!__mbarrier_try_wait_parity(&barrier, false, 1000)) continue;
#endif
}

static float benchmark(int repeats, const int *places, float *in, float *out, int n) {
    cudaEvent_t start, end;
    float milliseconds;
    cudaEventCreate(&start), cudaEventCreate(&end);
    cudaEventRecord(start);
    for (int i = 0; i < repeats; i++) {
        if (places)
            gather<<<n / 256, 256>>>(places, in, out);
        else
            scale<<<n / 256, 256>>>(in, out, n);
    }
    cudaEventRecord(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    return milliseconds * 1e6f;
}

int main(int, char **words) {
    const int n = 1 << 16;
    std::string which = words[1];
    float *in = random_on_device<float>(n, 100), *out = zeros_on_device<float>(n);
    if (which == "overrun") scale<<<n / 256 + 1, 256>>>(in, out, n + 1);
    if (which == "misaligned") scale<<<1, 32>>>((float *)((char *)in + 2), out, 32);
    if (which == "freed") cudaFree(in), scale<<<1, 32>>>(in, out, 32);
    if (which == "race" || which == "barrier") reverse<<<1, 128>>>(in, which == "barrier");
    if (which == "assert") insist<<<1, 32>>>(31);
    if (which == "spin") spin<<<1, 32>>>(in);
    if (which == "desert") desert<<<1, 64>>>();
    if (which == "repeats") printf("%.0f\n", benchmark(300, nullptr, in, out, n));
    if (which == "inputs") {
        for (int round = 1; round <= 2; round++) {
            benchmark(4, nullptr, in, out, n);
            CHECK(cudaMemcpy(in, out, n * sizeof(float), cudaMemcpyDeviceToDevice));
            show("in", in, n);
        }
    }
    if (which == "steered") {
        int *places = zeros_on_device<int>(n), *scattered = random_on_device<int>(n, n);
        benchmark(3, places, in, out, n);
        CHECK(cudaMemcpy(places, scattered, n * sizeof(int), cudaMemcpyDeviceToDevice));
        benchmark(3, places, in, out, n);
        benchmark(1, nullptr, in, out, n);
    }
    if (which == "texture") {
        cudaMipmappedArray_t array;
        cudaChannelFormatDesc format = {32, 0, 0, 0, cudaChannelFormatKindFloat};
        printf("before\n");
        cudaMallocMipmappedArray(&array, &format, {16, 16, 0}, 2);
    }
    if (which == "crash" || which == "hang") {
        scale<<<1, 32>>>(in, out, 32);
        pid_t child = fork();
        if (child > 0) printf("%d\n", child), fflush(stdout);
        if (child > 0 && which == "crash") return *in;
        for (;;) pause();
    }
    if (which == "echo") return putchar(getchar()), 42;
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

// The forms of mbarrier that Ampere has too, through libcu++ and through PTX.
#include "check.h"
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void rotate(int *data) {
    __shared__ Barrier barrier;
    __shared__ int ring[2][96];
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    __syncthreads();
    int value = data[blockIdx.x * 96 + threadIdx.x];
    for (int i = 0; i < 9; i++) {
        ring[i % 2][threadIdx.x] = value;
        if (i == 5 && threadIdx.x >= 64) {
            barrier.arrive_and_drop();
            break;
        }
        auto token = barrier.arrive();
        value = value * 3 + i;
        barrier.wait(std::move(token));
        value += ring[i % 2][(threadIdx.x + 37) % 64];
    }
    data[blockIdx.x * 96 + threadIdx.x] = value;
}

__global__ void staged(const int *in, int *out) {
    __shared__ Barrier barrier;
    __shared__ alignas(16) int tile[256];
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    block.sync();
    int sum = 0;
    for (int i = 0; i < 6; i++) {
        if (i % 2)
            cuda::memcpy_async(block, tile, in + i * 256, cuda::aligned_size_t<16>(sizeof tile), barrier);
        else
            cuda::memcpy_async(block, tile, in + i * 256 + 1, cuda::aligned_size_t<4>(sizeof tile), barrier);
        barrier.arrive_and_wait();
        sum = sum * 5 + tile[255 - threadIdx.x];
        block.sync();
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// The first warp produces and the others consume.
__global__ void piped(const int *in, int *out) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int tiles[2][32];
    bool produces = threadIdx.x < 32;
    auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state,
                                        produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    int sum = 0;
    for (int i = 0; i < 7; i++) {
        if (produces) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[i % 2][threadIdx.x], in + i * 32 + threadIdx.x, sizeof(int), pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            sum = sum * 7 + tiles[i % 2][threadIdx.x * 5 % 32];
            pipeline.consumer_release();
        }
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void counts(int *out) {
    __shared__ uint64_t barrier;
    uint32_t at = __cvta_generic_to_shared(&barrier);
    uint64_t token;
    asm volatile("mbarrier.init.shared.b64 [%0], 9;" ::"r"(at));
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 3;" : "=l"(token) : "r"(at));
    asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(at));
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[0]) : "l"(token));
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];\ncp.async.wait_all;" ::"r"(at));
    for (int i = 1; i < 16; i++) {
        __nanosleep(500);
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(at));
        asm volatile("{.reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                     : "=r"(out[i]) : "r"(at), "l"(token));
        asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;}"
                     : "=r"(out[16 + i]) : "r"(at));
    }
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at));
}

int main() {
    int *in = random_on_device<int>(2048, 1000), *out = zeros_on_device<int>(2048);
    rotate<<<3, 96>>>(in);
    show("rotate", in, 2048);
    staged<<<2, 128>>>(in, out);
    show("staged", out, 2048);
    piped<<<2, 96>>>(in, out);
    show("piped", out, 2048);
    counts<<<1, 1>>>(out);
    show("counts", out, 32);
}

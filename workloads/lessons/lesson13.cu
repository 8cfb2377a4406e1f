#include <cuda/ptx>
namespace ptx = cuda::ptx;
enum { STEPS = 24, BYTES = 24 << 10 };

// Adds the product of 64 x 16 values at a and 16 x 32 at b to the warpgroup's sums.
__device__ void multiply(float (&d)[16], char *a, char *b) {
    auto describe = [](char *tile) { return __cvta_generic_to_shared(tile) >> 4 | 8 << 16 | 16ul << 32; };
    asm volatile("wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 "
                 "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15}, %16, %17, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7]),
                   "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15])
                 : "l"(describe(a)), "l"(describe(b)));
}

__global__ void gemm(const char *in, float *out, int stages) {
    extern __shared__ __align__(128) char tiles[];
    __shared__ uint64_t full[8], empty[8];
    if (threadIdx.x < stages) ptx::mbarrier_init(full + threadIdx.x, 1), ptx::mbarrier_init(empty + threadIdx.x, 128);
    __syncthreads();
    if (threadIdx.x == 128) { // the producer
        for (int k = 0; k < STEPS; k++) {
            int s = k % stages;
            while (!ptx::mbarrier_try_wait_parity(empty + s, ~(k / stages) & 1)) {}
            ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, full + s, BYTES);
            ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tiles + s * BYTES, in + k * BYTES, BYTES, full + s);
        }
    } else if (threadIdx.x < 128) { // the consumers
        float sums[4][16] = {};
        for (int k = 0; k < STEPS; k++) {
            int s = k % stages;
            char *a = tiles + s * BYTES, *b = a + 8192;
            while (!ptx::mbarrier_try_wait_parity(full + s, k / stages & 1)) {}
            asm volatile("wgmma.fence.sync.aligned;");
#pragma unroll
            for (int i = 0; i < 16; i++) multiply(sums[i % 4], a + i / 4 * 2048, b + i * 1024);
            asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
            ptx::mbarrier_arrive(empty + s);
        }
        for (int i = 0; i < 64; i++) out[i * 128 + threadIdx.x] = sums[i / 16][i % 16];
    }
}

int main() {
    char *in;
    float *out;
    cudaMalloc(&in, STEPS * BYTES), cudaMalloc(&out, 64 * 128 * sizeof(float));
    cudaMemset(in, 0, STEPS * BYTES);
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, 8 * BYTES);
    for (int stages : {1, 2, 4, 8}) gemm<<<1, 160, stages * BYTES>>>(in, out, stages);
    return cudaDeviceSynchronize();
}

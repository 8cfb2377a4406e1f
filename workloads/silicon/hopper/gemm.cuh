// A warp-specialised GEMM of halves: one warp copies tiles, and each other warpgroup multiplies 64 rows.
#pragma once
#include "hopper.cuh"

enum { DEPTH = 64 };

template <typename Product, int groups, int stages, int cluster>
__global__ void __launch_bounds__(128 * groups + 128, 1)
    gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float *c, int n, int k) {
    constexpr int rows = 64 * groups, columns = 2 * Product::words, stage_bytes = (rows + columns) * 128;
    __shared__ uint64_t full[stages], empty[stages];
    for (int i = 0; i < stages && threadIdx.x == 0; i++) init(full + i, 1), init(empty + i, groups * cluster);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    cluster > 1 ? cluster_sync() : __syncthreads();
    int group = threadIdx.x / 128 - 1, thread = threadIdx.x % 128;
    if (group < 0) {
        give_registers<40>();
        for (int step = 0; step < k / DEPTH && thread == 0; step++) {
            int stage = step % stages, part = cluster > 1 ? block_rank() * columns / cluster : 0;
            unsigned char *tiles = pool + stage * stage_bytes;
            wait(empty + stage, (step / stages & 1) ^ 1);
            expect(full + stage, stage_bytes);
            tile_load(tiles, &a, step * DEPTH, blockIdx.x * rows, full + stage);
            if (cluster > 1)
                tile_multicast(tiles + (rows + part) * 128, &b, step * DEPTH, blockIdx.y * columns + part, full + stage, (1 << cluster) - 1);
            else
                tile_load(tiles + rows * 128, &b, step * DEPTH, blockIdx.y * columns, full + stage);
        }
    } else {
        if (groups > 1) take_registers<232>();
        uint32_t d[Product::words] = {};
        for (int step = 0; step < k / DEPTH; step++) {
            int stage = step % stages;
            unsigned char *tiles = pool + stage * stage_bytes;
            wait(full + stage, step / stages & 1);
            begin_products();
            for (int i = 0; i < 4; i++) Product::run(d, {descriptor(tiles + group * 8192 + 32 * i), descriptor(tiles + rows * 128 + 32 * i), 1});
            commit_products();
            wait_for_products<0>();
            if (thread < cluster) cluster > 1 ? arrive_at(empty + stage, thread) : arrive(empty + stage);
        }
        c += (size_t)(blockIdx.x * rows + group * 64 + thread / 32 * 16 + thread % 32 / 4) * n + blockIdx.y * columns + thread % 4 * 2;
        for (int i = 0; i < Product::words; i += 2) *(uint2 *)(c + i / 2 % 2 * 8 * n + i / 4 * 8) = {d[i], d[i + 1]};
    }
    if (cluster > 1) cluster_sync();
}

inline int element(size_t index) {
    return (int)((uint32_t)index * 2654435761u >> 29) - 4;
}

inline __half *matrix(size_t count) {
    std::vector<__half> values(count);
    for (size_t i = 0; i < count; i++) values[i] = (float)element(i);
    __half *data;
    require(cudaMalloc(&data, 2 * count), "cudaMalloc");
    cudaMemcpy(data, values.data(), 2 * count, cudaMemcpyDefault);
    return data;
}

// Checks a thousand of the results.
template <typename Product, int groups, int stages, int cluster = 1> void run_gemm(int m, int n, int k, size_t least_smem = 0) {
    constexpr int rows = 64 * groups, columns = 2 * Product::words;
    __half *a = matrix((size_t)m * k), *b = matrix((size_t)n * k);
    float *c;
    require(cudaMalloc(&c, 4ul * m * n), "cudaMalloc");
    auto map = [k](__half *data, int height, int box) {
        return tile_map(data, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, height, k, box, DEPTH, CU_TENSOR_MAP_SWIZZLE_128B);
    };
    size_t smem = std::max<size_t>(least_smem, stages * (rows + columns) * 128);
    launch(gemm<Product, groups, stages, cluster>, {dim3(m / rows, n / columns), 128 * groups + 128, smem, cluster}, map(a, m, rows),
           map(b, n, columns / cluster), c, n, k);
    std::vector<float> results((size_t)m * n);
    cudaMemcpy(results.data(), c, 4 * results.size(), cudaMemcpyDefault);
    int wrong = 0;
    for (size_t i = 0; i < 1000; i++) {
        size_t at = i * 1000003 % results.size();
        int sum = 0;
        for (int j = 0; j < k; j++) sum += element(at / n * k + j) * element(at % n * k + j);
        wrong += results[at] != sum;
    }
    printf("gemm %dx%dx%d in %dx%d, %d stages, cluster %d: %d wrong\n", m, n, k, rows, columns, stages, cluster, wrong);
    cudaFree(a), cudaFree(b), cudaFree(c);
}

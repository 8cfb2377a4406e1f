// Small applications of Hopper's features, each of which checks its own result.
#include "gemm.cuh"
#include <cuda/barrier>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

DEVICE void fence_shared() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__global__ void bulk_scale(const float *in, float *out, int chunks) {
    enum { STAGES = 4, CHUNK = 2048 };
    __shared__ uint64_t full[STAGES];
    float *tiles = (float *)pool;
    auto fetch = [&](int i) {
        expect(full + i % STAGES, 4 * CHUNK);
        bulk_load(tiles + i % STAGES * CHUNK, in + (size_t)(i * gridDim.x + blockIdx.x) * CHUNK, 4 * CHUNK, full + i % STAGES);
    };
    if (threadIdx.x == 0) {
        for (int i = 0; i < STAGES; i++) init(full + i, 1);
        fence_shared();
        for (int i = 0; i < STAGES - 1; i++) fetch(i);
    }
    __syncthreads();
    for (int i = 0; i < chunks; i++) {
        float *tile = tiles + i % STAGES * CHUNK;
        wait(full + i % STAGES, i / STAGES & 1);
        for (int j = threadIdx.x; j < CHUNK; j += blockDim.x) tile[j] *= 2;
        fence_shared();
        __syncthreads();
        if (threadIdx.x) continue;
        bulk_store(out + (size_t)(i * gridDim.x + blockIdx.x) * CHUNK, tile, 4 * CHUNK);
        commit_stores();
        wait_until_stores_have_read<1>();
        if (i + STAGES - 1 < chunks) fetch(i + STAGES - 1);
    }
    wait_for_stores<0>();
}

__global__ void tile_transpose(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
    __shared__ uint64_t full;
    float *tile = (float *)pool, *turned = tile + 1024;
    if (threadIdx.x == 0) init(&full, 1), fence_shared(), expect(&full, 4096), tile_load(tile, &in, 32 * blockIdx.x, 32 * blockIdx.y, &full);
    __syncthreads();
    wait(&full, 0);
    for (int y = threadIdx.x / 32, x = threadIdx.x % 32; y < 32; y += blockDim.x / 32) turned[x * 32 + (y ^ x % 8 * 4)] = tile[y * 32 + (x ^ y % 8 * 4)];
    fence_shared();
    __syncthreads();
    if (threadIdx.x == 0) tile_store(&out, 32 * blockIdx.y, 32 * blockIdx.x, turned), commit_stores(), wait_until_stores_have_read<0>();
}

__global__ void halo_stencil(const __grid_constant__ CUtensorMap in, float *out, int side) {
    __shared__ uint64_t full;
    float(*tile)[72] = (float(*)[72])pool;
    if (threadIdx.x == 0) init(&full, 1), fence_shared(), expect(&full, 34 * 72 * 4), tile_load(tile, &in, 64 * blockIdx.x - 4, 32 * blockIdx.y - 1, &full);
    __syncthreads();
    wait(&full, 0);
    for (int y = threadIdx.x / 64, x = threadIdx.x % 64; y < 32; y += 4)
        out[(32 * blockIdx.y + y) * side + 64 * blockIdx.x + x] = tile[y][x + 4] + tile[y + 2][x + 4] + tile[y + 1][x + 3] + tile[y + 1][x + 5];
}

__global__ void barrier_sums(const float *in, float *out, int chunks) {
    __shared__ cuda::barrier<cuda::thread_scope_block> full[2];
    __shared__ alignas(16) float tiles[2][1024];
    auto block = cg::this_thread_block();
    if (threadIdx.x < 2) init(full + threadIdx.x, blockDim.x);
    block.sync();
    in += (size_t)blockIdx.x * chunks * 1024;
    cuda::memcpy_async(block, tiles[0], in, cuda::aligned_size_t<16>(4096), full[0]);
    float sum = 0;
    for (int i = 0; i < chunks; i++) {
        if (i + 1 < chunks) cuda::memcpy_async(block, tiles[~i & 1], in + (i + 1) * 1024, cuda::aligned_size_t<16>(4096), full[~i & 1]);
        full[i & 1].arrive_and_wait();
        for (int j = threadIdx.x; j < 1024; j += 256) sum += tiles[i & 1][j];
        block.sync();
    }
    out[blockIdx.x * 256 + threadIdx.x] = sum;
}

__global__ void piped_sums(const float *in, float *out, int chunks) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 3> state;
    __shared__ float tiles[3][256];
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    float sum = 0;
    for (int i = 0, fetched = 0; i < chunks; i++) {
        for (; fetched < chunks && fetched < i + 3; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % 3][threadIdx.x], in + ((size_t)blockIdx.x * chunks + fetched) * 256 + threadIdx.x, 4, pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += tiles[i % 3][255 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[blockIdx.x * 256 + threadIdx.x] = sum;
}

__global__ void cluster_histogram(const float *in, int *bins, int count) {
    auto cluster = cg::this_cluster();
    int *own = (int *)pool;
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) own[i] = 0;
    cluster.sync();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        int bin = (uint32_t)((int)in[i] + i) * 2654435761u >> 20;
        atomicAdd(cluster.map_shared_rank(own, bin / 1024) + bin % 1024, 1);
    }
    cluster.sync();
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) atomicAdd(bins + cluster.block_rank() * 1024 + i, own[i]);
}

// A cluster subtracts its row's sum from the row.
__global__ void cluster_centre(const float4 *in, float4 *out) {
    __shared__ float sums[8];
    auto cluster = cg::this_cluster();
    float4 own[4];
    float sum = 0;
    for (int i = 0; i < 4; i++) own[i] = in[(blockIdx.x * 4 + i) * 256 + threadIdx.x], sum += own[i].x + own[i].y + own[i].z + own[i].w;
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
    cluster.sync();
    sum = cluster.map_shared_rank(sums, threadIdx.x % 32 / 8)[threadIdx.x % 8];
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = 0; i < 4; i++) out[(blockIdx.x * 4 + i) * 256 + threadIdx.x] = {own[i].x - sum, own[i].y - sum, own[i].z - sum, own[i].w - sum};
    cluster.sync();
}

// Each step averages a ring of cells that a cluster holds.
__global__ void cluster_ring(const float *in, float *out, int steps) {
    __shared__ float cells[2][258];
    auto cluster = cg::this_cluster();
    int rank = cluster.block_rank(), last = cluster.num_blocks() - 1;
    float value = in[blockIdx.x * 256 + threadIdx.x];
    cluster.sync();
    for (int i = 0; i < steps; i++) {
        float *now = cells[i & 1];
        now[threadIdx.x + 1] = value;
        if (threadIdx.x == 0) cluster.map_shared_rank(now, (rank + last) & last)[257] = value;
        if (threadIdx.x == 255) cluster.map_shared_rank(now, (rank + 1) & last)[0] = value;
        cluster.sync();
        value = fmaxf(now[threadIdx.x], now[threadIdx.x + 2]);
    }
    out[blockIdx.x * 256 + threadIdx.x] = value;
}

__global__ void texture_blur(cudaTextureObject_t image, float *out, int side) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    out[y * side + x] = tex2D<float>(image, x, y) + tex2D<float>(image, x + 1, y) + tex2D<float>(image, x, y + 1) + tex2D<float>(image, x + 1, y + 1);
}

__global__ void texture_gather(cudaTextureObject_t table, float *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = tex1Dfetch<float>(table, i) + tex1Dfetch<float>(table, (i / 8 * 4104 + i % 8) % count);
}

enum { SIDE = 2048, COUNT = SIDE * SIDE };
static float *in, *out;

template <typename Expected> void check(const char *name, int count, Expected expected) {
    std::vector<float> results(count);
    require(cudaMemcpy(results.data(), out, 4 * count, cudaMemcpyDefault), name);
    int wrong = 0;
    for (int i = 0; i < count; i += 97) wrong += results[i] != expected(i);
    printf("%s: %d wrong\n", name, wrong);
}

int sum_of(int first, int count, int stride) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += element(first + i * stride);
    return sum;
}

void run_copies() {
    auto map = [](float *data, int rows, int columns, int swizzle) {
        return tile_map(data, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, SIDE, SIDE, rows, columns, (CUtensorMapSwizzle)swizzle);
    };
    auto at = [](int y, int x) { return y < 0 || x < 0 || y >= SIDE || x >= SIDE ? 0 : element(y * SIDE + x); };
    launch(bulk_scale, {128, 256, 32768}, in, out, 16);
    check("bulk_scale", COUNT, [](int i) { return 2 * element(i); });
    launch(tile_transpose, {{64, 64}, 128, 8192}, map(in, 32, 32, 3), map(out, 32, 32, 3));
    check("tile_transpose", COUNT, [&](int i) { return at(i % SIDE, i / SIDE); });
    launch(halo_stencil, {{32, 64}, 256, 34 * 72 * 4}, map(in, 34, 72, 0), out, SIDE);
    check("halo_stencil", COUNT, [&](int i) { int y = i / SIDE, x = i % SIDE; return at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1); });
    launch(barrier_sums, {256, 256}, in, out, 16);
    check("barrier_sums", 65536, [](int i) { return sum_of(i / 256 * 16384 + i % 256, 64, 256); });
    launch(piped_sums, {256, 256}, in, out, 32);
    check("piped_sums", 65536, [](int i) { return sum_of(i / 256 * 8192 + 255 - i % 256, 32, 256); });
}

void run_clusters() {
    cudaMemset(out, 0, 4 * 4096);
    launch(cluster_histogram, {128, 512, 4096, 4}, in, (int *)out, 1 << 20);
    std::vector<int> bins(4096);
    for (int i = 0; i < 1 << 20; i++) bins[(uint32_t)(element(i) + i) * 2654435761u >> 20]++;
    check("cluster_histogram", 4096, [&](int i) { return ((float *)bins.data())[i]; });
    launch(cluster_centre, {1024, 256, 0, 4}, (float4 *)in, (float4 *)out);
    check("cluster_centre", 1 << 18, [](int i) { return element(i) - sum_of(i / 16384 * 16384, 16384, 1); });
    launch(cluster_ring, {112, 256, 0, 8}, in, out, 40);
    check("cluster_ring", 112 * 256, [](int i) {
        int most = -9;
        for (int j = -40; j <= 40; j += 2) most = std::max(most, element(i / 2048 * 2048 + ((i + j) & 2047)));
        return most;
    });
}

void run_textures() {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&resource.res.array.array, &format, 1024, 1024);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, in, 4096, 4096, 1024, cudaMemcpyDefault);
    cudaTextureDesc sampler = {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
    cudaTextureObject_t texture;
    require(cudaCreateTextureObject(&texture, &resource, &sampler, NULL), "texture");
    launch(texture_blur, {{64, 64}, {16, 16}}, texture, out, 1024);
    check("texture_blur", 1 << 20, [](int i) {
        float sum = 0;
        for (int y = -1; y < 2; y++)
            for (int x = -1; x < 2; x++)
                sum += (2 - abs(x)) * (2 - abs(y)) / 4.f * element(min(max(i / 1024 + y, 0), 1023) * 1024 + min(max(i % 1024 + x, 0), 1023));
        return sum;
    });
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {in, format, 4 << 20};
    sampler = {};
    require(cudaCreateTextureObject(&texture, &resource, &sampler, NULL), "texture");
    launch(texture_gather, {4096, 256}, texture, out, 1 << 20);
    check("texture_gather", 1 << 20, [](int i) { return element(i) + element((i / 8 * 4104 + i % 8) % (1 << 20)); });
}

int main() {
    std::vector<float> values(COUNT);
    for (int i = 0; i < COUNT; i++) values[i] = element(i);
    cudaMalloc(&in, 4 * COUNT), cudaMalloc(&out, 4 * COUNT);
    cudaMemcpy(in, values.data(), 4 * COUNT, cudaMemcpyDefault);
    run_copies();
    run_clusters();
    run_textures();
    run_gemm<Ss128, 1, 3>(2048, 2048, 256);
    run_gemm<Ss32, 1, 6>(4096, 32, 4096);
    run_gemm<Ss256, 2, 4, 4>(1536, 2560, 768);
}

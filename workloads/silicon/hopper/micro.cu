// Microbenchmarks of wgmma, mbarriers, bulk copies, clusters and textures. Each launch prints its name.
#include "hopper.cuh"
#include <cuda/barrier>

PRODUCT(Tf32, 128, ".sync.aligned.m64n256k8.f32.tf32.tf32", SS, ", 1, 1");
PRODUCT(Bf16, 128, ".sync.aligned.m64n256k16.f32.bf16.bf16", SS, ", 1, 1, 1, 1");
PRODUCT(Sum16, 64, ".sync.aligned.m64n256k16.f16.f16.f16", SS, ", 1, 1, 0, 0");
PRODUCT(Fp8, 128, ".sync.aligned.m64n256k32.f32.e4m3.e4m3", SS, ", 1, 1");
PRODUCT(Int8, 128, ".sync.aligned.m64n256k32.s32.s8.s8", SS, "");
PRODUCT(Bits, 128, ".sync.aligned.m64n256k256.s32.b1.b1.and.popc", SS, "");
PRODUCT(SparseSs, 128, ".sp.sync.aligned.m64n256k32.f32.f16.f16", SS ", %7, 0", ", 1, 1, 0, 0");
PRODUCT(SparseRs, 128, ".sp.sync.aligned.m64n256k32.f32.f16.f16", RS ", %7, 0", ", 1, 1, 0");

// Warps past the first `multiplying` read shared memory meanwhile.
template <typename Product, int batch, int pending>
__global__ void products(uint32_t *out, int trips, int multiplying) {
    uint32_t d[Product::words] = {};
    if (threadIdx.x / 32 >= multiplying) {
#pragma unroll 8
        for (int i = 0; i < 32 * trips; i++) d[0] += ((volatile uint32_t *)pool)[threadIdx.x];
    } else {
        Factors f = {descriptor(pool), descriptor(pool + 16384), 1, {out[0], out[1], out[2], out[3]}, 0x44444444};
#pragma unroll 1
        for (int i = 0; i < trips; i++) {
            begin_products();
            for (int k = 0; k < batch; k++) Product::run(d, f);
            commit_products();
            wait_for_products<pending>();
        }
        wait_for_products<0>();
    }
    uint32_t all = 0;
    for (uint32_t word : d) all |= word;
    if (all == 12345) out[threadIdx.x] = all;
}

__global__ void round_trip(int trips) {
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < trips; i++) arrive(&barrier), wait(&barrier, i & 1);
}

__global__ void library_barrier(int trips) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < trips; i++) barrier.arrive_and_wait();
}

// The first warp and the second, or the first block and the second, take turns. Each turn also has `delay` FMAs.
template <bool remote> __global__ void ping_pong(int trips, int delay, float *out) {
    __shared__ uint64_t barriers[2];
    if (threadIdx.x == 0) init(barriers, 1), init(barriers + 1, 1);
    remote ? cluster_sync() : __syncthreads();
    uint32_t me = remote ? block_rank() : threadIdx.x / 32;
    float x = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        wait(barriers + me, (i & 1) ^ !me);
        for (int k = 0; k < delay; k++) x = x * x + 1;
        if (threadIdx.x % 32 == 0) remote ? arrive_at(barriers + !me, !me) : arrive(barriers + !me);
    }
    if (x == 0.5f) *out = x;
    if (remote) cluster_sync();
}

// Each block keeps `stages` copies in flight, going round `span` bytes of its own.
__global__ void bulk_loads(const char *from, int bytes, int stages, int trips, size_t span) {
    __shared__ uint64_t full[16];
    for (int i = 0; i < stages; i++) init(full + i, 1);
    fence_async();
    from += blockIdx.x * span;
#pragma unroll 1
    for (int i = 0, stage = 0, lap = 0; i < trips + stages; i++) {
        if (lap) wait(full + stage, (lap - 1) & 1);
        if (i < trips) {
            expect(full + stage, bytes);
            bulk_load(pool + stage * bytes, from + ((size_t)i * bytes & (span - 1)), bytes, full + stage);
        }
        if (++stage == stages) stage = 0, lap++;
    }
}

__global__ void tile_loads(const __grid_constant__ CUtensorMap map, int rows, int bytes, int stages, int trips, int spread) {
    __shared__ uint64_t full[16];
    for (int i = 0; i < stages; i++) init(full + i, 1);
    fence_async();
#pragma unroll 1
    for (int i = 0, stage = 0, lap = 0; i < trips + stages; i++) {
        if (lap) wait(full + stage, (lap - 1) & 1);
        if (i < trips) {
            expect(full + stage, rows * bytes);
            tile_load(pool + stage * max(1024, rows * bytes), &map, i % 8 * 128, blockIdx.x / spread * rows, full + stage);
        }
        if (++stage == stages) stage = 0, lap++;
    }
}

// Batches of eight tiles, two batches in flight, with few instructions between. Blocks share their
// tiles with `sharers` others, which are their neighbours or lie evenly over the grid.
__global__ void tile_streams(const __grid_constant__ CUtensorMap map, int bytes, int trips, int sharers, bool neighbours) {
    __shared__ uint64_t full[2];
    if (!elected()) return;
    init(full, 1), init(full + 1, 1);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    int row = (neighbours ? blockIdx.x / sharers : blockIdx.x % (gridDim.x / sharers)) * 64;
#pragma unroll 1
    for (int i = 0; i < trips + 2; i++) {
        if (i >= 2) wait(full + i % 2, (i / 2 - 1) & 1);
        if (i >= trips) continue;
        expect(full + i % 2, 8 * bytes);
        for (int k = 0; k < 8; k++) tile_load(pool + (i % 2 * 8 + k) * 8192, &map, (i % 2 * 8 + k) * 128, row, full + i % 2);
    }
}

// Each block of a cluster fetches its share of four tiles for all.
__global__ void multicasts(const __grid_constant__ CUtensorMap map, int blocks, int trips) {
    __shared__ uint64_t full;
    int rows = 256 / blocks, rank = block_rank();
    init(&full, 1);
    fence_async();
    for (int i = 0; i < trips; i++) {
        expect(&full, 4 * 256 * 128);
        cluster_sync();
        for (int tile = 0; tile < 4; tile++)
            tile_multicast(pool + (tile * 256 + rank * rows) * 128, &map, tile * 128, blockIdx.x * rows, &full, (1 << blocks) - 1);
        wait(&full, i & 1);
    }
    cluster_sync();
}

template <bool read, int pending> __global__ void bulk_stores(char *to, int bytes, int trips, size_t span) {
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        bulk_store(to + blockIdx.x * span + ((size_t)i * bytes & (span - 1)), pool, bytes);
        commit_stores();
        read ? wait_until_stores_have_read<pending>() : wait_for_stores<pending>();
    }
    wait_for_stores<0>();
}

__global__ void fences(int trips) {
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        ((volatile int *)pool)[threadIdx.x] = i;
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
}

template <bool relaxed> __global__ void cluster_barriers(int trips) {
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        if (relaxed)
            asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
        else
            cluster_sync();
    }
}

template <int chains> __global__ void remote_loads(uint32_t *out, int trips) {
    for (int k = 0; k < chains; k++) ((uint32_t *)pool)[k * blockDim.x + threadIdx.x] = 0;
    cluster_sync();
    uint32_t base = in_block(shared(pool) + 4 * threadIdx.x, block_rank() ^ 1), at[chains] = {}, all = 0;
#pragma unroll 1
    for (int i = 0; i < trips; i++)
        for (int k = 0; k < chains; k++)
            asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(at[k]) : "r"(base + at[k] + 4 * k * blockDim.x));
    for (uint32_t each : at) all |= each;
    if (all) *out = all;
    cluster_sync();
}

__global__ void remote_stores(int trips) {
    cluster_sync();
    uint32_t base = in_block(shared(pool) + 16 * threadIdx.x, block_rank() ^ 1);
#pragma unroll 4
    for (int i = 0; i < trips; i++) asm volatile("st.shared::cluster.v4.u32 [%0], {%1, %1, %1, %1};" ::"r"(base), "r"(i));
    cluster_sync();
}

// Each lane has a sector of its own, or all share a line.
template <bool atomic> __global__ void remote_words(int stride, int trips) {
    cluster_sync();
    int *word = cooperative_groups::this_cluster().map_shared_rank((int *)pool, block_rank() ^ 1) + threadIdx.x * stride;
#pragma unroll 4
    for (int i = 0; i < trips; i++)
        if (atomic)
            atomicAdd(word, i);
        else
            *(volatile int *)word = i;
    cluster_sync();
}

__global__ void nothing() {}

template <int chains> __global__ void fetches(cudaTextureObject_t texture, int *out, int trips) {
    int at[chains] = {}, all = 0;
#pragma unroll 1
    for (int i = 0; i < trips; i++)
        for (int k = 0; k < chains; k++) at[k] = tex1Dfetch<int>(texture, at[k] + threadIdx.x + 32 * k);
    for (int each : at) all |= each;
    if (all) *out = all;
}

template <int chains> __global__ void samples(cudaTextureObject_t texture, float *out, int trips) {
    float at[chains] = {}, all = 0;
#pragma unroll 1
    for (int i = 0; i < trips; i++)
        for (int k = 0; k < chains; k++) at[k] = tex2D<float>(texture, at[k] + threadIdx.x % 32 + 0.25f, threadIdx.x / 32 + k);
    for (float each : at) all += each;
    if (all) *out = all;
}

#define RUN(kernel, shape, ...) (printf("%s\n", name), launch(kernel, shape, ##__VA_ARGS__))
#define NAME(...) snprintf(name, sizeof name, __VA_ARGS__)
static char name[80], *data, *noise;

template <typename Product> void time_products(const char *form, bool thorough) {
    uint32_t *out = (uint32_t *)data;
    NAME("wgmma %s alone", form), RUN((products<Product, 1, 0>), (Shape{1, 128, 96 << 10}), out, 200, 4);
    NAME("wgmma %s stream", form), RUN((products<Product, 8, 1>), (Shape{1, 128, 96 << 10}), out, 100, 4);
    if (!thorough) return;
    NAME("wgmma %s two groups", form), RUN((products<Product, 4, 0>), (Shape{1, 256, 96 << 10}), out, 100, 8);
    NAME("wgmma %s beside loads", form), RUN((products<Product, 8, 1>), (Shape{1, 384, 96 << 10}), out, 100, 4);
}

void time_products() {
#define BOTH(n, thorough) time_products<Ss##n>("ss" #n, thorough), time_products<Rs##n>("rs" #n, thorough)
    BOTH(8, false), BOTH(16, false), BOTH(32, false), BOTH(64, true), BOTH(128, true), BOTH(256, false);
#define ONE(Form) time_products<Form>(#Form, false)
    ONE(Tf32), ONE(Bf16), ONE(Sum16), ONE(Fp8), ONE(Int8), ONE(Bits), ONE(SparseSs), ONE(SparseRs);
}

void time_barriers() {
    for (unsigned threads : {1, 32, 128, 1024}) NAME("mbarrier of %u", threads), RUN(round_trip, (Shape{1, threads}), 500);
    for (unsigned threads : {32, 256}) NAME("cuda::barrier of %u", threads), RUN(library_barrier, (Shape{1, threads}), 500);
    for (int delay : {0, 64, 1024}) NAME("ping-pong %d", delay), RUN(ping_pong<false>, (Shape{1, 64}), 200, delay, (float *)data);
    NAME("ping-pong remote"), RUN(ping_pong<true>, (Shape{2, 32, 120 << 10, 2}), 200, 0, (float *)data);
    NAME("fence.proxy.async"), RUN(fences, (Shape{1, 32, 1024}), 500);
}

void time_copies() {
    const size_t room = 200 << 10;
    for (int bytes : {16, 1024, 4096, 16384})
        for (int stages : {1, 8})
            NAME("bulk load %d x%d", bytes, stages), RUN(bulk_loads, (Shape{1, 1, room}), data, bytes, stages, 256, 32768);
    for (int stages : {1, 2, 8}) {
        NAME("bulk load L2 x%d", stages), RUN(bulk_loads, (Shape{132, 1, room}), data, 16384, stages, 128, 65536);
        NAME("bulk load DRAM x%d", stages), RUN(bulk_loads, (Shape{132, 1, room}), data, 16384, stages, 32, 1 << 19);
    }
    for (int bytes : {16, 32, 64, 128})
        for (int rows : {8, 128})
            for (int stages : {1, 8}) {
                auto map = tile_map(data, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, 32768, 1024, rows, bytes,
                                    bytes == 128 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_NONE);
                NAME("tile load %dx%d x%d", rows, bytes, stages), RUN(tile_loads, (Shape{1, 1, room}), map, rows, bytes, stages, 256, 1);
                if (bytes < 128 || rows < 128 || stages < 8) continue;
                for (int spread : {1, 4, 132})
                    NAME("tile load by %d SMs each", spread), RUN(tile_loads, (Shape{132, 1, room}), map, rows, bytes, stages, 128, spread);
            }
    for (unsigned blocks : {2, 4}) {
        auto map = tile_map(data, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, 32768, 1024, 256 / blocks, 128, CU_TENSOR_MAP_SWIZZLE_128B);
        for (unsigned grid : {blocks, 120u})
            NAME("multicast to %u of %u", blocks, grid), RUN(multicasts, (Shape{grid, 1, room, blocks}), map, blocks, 20);
    }
    for (int bytes : {16, 1024, 16384}) {
        NAME("bulk store %d read", bytes), RUN((bulk_stores<true, 0>), (Shape{1, 1, room}), data, bytes, 100, 32768);
        NAME("bulk store %d done", bytes), RUN((bulk_stores<false, 0>), (Shape{1, 1, room}), data, bytes, 100, 32768);
        NAME("bulk store %d x4", bytes), RUN((bulk_stores<true, 3>), (Shape{1, 1, room}), data, bytes, 100, 32768);
    }
    NAME("bulk store DRAM"), RUN((bulk_stores<true, 3>), (Shape{132, 1, room}), data, 16384, 32, 1 << 19);
}

void time_streams() {
    const size_t room = 200 << 10;
    for (char *from : {data, noise})
        for (int rows : {1, 64}) {
            auto map = tile_map(from, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, 16384, 2048, rows, 128, CU_TENSOR_MAP_SWIZZLE_128B);
            for (unsigned grid : {1, 16})
                NAME("stream of %d rows of %s by %u", rows, from == data ? "zeros" : "noise", grid),
                    RUN(tile_streams, (Shape{grid, 32, room}), map, rows * 128, 64, 1, true);
            for (int sharers = 1; rows > 1 && from == noise && sharers <= 128; sharers *= sharers == 16 ? 8 : 2)
                for (bool neighbours : {true, false})
                    NAME("stream shared by %d %s", sharers, neighbours ? "neighbours" : "others"),
                        RUN(tile_streams, (Shape{128, 32, room}), map, rows * 128, 32, sharers, neighbours);
        }
}

void time_clusters() {
    const size_t room = 120 << 10;
    for (unsigned blocks : {2, 8})
        for (unsigned threads : {32, 128, 256, 512, 1024}) {
            NAME("cluster barrier %ux%u", blocks, threads), RUN(cluster_barriers<false>, (Shape{blocks, threads, room, blocks}), 100);
            NAME("cluster barrier %ux%u relaxed", blocks, threads), RUN(cluster_barriers<true>, (Shape{blocks, threads, room, blocks}), 100);
        }
    NAME("remote load"), RUN(remote_loads<1>, (Shape{2, 32, room, 2}), (uint32_t *)data, 200);
    for (unsigned grid : {2, 132}) {
        NAME("remote loads by %u", grid), RUN(remote_loads<8>, (Shape{grid, 1024, room, 2}), (uint32_t *)data, 30);
        NAME("remote stores by %u", grid), RUN(remote_stores, (Shape{grid, 512, room, 2}), 100);
    }
    for (unsigned grid : {2, 128})
        for (int stride : {1, 9, 33}) {
            NAME("remote words by %u, %d apart", grid, stride), RUN(remote_words<false>, (Shape{grid, 512, room, 2}), stride, 32);
            NAME("remote atomics by %u, %d apart", grid, stride), RUN(remote_words<true>, (Shape{grid, 512, room, 2}), stride, 32);
        }
    for (unsigned blocks : {1, 2, 4, 8}) NAME("empty clusters of %u", blocks), RUN(nothing, (Shape{8192, 128, 0, blocks}));
}

void time_textures() {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, cudaCreateChannelDesc<int>(), 1 << 20};
    cudaTextureDesc sampler = {};
    cudaTextureObject_t texture;
    require(cudaCreateTextureObject(&texture, &resource, &sampler, NULL), "texture");
    NAME("tex1Dfetch"), RUN(fetches<1>, (Shape{1, 32}), texture, (int *)data, 300);
    NAME("tex1Dfetch stream"), RUN(fetches<4>, (Shape{1, 1024}), texture, (int *)data, 50);
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {data, cudaCreateChannelDesc<float>(), 128, 128, 512};
    for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
        sampler.filterMode = filter;
        require(cudaCreateTextureObject(&texture, &resource, &sampler, NULL), "texture");
        NAME("tex2D %d", filter), RUN(samples<1>, (Shape{1, 32}), texture, (float *)data, 300);
        NAME("tex2D %d stream", filter), RUN(samples<4>, (Shape{1, 1024}), texture, (float *)data, 50);
    }
}

int main() {
    require(cudaMalloc(&data, 80 << 20), "cudaMalloc");
    cudaMemset(data, 0, 80 << 20);
    std::vector<int> words(8 << 20);
    for (int &word : words) word = rand();
    require(cudaMalloc(&noise, 32 << 20), "cudaMalloc");
    cudaMemcpy(noise, words.data(), 32 << 20, cudaMemcpyDefault);
    time_products();
    time_barriers();
    time_copies();
    time_streams();
    time_clusters();
    time_textures();
}

// Bulk and tensor copies, and clusters.
#include "../../../workloads/silicon/hopper/hopper.cuh"
#include "check.h"

enum { ROOM = 16384 };
#define LOAD(rank, ...) "cp.async.bulk.tensor." #rank "d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {" #__VA_ARGS__ "}], [%2];"
#define STORE(rank, ...) "cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group [%1, {" #__VA_ARGS__ "}], [%0];"
#define OPERANDS ::"r"(shared(pool)), "l"(&map), "r"(shared(&full)), "r"(at.x), "r"(at.y), "r"(at.z), "r"(at.w), "r"(1) : "memory"

__global__ void load_box(const __grid_constant__ CUtensorMap map, int rank, int4 at, int bytes, uint32_t *out) {
    __shared__ uint64_t full;
    for (int i = threadIdx.x; i < ROOM / 4; i += blockDim.x) ((uint32_t *)pool)[i] = 7;
    if (threadIdx.x == 0) init(&full, 1);
    fence_async();
    __syncthreads();
    if (threadIdx.x < 32 && elected()) {
        asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
        if (rank == 2) asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%1, {%3, %4}];" OPERANDS);
        expect(&full, bytes);
        if (rank == 1) asm volatile(LOAD(1, %3) OPERANDS);
        if (rank == 2) asm volatile(LOAD(2, %3, %4) OPERANDS);
        if (rank == 3) asm volatile(LOAD(3, %3, %4, %5) OPERANDS);
        if (rank == 5) asm volatile(LOAD(5, %3, %4, %5, %6, %7) OPERANDS);
    }
    wait(&full, 0);
    for (int i = threadIdx.x; i < ROOM / 4; i += blockDim.x) out[i] = ((uint32_t *)pool)[i];
}

__global__ void store_box(const __grid_constant__ CUtensorMap map, int rank, int4 at, bool adds) {
    __shared__ uint64_t full;
    for (int i = threadIdx.x; i < ROOM / 4; i += blockDim.x) ((float *)pool)[i] = i;
    fence_async();
    __syncthreads();
    if (threadIdx.x) return;
    if (adds) asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%1, {%3, %4}], [%0];" OPERANDS);
    else if (rank == 2) asm volatile(STORE(2, %3, %4) OPERANDS);
    else asm volatile(STORE(3, %3, %4, %5) OPERANDS);
    commit_stores();
    wait_for_stores<0>();
}

// The loaded words choose where the next copy reads.
__global__ void bulk(const uint32_t *in, uint32_t *out, float *sums) {
    __shared__ uint64_t full;
    init(&full, 1);
    fence_async();
    uint32_t *words = (uint32_t *)pool, next = 4 * blockIdx.x;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], 256;" ::"l"(in));
    for (int i = 0; i < 4; i++) {
        asm volatile("mbarrier.expect_tx.shared.b64 [%0], 272;" ::"r"(shared(&full)));
        bulk_load(words + 68 * i, in + next, 272, &full);
        arrive(&full);
        wait(&full, i & 1);
        next = words[68 * i + 9] * 4;
    }
    bulk_store(out + 64 + blockIdx.x * 272, words, 4 * 272);
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.max.s32 [%0], [%1], 128;" ::"l"(out), "r"(shared(pool)));
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u64 [%0], [%1], 128;" ::"l"(out + 32), "r"(shared(pool)));
    for (int i = 0; i < 8; i++) ((float *)pool)[512 + i] = words[i];
    fence_async();
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 32;" ::"l"(sums), "r"(shared(pool + 2048)));
    commit_stores();
    wait_until_stores_have_read<0>();
}

// Makes a map of its own from another, as Triton and grouped GEMMs do.
__global__ void remap(const __grid_constant__ CUtensorMap old, CUtensorMap *made, void *data, uint32_t *out) {
    __shared__ CUtensorMap draft;
    __shared__ uint64_t full;
    ((uint32_t *)&draft)[threadIdx.x] = ((const uint32_t *)&old)[threadIdx.x];
    __syncwarp();
#define REPLACE(field, rest) asm volatile("tensormap.replace.tile." field " [%0], " rest ";" ::"r"(shared(&draft)), "l"(data) : "memory")
    if (threadIdx.x == 0) {
        REPLACE("global_address.shared::cta.b1024.b64", "%1");
        REPLACE("rank.shared::cta.b1024.b32", "1");
        REPLACE("box_dim.shared::cta.b1024.b32", "0, 16");
        REPLACE("box_dim.shared::cta.b1024.b32", "1, 24");
        REPLACE("global_dim.shared::cta.b1024.b32", "0, 30");
        REPLACE("global_dim.shared::cta.b1024.b32", "1, 20");
        REPLACE("global_stride.shared::cta.b1024.b64", "0, 160");
        REPLACE("element_stride.shared::cta.b1024.b32", "1, 2");
        REPLACE("elemtype.shared::cta.b1024.b32", "7");
        REPLACE("interleave_layout.shared::cta.b1024.b32", "0");
        REPLACE("swizzle_mode.shared::cta.b1024.b32", "2");
        REPLACE("fill_mode.shared::cta.b1024.b32", "1");
        init(&full, 1);
    }
    __syncwarp();
    asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
                 ::"l"(made), "r"(shared(&draft)) : "memory");
    asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(made) : "memory");
    if (threadIdx.x == 0) expect(&full, 12 * 64), tile_load(pool, made, 16, 2, &full);
    wait(&full, 0);
    for (int i = threadIdx.x; i < 192; i += 32) out[i] = ((uint32_t *)pool)[i];
}

__global__ void places(uint32_t *out) {
    auto cluster = cooperative_groups::this_cluster();
    auto grid = cooperative_groups::this_grid();
    uint32_t explicitly, rank;
    asm("{.reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p;}" : "=r"(explicitly));
    asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(rank) : "r"(in_block(shared(pool), cluster.num_blocks() - 1)));
    dim3 sizes[] = {cluster.block_index(), cluster.dim_blocks(), grid.cluster_index(), grid.dim_clusters(),
                    {cluster.block_rank(), cluster.num_blocks(), explicitly},
                    {rank, __isClusterShared(cluster.map_shared_rank(pool, 0)), __isShared(cluster.map_shared_rank(pool, 0))}};
    for (int i = 0; i < 6; i++) ((dim3 *)out)[grid.block_rank() * 6 + i] = sizes[i];
}

__global__ void __cluster_dims__(4) exchange(const int *in, int *out) {
    __shared__ int own[64], bins[16];
    __shared__ float total;
    auto cluster = cooperative_groups::this_cluster();
    int id = blockIdx.x * 64 + threadIdx.x, rank = cluster.block_rank();
    own[threadIdx.x] = in[id];
    bins[threadIdx.x % 16] = total = 0;
    cluster.sync();
    int value = cluster.map_shared_rank(own, (rank + threadIdx.x) % 4)[63 - threadIdx.x];
    atomicAdd(cluster.map_shared_rank(bins, value % 4) + value / 4 % 16, 1);
    atomicAdd(cluster.map_shared_rank(&total, 0), (float)value);
    cluster.barrier_wait(cluster.barrier_arrive());
    cluster.map_shared_rank(own, (rank + 1) % 4)[threadIdx.x] = in[value] + bins[threadIdx.x % 16];
    cluster.sync();
    out[id] = own[threadIdx.x] + total;
}

__global__ void broadcast(const __grid_constant__ CUtensorMap map, const uint32_t *in, uint32_t *out) {
    __shared__ uint64_t full, done;
    uint32_t rank = block_rank(), other = rank ^ 1;
    if (threadIdx.x == 0) init(&full, 1), init(&done, 2), expect(&full, 2048 + 256 + 32 * 12);
    ((uint32_t *)pool)[1024 + threadIdx.x] = threadIdx.x * blockIdx.x;
    asm volatile("fence.mbarrier_init.release.cluster;");
    fence_async();
    cluster_sync();
    uint32_t theirs = in_block(shared(pool), other), their_barrier = in_block(shared(&full), other);
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%1, 5}, [%2];"
                 ::"r"(theirs + 2304 + 8 * threadIdx.x), "r"(blockIdx.x), "r"(their_barrier));
    asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], 3, [%1];"
                 ::"r"(theirs + 4096 + 31 * 4), "r"(their_barrier));
    if (threadIdx.x == 0) {
        tile_multicast(pool + 1024 * rank, &map, 0, 8 * blockIdx.x, &full, 3);
        asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 112, [%2];"
                     ::"r"(theirs + 2048), "r"(shared(pool + 4096)), "r"(their_barrier));
        if (rank)
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 144, [%2], %3;"
                         ::"r"(shared(pool + 2160)), "l"(in), "r"(shared(&full)), "h"((uint16_t)3));
    }
    wait(&full, 0);
    if (threadIdx.x < 2) arrive_at(&done, threadIdx.x);
    wait(&done, 0);
    for (int i = threadIdx.x; i < 640; i += 32) out[blockIdx.x * 640 + i] = ((uint32_t *)pool)[i] + ((uint32_t *)pool)[1024 + 31];
    cluster_sync();
}

struct Box {
    CUtensorMapDataType type;
    int element_bytes, rank;
    cuuint32_t sizes[5], steps[5];
    CUtensorMapSwizzle swizzle;
    int4 at;
    bool nan;
};

CUresult encode(CUtensorMap *map, void *data, const Box &box) {
    cuuint64_t sizes[] = {50, 20, 5, 3, 2}, strides[] = {416, 416 * 20, 416 * 100, 416 * 300};
    return cuTensorMapEncodeTiled(map, box.type, box.rank, data, sizes, strides, box.sizes, box.steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                  box.swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, (CUtensorMapFloatOOBfill)box.nan);
}

void check_boxes(uint32_t *out) {
#define TYPE(name, bytes) CU_TENSOR_MAP_DATA_TYPE_##name, bytes
#define SWIZZLE(name) CU_TENSOR_MAP_SWIZZLE_##name
    const Box boxes[] = {{TYPE(UINT8, 1), 1, {64}, {1}, SWIZZLE(NONE), {16}},
                         {TYPE(FLOAT32, 4), 2, {12, 9}, {1, 1}, SWIZZLE(NONE), {44, 15}},
                         {TYPE(FLOAT32, 4), 2, {32, 16}, {1, 1}, SWIZZLE(128B), {-8, -3}, true},
                         {TYPE(FLOAT16, 2), 2, {32, 24}, {1, 1}, SWIZZLE(64B), {24, 2}, true},
                         {TYPE(BFLOAT16, 2), 2, {16, 16}, {1, 3}, SWIZZLE(32B), {8, 7}, true},
                         {TYPE(TFLOAT32, 4), 2, {8, 8}, {1, 1}, SWIZZLE(NONE), {0, 0}},
                         {TYPE(INT32, 4), 2, {8, 12}, {1, 1}, SWIZZLE(128B), {4, 1}},
                         {TYPE(FLOAT64, 8), 3, {16, 8, 4}, {1, 1, 1}, SWIZZLE(128B), {40, 14, 2}, true},
                         {TYPE(UINT16, 2), 5, {8, 3, 4, 2, 2}, {1, 1, 2, 1, 1}, SWIZZLE(NONE), {8, 1, 1, 2}}};
    CUtensorMap map;
    for (const Box &box : boxes) {
        float *data = random_on_device<float>(104 * 600, 1 << 20, 3);
        CHECK(encode(&map, data, box));
        int bytes = box.element_bytes;
        for (int i = 0; i < box.rank; i++) bytes *= (box.sizes[i] + box.steps[i] - 1) / box.steps[i];
        launch(load_box, {1, 64, ROOM}, map, box.rank, box.at, bytes, out);
        show("load", out, ROOM / 4);
        if (box.rank < 2 || box.rank > 3 || box.at.x < 0) continue;
        launch(store_box, {1, 64, ROOM}, map, box.rank, box.at, false);
        if (box.rank == 2 && box.type != CU_TENSOR_MAP_DATA_TYPE_TFLOAT32) launch(store_box, {1, 64, ROOM}, map, 2, box.at, true);
        show("store", data, 104 * 600);
    }
    const Box wrong[] = {{TYPE(FLOAT32, 4), 2, {3, 8}, {1, 1}}, {TYPE(FLOAT32, 4), 2, {4, 257}, {1, 1}},
                         {TYPE(FLOAT32, 4), 2, {64, 8}, {1, 1}, SWIZZLE(128B)}, {TYPE(FLOAT32, 4), 2, {4, 8}, {1, 9}},
                         {TYPE(INT32, 4), 2, {4, 8}, {1, 1}, SWIZZLE(NONE), {}, true}, {TYPE(FLOAT32, 4), 0}};
    for (const Box &box : wrong) printf("refused %d\n", encode(&map, out, box));
    printf("misaligned %d\n", encode(&map, out + 1, boxes[0]));
}

int main() {
    uint32_t *in = random_on_device<uint32_t>(8192, 1000), *out = zeros_on_device<uint32_t>(8192);
    float *sums = zeros_on_device<float>(8);
    launch(bulk, {3, 1, ROOM}, in, out, sums);
    show("bulk", out, 8192), show("sums", sums, 8);
    check_boxes(out);
    CUtensorMap map = tile_map(in, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 256, 32, 8, 32, CU_TENSOR_MAP_SWIZZLE_128B);
    launch(remap, {1, 32, ROOM}, map, (CUtensorMap *)zeros_on_device<int>(32), in + 64, out);
    show("remap", out, 192);
    for (dim3 cluster : {dim3(1), dim3(2, 3, 1), dim3(1, 2, 2)}) {
        launch(places, {{4, 6, 2}, 1, 16, cluster}, out);
        show("places", out, 48 * 18);
    }
    exchange<<<12, 64>>>((int *)in, (int *)out);
    show("exchange", out, 768);
    exchange<<<6, 64>>>((int *)in, (int *)out);
    printf("uneven %d\n", cudaGetLastError());
    launch(broadcast, {4, 32, ROOM, 2}, map, in, out);
    show("broadcast", out, 2560);
    for (int smem : {0, 100 << 10, 200 << 10})
        for (unsigned blocks : {1, 2, 3, 4, 8, 16}) {
            cudaFuncSetAttribute(places, cudaFuncAttributeMaxDynamicSharedMemorySize, smem);
            cudaFuncSetAttribute(places, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
            cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
            cluster.val.clusterDim = {blocks, 1, 1};
            cudaLaunchConfig_t config = {48, 128, (size_t)smem, 0, &cluster, 1};
            int count = 0, largest = 0;
            CHECK(cudaOccupancyMaxActiveClusters(&count, places, &config));
            CHECK(cudaOccupancyMaxPotentialClusterSize(&largest, places, &config));
            printf("%d clusters of %u, at most %d\n", count, blocks, largest);
        }
}

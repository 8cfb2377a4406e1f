// Hopper's asynchronous instructions as functions, for the programs here and in tests/programs.
#pragma once
#include <cooperative_groups.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <cuda_fp16.h>
#include <vector>

#define DEVICE __device__ __forceinline__

extern __shared__ __align__(1024) unsigned char pool[];

DEVICE uint32_t shared(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

DEVICE uint32_t in_block(uint32_t address, uint32_t rank) {
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
    return address;
}

DEVICE uint32_t block_rank() {
    return cooperative_groups::this_cluster().block_rank();
}

DEVICE void cluster_sync() {
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

DEVICE bool elected() {
    uint32_t chosen;
    asm volatile("{.reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p;}" : "=r"(chosen));
    return chosen;
}

DEVICE void fence_async() {
    asm volatile("fence.proxy.async;" ::: "memory");
}

DEVICE void init(uint64_t *barrier, uint32_t count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(barrier)), "r"(count) : "memory");
}

DEVICE void arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(barrier)) : "memory");
}

DEVICE void arrive_at(uint64_t *barrier, uint32_t rank) {
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(in_block(shared(barrier), rank)) : "memory");
}

DEVICE void expect(uint64_t *barrier, uint32_t bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(barrier)), "r"(bytes) : "memory");
}

DEVICE void wait(uint64_t *barrier, uint32_t parity) {
    asm volatile("{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}"
                 ::"r"(shared(barrier)), "r"(parity) : "memory");
}

DEVICE void bulk_load(void *to, const void *from, uint32_t bytes, uint64_t *barrier) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 ::"r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)) : "memory");
}

DEVICE void bulk_store(void *to, const void *from, uint32_t bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 ::"l"(to), "r"(shared(from)), "r"(bytes) : "memory");
}

DEVICE void tile_load(void *to, const CUtensorMap *map, int x, int y, uint64_t *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(shared(to)), "l"(map), "r"(x), "r"(y), "r"(shared(barrier)) : "memory");
}

DEVICE void tile_multicast(void *to, const CUtensorMap *map, int x, int y, uint64_t *barrier, uint16_t ranks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1, {%2, %3}], [%4], %5;"
                 ::"r"(shared(to)), "l"(map), "r"(x), "r"(y), "r"(shared(barrier)), "h"(ranks) : "memory");
}

DEVICE void tile_store(const CUtensorMap *map, int x, int y, const void *from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 ::"l"(map), "r"(x), "r"(y), "r"(shared(from)) : "memory");
}

DEVICE void commit_stores() {
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

template <int pending> DEVICE void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group %0;" ::"n"(pending) : "memory");
}

template <int pending> DEVICE void wait_until_stores_have_read() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

DEVICE void begin_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

DEVICE void commit_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int pending> DEVICE void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

template <int regs> DEVICE void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(regs));
}

template <int regs> DEVICE void give_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(regs));
}

enum Swizzle { SWIZZLE_NONE, SWIZZLE_128, SWIZZLE_64, SWIZZLE_32 };

DEVICE uint64_t descriptor(const void *start, uint32_t leading = 16, uint32_t stride = 1024, int swizzle = SWIZZLE_128) {
    return (shared(start) & 0x3ffff) >> 4 | uint64_t(leading >> 4) << 16 | uint64_t(stride >> 4) << 32 |
           uint64_t(swizzle) << 62;
}

// A product reads either `a` or `fragment`.
struct Factors {
    uint64_t a, b;
    uint32_t adds, fragment[4], metadata;
};

#define SUMS_2 "%8, %9"
#define SUMS_4 SUMS_2 ", %10, %11"
#define SUMS_8 SUMS_4 ", %12, %13, %14, %15"
#define SUMS_16 SUMS_8 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define SUMS_32 SUMS_16 ", %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39"
#define SUMS_64 SUMS_32 ", %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, " \
    "%59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71"
#define SUMS_128 SUMS_64 ", %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, " \
    "%91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, " \
    "%109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, " \
    "%125, %126, %127, %128, %129, %130, %131, %132, %133, %134, %135"
#define TIE_2(i) "+r"(d[i]), "+r"(d[i + 1])
#define TIE_4(i) TIE_2(i), TIE_2(i + 2)
#define TIE_8(i) TIE_4(i), TIE_4(i + 4)
#define TIE_16(i) TIE_8(i), TIE_8(i + 8)
#define TIE_32(i) TIE_16(i), TIE_16(i + 16)
#define TIE_64(i) TIE_32(i), TIE_32(i + 32)
#define TIE_128(i) TIE_64(i), TIE_64(i + 64)
#define SS "%0, %1"
#define RS "{%3, %4, %5, %6}, %1"

// Declares one form of wgmma, whose sums take `count` registers of each thread.
#define PRODUCT(Name, count, form, sources, rest)                                                                  \
    struct Name {                                                                                                  \
        static constexpr int words = count;                                                                        \
        static DEVICE void run(uint32_t (&d)[count], Factors f) {                                                  \
            asm volatile("{.reg .pred p; setp.ne.b32 p, %2, 0; wgmma.mma_async" form " {" SUMS_##count "}, " sources \
                         ", p" rest ";}"                                                                           \
                         : "+l"(f.a), "+l"(f.b), "+r"(f.adds), "+r"(f.fragment[0]), "+r"(f.fragment[1]),            \
                           "+r"(f.fragment[2]), "+r"(f.fragment[3]), "+r"(f.metadata), TIE_##count(0));             \
        }                                                                                                          \
    }

#define HALF_PRODUCTS(n, count)                                                                                    \
    PRODUCT(Ss##n, count, ".sync.aligned.m64n" #n "k16.f32.f16.f16", SS, ", 1, 1, 0, 0");                          \
    PRODUCT(Rs##n, count, ".sync.aligned.m64n" #n "k16.f32.f16.f16", RS, ", 1, 1, 0")
HALF_PRODUCTS(8, 4);
HALF_PRODUCTS(16, 8);
HALF_PRODUCTS(32, 16);
HALF_PRODUCTS(64, 32);
HALF_PRODUCTS(128, 64);
HALF_PRODUCTS(256, 128);

inline void require(int status, const char *what) {
    if (status) printf("%s: error %d\n", what, status), exit(1);
}

// Of a matrix whose rows have `columns` elements.
inline CUtensorMap tile_map(void *data, CUtensorMapDataType type, int element_bytes, uint64_t rows, uint64_t columns,
                            uint32_t box_rows, uint32_t box_columns, CUtensorMapSwizzle swizzle) {
    CUtensorMap map;
    cuuint64_t sizes[] = {columns, rows}, strides[] = {columns * element_bytes};
    cuuint32_t box[] = {box_columns, box_rows}, steps[] = {1, 1};
    require(cuTensorMapEncodeTiled(&map, type, 2, data, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                   swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
            "cuTensorMapEncodeTiled");
    return map;
}

struct Shape {
    dim3 grid, block;
    size_t smem = 0;
    dim3 cluster = 1;
};

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), Shape shape, Arguments... arguments) {
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)shape.smem), "smem");
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {shape.cluster.x, shape.cluster.y, shape.cluster.z};
    cudaLaunchConfig_t config = {shape.grid, shape.block, shape.smem, 0, &cluster,
                                 shape.cluster.x * shape.cluster.y * shape.cluster.z > 1};
    require(cudaLaunchKernelEx(&config, kernel, arguments...), "launch");
    require(cudaDeviceSynchronize(), "kernel");
}

// The module that the fuzzers of cubins, tensor maps and the channel load. To build it again:
//   nvcc -O3 -arch=sm_90a -cubin module.cu && cuobjdump -sass -res-usage -elf module.cubin
// The listing is kept as module.listing.
#include <cstdio>

__constant__ int steps[4] = {1, 2, 3, 4};
__device__ int total, weights[2] = {5, 7};
__device__ int *chosen = weights + 1;

__device__ __noinline__ int weighted(int value) {
    return value * *chosen + steps[value & 3];
}

extern "C" __global__ void gather(int *out, const int *in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    atomicAdd(&total, out[in[i]] = weighted(i));
    if (i > 0) return;
    void *room = malloc(count);
    printf("%d %s\n", total, room ? "room" : "none");
    free(room);
}

struct alignas(64) Copy {
    char map[128];
    int at[5], rank, offset, bytes;
};

#define THERE_AND_BACK(RANK, CORNER)                                                               \
    asm volatile("cp.async.bulk.tensor." #RANK "d.shared::cluster.global.mbarrier::complete_tx::"  \
                 "bytes [%0], [%1, " CORNER "], [%2];"                                             \
                 "cp.async.bulk.tensor." #RANK "d.global.shared::cta.bulk_group [%1, " CORNER      \
                 "], [%0];"                                                                        \
                 "cp.reduce.async.bulk.tensor." #RANK                                              \
                 "d.global.shared::cta.add.bulk_group [%1, " CORNER "], [%0];" ::"r"(tile),        \
                 "l"(&copy), "r"(barrier), "r"(copy.at[0]), "r"(copy.at[1]), "r"(copy.at[2]),      \
                 "r"(copy.at[3]), "r"(copy.at[4])                                                  \
                 : "memory")

extern "C" __global__ void copy_box(const __grid_constant__ Copy copy) {
    __shared__ alignas(1024) char room[16 << 10];
    unsigned barrier = __cvta_generic_to_shared(room), tile = barrier + 1024 + copy.offset;
    asm volatile("mbarrier.init.shared.b64 [%0], 1;"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(copy.bytes));
    if (copy.rank == 1) THERE_AND_BACK(1, "{%3}");
    if (copy.rank == 2) THERE_AND_BACK(2, "{%3, %4}");
    if (copy.rank == 3) THERE_AND_BACK(3, "{%3, %4, %5}");
    if (copy.rank == 5) THERE_AND_BACK(5, "{%3, %4, %5, %6, %7}");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
}

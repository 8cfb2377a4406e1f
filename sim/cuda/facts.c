// What a program learns when it asks about the device or a kernel.
#include "base/arithmetic.h"
#include "cuda/state.h"

#include <stdio.h>

enum { PLAIN_SHARED_BYTES = 48 << 10, KHZ_PER_MHZ = 1000 };

DeviceFacts device_facts_of(const Hardware *hardware) {
    int architecture = hardware_architecture(hardware);
    int64_t most_shared = hardware->sm.shared_bytes - hardware->shared.reserved_bytes;
    int64_t block = hardware->sm.max_threads_per_block;
    // Programs work out the peak as twice this clock times the bus's width.
    int64_t memory_khz = hardware->dram.bandwidth_gbs * 1000 * 8 / 2 / hardware->dram.bus_bits;
    const int64_t values[ATTRIBUTE_COUNT] = {
        [MAX_THREADS_PER_BLOCK] = block,
        [BLOCK_LIMIT_X] = block,
        [BLOCK_LIMIT_Y] = block,
        [BLOCK_LIMIT_Z] = MAX_BLOCK_Z,
        [GRID_LIMIT_X] = MAX_GRID_X,
        [GRID_LIMIT_Y] = MAX_GRID_YZ,
        [GRID_LIMIT_Z] = MAX_GRID_YZ,
        [SHARED_PER_BLOCK] = min64(PLAIN_SHARED_BYTES, most_shared),
        [CONSTANT_MEMORY] = 64 << 10,
        [THREADS_PER_WARP] = WARP_SIZE,
        [MAX_PITCH] = INT32_MAX,
        [REGISTERS_PER_BLOCK] = hardware->sm.registers,
        [CLOCK_KHZ] = hardware->gpu.clock_mhz * KHZ_PER_MHZ,
        [TEXTURE_ALIGNMENT] = 512,
        [COPIES_OVERLAP] = 1,
        [SM_COUNT] = hardware->gpu.sm_count,
        [CAN_MAP_HOST_MEMORY] = 1,
        [SURFACE_ALIGNMENT] = 512,
        [CONCURRENT_KERNELS] = 1,
        [MEMORY_CLOCK_KHZ] = memory_khz,
        [MEMORY_BUS_BITS] = hardware->dram.bus_bits,
        [L2_BYTES] = hardware->l2.bytes,
        [THREADS_PER_SM] = hardware->sm.max_warps * WARP_SIZE,
        [COPY_ENGINES] = 1,
        [UNIFIED_ADDRESSING] = 1,
        [PITCH_ALIGNMENT] = 32,
        [CAPABILITY_MAJOR] = architecture / 10,
        [CAPABILITY_MINOR] = architecture % 10,
        [STREAM_PRIORITIES] = 1,
        [GLOBAL_L1] = 1,
        [LOCAL_L1] = 1,
        [SHARED_PER_SM] = hardware->sm.shared_bytes,
        [REGISTERS_PER_SM] = hardware->sm.registers,
        [MANAGED_MEMORY] = 1,
        [FP32_OVER_FP64] =
            hardware->pipes[PIPE_FP32].lanes / max64(hardware->pipes[PIPE_FP64].lanes, 1),
        [CONCURRENT_MANAGED_ACCESS] = 1,
        [COOPERATIVE_LAUNCH] = 1,
        [SHARED_PER_BLOCK_OPT_IN] = most_shared,
        [HOST_REGISTER] = 1,
        [BLOCKS_PER_SM] = hardware->sm.max_blocks,
        [RESERVED_SHARED] = hardware->shared.reserved_bytes,
        [MEMORY_POOLS] = 1,
        [CLUSTER_LAUNCH] = hardware->cluster.max_blocks > 0,
        [TENSOR_MAPS] = architecture >= 90,
        [TEXTURE_1D_WIDTH] = 1 << 17,
        [TEXTURE_2D_WIDTH] = 1 << 17,
        [TEXTURE_2D_HEIGHT] = 1 << 16,
        [TEXTURE_3D_WIDTH] = 1 << 14,
        [TEXTURE_3D_HEIGHT] = 1 << 14,
        [TEXTURE_3D_DEPTH] = 1 << 14,
    };
    DeviceFacts facts = {.memory_bytes = (uint64_t)hardware->dram.bytes};
    snprintf(facts.name, sizeof facts.name, "%s", hardware->gpu.name);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        facts.attributes[i] = (int32_t)min64(values[i], INT32_MAX);
    return facts;
}

KernelFacts kernel_facts_of(const Hardware *hardware, const ModuleKernel *kernel) {
    Launch launch = kernel->resources;
    int64_t threads = hardware->sm.max_threads_per_block;
    if (launch.block_bound) threads = min64(threads, launch.block_bound);
    for (; threads > WARP_SIZE; threads -= WARP_SIZE) {
        launch.block = (Dim3){threads, 1, 1};
        if (occupancy_compute(hardware, &launch).limit[RESOURCE_REGISTERS] > 0) break;
    }
    return (KernelFacts){.regs = launch.regs,
                         .static_smem = launch.static_smem,
                         .local_bytes = kernel->local_bytes,
                         .constant_bytes =
                             (int64_t)module_part_bytes(kernel->module, DATA_CONSTANTS),
                         .max_threads = threads,
                         .architecture = kernel->architecture,
                         .argument_bytes = kernel->argument_bytes,
                         .cluster = {(uint32_t)launch.cluster.x, (uint32_t)launch.cluster.y,
                                     (uint32_t)launch.cluster.z}};
}

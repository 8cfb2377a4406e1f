// Whether the GPU takes a launch, with the error that CUDA gives if not.
#include "base/arithmetic.h"
#include "cuda/state.h"
#include "model/clusters.h"

#include <string.h>

static Dim3 dim3_of(const uint32_t size[3]) {
    return (Dim3){size[0], size[1], size[2]};
}

static Launch launch_of(const Device *device, const LaunchFacts *facts) {
    const Hardware *hardware = device->hardware;
    Launch launch = device->kernels.items[facts->kernel].kernel->resources;
    launch.grid = dim3_of(facts->grid);
    launch.block = dim3_of(facts->block);
    if (facts->cluster[0]) launch.cluster = dim3_of(facts->cluster);
    launch.dynamic_smem = (int64_t)(uint32_t)facts->dynamic_smem;
    launch.carveout = NOT_GIVEN;
    // A preference is only a hint, so it leaves room for one block.
    if (facts->carveout_pct >= 0)
        launch.carveout =
            min64(hardware->sm.shared_bytes,
                  max64(hardware->sm.shared_bytes * facts->carveout_pct / 100,
                        launch_shared_bytes(&launch) + hardware->shared.reserved_bytes));
    return launch;
}

static bool check_cluster(const Device *device, const LaunchFacts *facts, const Launch *launch,
                          Error *error) {
    Dim3 compiled = device->kernels.items[facts->kernel].kernel->resources.cluster,
         size = launch->cluster;
    if (!size.x) return true;
    if (!size.y || !size.z) return error_set(error, "its cluster has a size of 0");
    if (compiled.x && memcmp(&compiled, &size, sizeof size) != 0)
        return error_set(error, "its cluster is not that of its __cluster_dims__");
    if (!clusters_check(device->hardware, launch, error)) return false;
    return dim3_count(size) <= PORTABLE_CLUSTER_BLOCKS || facts->allows_large_clusters ||
           error_set(
               error,
               "a cluster of over 8 blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed");
}

int64_t device_occupancy(const Device *device, const LaunchFacts *facts) {
    Launch launch = launch_of(device, facts);
    Error error;
    if (facts->dynamic_smem > facts->most_dynamic_smem) return 0;
    int64_t blocks = occupancy_compute(device->hardware, &launch).blocks_per_sm;
    if (!facts->cluster[0]) return blocks;
    launch.grid = launch.cluster;
    if (!check_cluster(device, facts, &launch, &error)) return 0;
    return clusters_resident(device->hardware, launch_cluster_blocks(&launch), blocks);
}

static bool has_legal_sizes(const Hardware *hardware, Dim3 grid, Dim3 block) {
    int64_t most = hardware->sm.max_threads_per_block;
    return block.x <= most && block.y <= most && block.z <= MAX_BLOCK_Z &&
           dim3_count(block) <= most && grid.x <= MAX_GRID_X && grid.y <= MAX_GRID_YZ &&
           grid.z <= MAX_GRID_YZ;
}

static CudaStatus check(const Device *device, const LaunchFacts *facts, const Launch *launch,
                        Error *error) {
    const Hardware *hardware = device->hardware;
    Dim3 grid = launch->grid, block = launch->block;
    if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z) {
        error_set(error, "its grid or its block has a size of 0");
        return CUDA_INVALID_CONFIGURATION;
    }
    if (facts->dynamic_smem > facts->most_dynamic_smem) {
        error_set(error,
                  "it asks for %llu bytes of dynamic shared memory and may have %llu; "
                  "cudaFuncSetAttribute raises that",
                  (unsigned long long)facts->dynamic_smem,
                  (unsigned long long)facts->most_dynamic_smem);
        return CUDA_INVALID_VALUE;
    }
    if (!check_cluster(device, facts, launch, error)) return CUDA_INVALID_CLUSTER;
    if (!occupancy_check_launch(hardware, launch, error))
        return has_legal_sizes(hardware, grid, block) ? CUDA_OUT_OF_RESOURCES
                                                      : CUDA_INVALID_CONFIGURATION;
    if (!launch_allows_block(launch, block)) {
        error_set(error, "its __launch_bounds__ do not allow a block of %lld threads",
                  (long long)dim3_count(block));
        return CUDA_INVALID_VALUE;
    }
    int64_t resident =
        occupancy_wave(hardware, launch, occupancy_compute(hardware, launch).blocks_per_sm);
    if (!facts->cooperative || dim3_count(grid) <= resident) return CUDA_OK;
    error_set(error, "it is cooperative, and the GPU holds only %lld of its blocks at once",
              (long long)resident);
    return CUDA_COOPERATIVE_TOO_LARGE;
}

static uint64_t reserve(Device *device, uint64_t bytes, const char *name) {
    const Allocation *allocation =
        device_allocate(device, bytes, (Ownership){MEMORY_DEVICE, SMSIM_OWNS, false}, name);
    return allocation ? allocation->base : 0;
}

CudaStatus device_admit(Device *device, const LaunchFacts *facts, KernelCall *call) {
    const ModuleKernel *kernel = device->kernels.items[facts->kernel].kernel;
    Launch launch = launch_of(device, facts);
    Error cause;
    CudaStatus status = check(device, facts, &launch, &cause);
    if (status != CUDA_OK) {
        device_warn(device, "a launch of %.200s failed: %.*s", kernel->name,
                    (int)strcspn(cause.message, "\n"), cause.message);
        return status;
    }
    DeviceHeap *heap = &device->heap;
    if (!device->driver_base)
        device->driver_base = reserve(device, DRIVER_BYTES, "the driver's memory");
    if (kernel->allocates && !heap->base) {
        heap->bytes = device->limits[LIMIT_HEAP] ? device->limits[LIMIT_HEAP] : 1;
        heap->base = reserve(device, heap->bytes, "the heap of malloc");
    }
    if (!device->driver_base || (kernel->allocates && !heap->base)) return CUDA_OUT_OF_MEMORY;
    uint64_t top = heap->base ? device_heap_top(heap) : 0;
    *call =
        (KernelCall){.kernel = kernel,
                     .launch = LAUNCH_OPTIONS_NONE,
                     .space = &device->space,
                     .driver_base = device->driver_base,
                     .free_heap = {"heap", top, heap->base ? heap->base + heap->bytes - top : 0},
                     .stack_bytes = (int64_t)device->limits[LIMIT_STACK],
                     .cooperative = facts->cooperative};
    call->launch.grid = launch.grid;
    call->launch.block = launch.block;
    call->launch.cluster = launch.cluster;
    call->launch.dynamic_smem = launch.dynamic_smem;
    call->launch.carveout = launch.carveout;
    return CUDA_OK;
}

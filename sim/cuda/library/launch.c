// Launches, and a kernel's attributes and occupancy.
#include "cuda/library/launch.h"

#include "cuda/library/modules.h"
#include "cuda/library/textures.h"

#include <stdlib.h>
#include <string.h>

typedef struct PackedLaunch {
    LaunchFacts facts;
    size_t argument_bytes;
    char arguments[];
} PackedLaunch;

static CudaStatus perform_launch(const void *details) {
    const PackedLaunch *launch = details;
    Message message = {
        .question = ASK_LAUNCH, .tail_bytes = launch->argument_bytes, .launch = launch->facts};
    message.launch.textures = textures_table();
    char *output = NULL;
    CudaStatus status = ask(&message, launch->arguments, &output);
    if (status == CUDA_OK) kernel_ended((CudaStatus)message.number, output, message.tail_bytes);
    free(output);
    return status;
}

static bool pack_buffer(void **extra, PackedLaunch *launch) {
    enum { BUFFER = 1, BUFFER_SIZE = 2 };
    const void *buffer = NULL;
    size_t bytes = 0;
    for (; extra && extra[0]; extra += 2) {
        if ((uintptr_t)extra[0] == BUFFER) buffer = extra[1];
        if ((uintptr_t)extra[0] == BUFFER_SIZE) bytes = *(const size_t *)extra[1];
    }
    if (!buffer || bytes < launch->argument_bytes) return launch->argument_bytes == 0;
    memcpy(launch->arguments, buffer, launch->argument_bytes);
    return true;
}

LaunchFacts launch_facts(const Function *function, Size3 grid, Size3 block, size_t dynamic_smem) {
    return (LaunchFacts){.kernel = function->facts.kernel,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .dynamic_smem = dynamic_smem,
                         .most_dynamic_smem = (uint64_t)function->most_dynamic_smem,
                         .carveout_pct = function_carveout(function),
                         .allows_large_clusters = function->allows_large_clusters};
}

CudaStatus launch_work(const Invocation *invocation, Manner manner, Work *work) {
    Function *function = NULL;
    CudaStatus status = function_find(invocation->function, &function);
    if (status != CUDA_OK) return status;
    size_t bytes = sizeof(PackedLaunch) + function->facts.argument_bytes;
    PackedLaunch *launch = alloc_zeroed(1, bytes);
    launch->facts =
        launch_facts(function, invocation->grid, invocation->block, invocation->dynamic_smem);
    launch->facts.cooperative = manner.cooperative;
    memcpy(launch->facts.cluster, manner.cluster.x ? (void *)&manner.cluster : function->cluster,
           sizeof manner.cluster);
    launch->argument_bytes = function->facts.argument_bytes;
    for (size_t i = 0; invocation->arguments && i < function->parameter_count; i++)
        memcpy(launch->arguments + function->parameters[i].offset, invocation->arguments[i],
               function->parameters[i].bytes);
    if (!invocation->arguments && !pack_buffer(invocation->extra, launch)) {
        free(launch);
        return CUDA_INVALID_VALUE;
    }
    *work = (Work){perform_launch, launch, bytes};
    return CUDA_OK;
}

CudaStatus launch_in(Stream *stream, Invocation invocation, Manner manner) {
    Work work;
    CudaStatus status = launch_work(&invocation, manner, &work);
    if (status != CUDA_OK) return noted(status);
    status = submit(stream, work);
    free((void *)work.details);
    return status;
}

API CudaStatus cudaLaunchKernel(const void *function, Size3 grid, Size3 block, void **arguments,
                                size_t dynamic_smem, Stream *stream) {
    return launch_in(stream,
                     (Invocation){function, grid, block, narrowed(dynamic_smem), arguments, NULL},
                     (Manner){0});
}

// CUDA 13 and the driver have no error of its own for a size that is out of range.
CudaStatus launch_value_error(CudaStatus status) {
    return noted(status == CUDA_INVALID_CONFIGURATION ? CUDA_INVALID_VALUE : status);
}

API CudaStatus __cudaLaunchKernel(const void *function, Size3 grid, Size3 block, void **arguments,
                                  size_t dynamic_smem, Stream *stream) {
    return launch_value_error(
        cudaLaunchKernel(function, grid, block, arguments, dynamic_smem, stream));
}

API CudaStatus cudaLaunchCooperativeKernel(const void *function, Size3 grid, Size3 block,
                                           void **arguments, size_t dynamic_smem, Stream *stream) {
    return launch_in(stream,
                     (Invocation){function, grid, block, narrowed(dynamic_smem), arguments, NULL},
                     (Manner){.cooperative = true});
}

API CudaStatus cuLaunchKernel(const void *function, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned x, unsigned y, unsigned z,
                              unsigned dynamic_smem, Stream *stream, void **arguments,
                              void **extra) {
    Invocation invocation = {function, {grid_x, grid_y, grid_z}, {x, y, z}, dynamic_smem, arguments,
                             extra};
    return launch_value_error(launch_in(stream, invocation, (Manner){0}));
}

API CudaStatus cuLaunchCooperativeKernel(const void *function, unsigned grid_x, unsigned grid_y,
                                         unsigned grid_z, unsigned x, unsigned y, unsigned z,
                                         unsigned dynamic_smem, Stream *stream, void **arguments) {
    return cudaLaunchCooperativeKernel(function, (Size3){grid_x, grid_y, grid_z}, (Size3){x, y, z},
                                       arguments, dynamic_smem, stream);
}

typedef struct Sizes {
    Size3 grid, block;
    size_t dynamic_smem;
    Stream *stream;
} Sizes;

// <<<...>>> pushes its sizes before the arguments are worked out, which may launch kernels too.
static _Thread_local LIST(Sizes) pushed;

API unsigned __cudaPushCallConfiguration(Size3 grid, Size3 block, size_t dynamic_smem,
                                         Stream *stream) {
    *LIST_PUSH(pushed) = (Sizes){grid, block, dynamic_smem, stream};
    return 0;
}

API CudaStatus __cudaPopCallConfiguration(Size3 *grid, Size3 *block, size_t *dynamic_smem,
                                          Stream **stream) {
    if (!pushed.count) return noted(CUDA_INVALID_CONFIGURATION);
    const Sizes *config = &pushed.items[--pushed.count];
    *grid = config->grid;
    *block = config->block;
    *dynamic_smem = config->dynamic_smem;
    *stream = config->stream;
    return CUDA_OK;
}

typedef struct FunctionAttributes {
    size_t static_smem, constant_bytes, local_bytes;
    int max_threads, regs, ptx_version, binary_version, caches_in_l1, most_dynamic_smem,
        carveout_pct;
    int needs_cluster, cluster[3], cluster_policy, allows_large_clusters, reserved[16];
} FunctionAttributes;

enum {
    MOST_DYNAMIC_SMEM = 8,
    CARVEOUT = 9,
    CLUSTER_WIDTH = 11,
    LARGE_CLUSTERS = 14,
    CLUSTER_POLICY = 15
};

API CudaStatus cudaFuncGetAttributes(FunctionAttributes *attributes, const void *handle) {
    Function *function = NULL;
    CudaStatus status = attributes ? function_find(handle, &function) : CUDA_INVALID_VALUE;
    if (status != CUDA_OK) return noted(status);
    const KernelFacts *facts = &function->facts;
    *attributes = (FunctionAttributes){.static_smem = (size_t)facts->static_smem,
                                       .constant_bytes = (size_t)facts->constant_bytes,
                                       .local_bytes = (size_t)facts->local_bytes,
                                       .max_threads = (int)facts->max_threads,
                                       .regs = (int)facts->regs,
                                       .ptx_version = (int)facts->ptx_architecture,
                                       .binary_version = (int)facts->architecture,
                                       .most_dynamic_smem = function->most_dynamic_smem,
                                       .carveout_pct = function->carveout_pct,
                                       .needs_cluster = facts->cluster[0] != 0,
                                       .allows_large_clusters = function->allows_large_clusters};
    memcpy(attributes->cluster, facts->cluster[0] ? facts->cluster : function->cluster,
           sizeof attributes->cluster);
    return CUDA_OK;
}

API CudaStatus cuFuncGetAttribute(int *value, unsigned which, const void *handle) {
    FunctionAttributes all = {0};
    CudaStatus status = cudaFuncGetAttributes(&all, handle);
    const int values[] = {all.max_threads,
                          (int)all.static_smem,
                          (int)all.constant_bytes,
                          (int)all.local_bytes,
                          all.regs,
                          all.ptx_version,
                          all.binary_version,
                          all.caches_in_l1,
                          all.most_dynamic_smem,
                          all.carveout_pct,
                          all.needs_cluster,
                          all.cluster[0],
                          all.cluster[1],
                          all.cluster[2],
                          all.allows_large_clusters,
                          all.cluster_policy};
    if (which >= COUNT_OF(values)) return CUDA_INVALID_VALUE;
    *value = values[which];
    return status;
}

API CudaStatus cudaFuncSetAttribute(const void *handle, int which, int value) {
    Function *function = NULL;
    CudaStatus status = function_find(handle, &function);
    if (status != CUDA_OK) return noted(status);
    int64_t room =
        device_facts()->attributes[SHARED_PER_BLOCK_OPT_IN] - function->facts.static_smem;
    if (which == MOST_DYNAMIC_SMEM && value >= 0 && value <= room)
        function->most_dynamic_smem = value;
    else if (which == CARVEOUT && value >= -1 && value <= 100)
        function->carveout_pct = value;
    else if (which >= CLUSTER_WIDTH && which < LARGE_CLUSTERS && value >= 0)
        function->cluster[which - CLUSTER_WIDTH] = (uint32_t)value;
    else if (which == LARGE_CLUSTERS)
        function->allows_large_clusters = value;
    else if (which != CLUSTER_POLICY) // which is only a preference
        return noted(CUDA_INVALID_VALUE);
    return CUDA_OK;
}

API CudaStatus cudaFuncSetCacheConfig(const void *handle, int preference) {
    Function *function = NULL;
    CudaStatus status = function_find(handle, &function);
    return noted(status ? status : prefer_cache(function, preference));
}

API CudaStatus cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *handle,
                                                             int threads, size_t dynamic_smem) {
    Function *function = NULL;
    CudaStatus status =
        blocks && threads > 0 ? function_find(handle, &function) : CUDA_INVALID_VALUE;
    if (status != CUDA_OK) return noted(status);
    Message message = {.question = ASK_OCCUPANCY,
                       .launch =
                           launch_facts(function, (Size3){1, 1, 1},
                                        (Size3){(uint32_t)threads, 1, 1}, narrowed(dynamic_smem))};
    status = ask(&message, NULL, NULL);
    *blocks = (int)message.number;
    return noted(status);
}

// The largest block that gives the most resident threads.
API CudaStatus cuOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *handle,
                                                size_t (*smem_of)(int threads), size_t dynamic_smem,
                                                int most_threads) {
    const int32_t *device = device_facts()->attributes;
    int warp = device[THREADS_PER_WARP], most = 0;
    if (most_threads <= 0 || most_threads > device[MAX_THREADS_PER_BLOCK])
        most_threads = device[MAX_THREADS_PER_BLOCK];
    *grid = *block = 0;
    for (int threads = most_threads; threads > 0; threads = (threads - 1) / warp * warp) {
        int blocks = 0;
        CudaStatus status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, handle, threads, smem_of ? smem_of(threads) : dynamic_smem);
        if (status != CUDA_OK) return status;
        if (blocks * threads <= most) continue;
        most = blocks * threads;
        *grid = blocks * device[SM_COUNT];
        *block = threads;
    }
    return CUDA_OK;
}

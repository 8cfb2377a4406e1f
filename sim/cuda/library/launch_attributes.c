// Launches with a list of attributes, and the occupancy of clusters.
#include "cuda/library/launch.h"

#include <string.h>

enum { LARGEST_CLUSTER = 16 };

typedef struct LaunchAttribute {
    int id, padding;
    uint32_t value[16];
} LaunchAttribute;

// The driver's has 32 bits of shared memory, and then padding.
typedef struct LaunchConfig {
    Size3 grid, block;
    size_t dynamic_smem;
    Stream *stream;
    const LaunchAttribute *attributes;
    unsigned attribute_count;
} LaunchConfig;

static Manner manner_of(const LaunchConfig *config) {
    // The policy is only a preference, and the last two only allow a kernel to start sooner.
    enum {
        IGNORED = 0,
        COOPERATIVE = 2,
        CLUSTER = 4,
        CLUSTER_POLICY = 5,
        MAY_OVERLAP = 6,
        PRIORITY = 8
    };
    Manner manner = {0};
    for (unsigned i = 0; i < config->attribute_count; i++) {
        int id = config->attributes[i].id;
        const uint32_t *value = config->attributes[i].value;
        if (id == COOPERATIVE)
            manner.cooperative = value[0];
        else if (id == CLUSTER)
            manner.cluster = (Size3){value[0], value[1], value[2]};
        else if (id != IGNORED && id != CLUSTER_POLICY && id != MAY_OVERLAP && id != PRIORITY)
            stop("the program called cudaLaunchKernelEx with attribute %d, which smsim does not "
                 "offer",
                 id);
    }
    return manner;
}

static CudaStatus launch_with(const LaunchConfig *config, const void *function, void **arguments,
                              void **extra) {
    Manner manner = manner_of(config);
    Size3 cluster = manner.cluster;
    if (cluster.x == 1 && cluster.y == 1 && cluster.z == 1 &&
        !device_facts()->attributes[CLUSTER_LAUNCH])
        manner.cluster = (Size3){0};
    return launch_in(config->stream,
                     (Invocation){function, config->grid, config->block,
                                  narrowed(config->dynamic_smem), arguments, extra},
                     manner);
}

API CudaStatus cudaLaunchKernelExC(const LaunchConfig *config, const void *function,
                                   void **arguments) {
    return launch_with(config, function, arguments, NULL);
}

static LaunchConfig from_driver(const LaunchConfig *config) {
    LaunchConfig own = *config;
    own.dynamic_smem = (uint32_t)own.dynamic_smem;
    return own;
}

API CudaStatus cuLaunchKernelEx(const LaunchConfig *config, const void *function, void **arguments,
                                void **extra) {
    LaunchConfig own = from_driver(config);
    return launch_value_error(launch_with(&own, function, arguments, extra));
}

static CudaStatus count_clusters(int *clusters, const void *handle, const LaunchConfig *config,
                                 Size3 cluster) {
    Function *function = NULL;
    CudaStatus status = clusters ? function_find(handle, &function) : CUDA_INVALID_VALUE;
    if (status != CUDA_OK) return status;
    LaunchConfig own = from_driver(config);
    Message message = {.question = ASK_OCCUPANCY,
                       .launch = launch_facts(function, own.grid, own.block, own.dynamic_smem)};
    const uint32_t *usual =
        function->facts.cluster[0] ? function->facts.cluster : function->cluster;
    memcpy(message.launch.cluster, cluster.x ? (const void *)&cluster : usual, sizeof cluster);
    if (!message.launch.cluster[0]) return CUDA_INVALID_CLUSTER;
    status = ask(&message, NULL, NULL);
    *clusters = (int)message.number;
    return status;
}

API CudaStatus cudaOccupancyMaxActiveClusters(int *clusters, const void *handle,
                                              const LaunchConfig *config) {
    return noted(count_clusters(clusters, handle, config, manner_of(config).cluster));
}

API CudaStatus cudaOccupancyMaxPotentialClusterSize(int *size, const void *handle,
                                                    const LaunchConfig *config) {
    for (*size = LARGEST_CLUSTER; *size > 0; --*size) {
        int clusters = 0;
        CudaStatus status =
            count_clusters(&clusters, handle, config, (Size3){(uint32_t)*size, 1, 1});
        if (status != CUDA_OK || clusters) return noted(status);
    }
    return CUDA_OK;
}

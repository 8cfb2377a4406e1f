#include "model/clusters.h"

#include "base/arithmetic.h"
#include "model/launch_text.h"

int64_t cluster_group_end(const Hardware *hardware, int64_t first) {
    const SizeList *groups = &hardware->cluster.groups;
    int64_t sms = hardware->gpu.sm_count, total = 0, end = 0;
    for (int64_t i = 0; i < groups->count; i++) {
        total += groups->items[i];
        if (!end && total > first) end = total;
    }
    if (total == sms) return end;
    // SMs come in pairs.
    return min64(first + round_up(divide_up(sms, hardware_gpcs(hardware)), 2), sms);
}

int64_t clusters_resident(const Hardware *hardware, int64_t size, int64_t blocks_per_sm) {
    int64_t clusters = 0;
    for (int64_t first = 0, end = 0; first < hardware->gpu.sm_count; first = end) {
        end = cluster_group_end(hardware, first);
        if (end - first >= size) clusters += (end - first) * blocks_per_sm / size;
    }
    return clusters;
}

bool clusters_check(const Hardware *hardware, const Launch *launch, Error *error) {
    Dim3 size = launch->cluster, grid = launch->grid;
    int64_t most = hardware->cluster.max_blocks;
    if (!size.x) return true;
    if (!most)
        return error_set(error,
                         "%s has no thread block clusters; choose a config that has, such as "
                         "h100, or --set cluster.max_blocks=8",
                         hardware->gpu.name);
    if (max64(size.x, max64(size.y, size.z)) > most || dim3_count(size) > most)
        return error_set(error, "a cluster of %s is larger than the limit of %lld blocks",
                         dim3_figure(size).text, (long long)most);
    if (grid.x % size.x || grid.y % size.y || grid.z % size.z)
        return error_set(error, "a grid of %s is not a whole number of clusters of %s",
                         dim3_figure(grid).text, dim3_figure(size).text);
    return clusters_resident(hardware, dim3_count(size), 1) > 0 ||
           error_set(error, "no group of SMs is large enough for a cluster of %s",
                     dim3_figure(size).text);
}

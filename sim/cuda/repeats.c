#include "cuda/repeats.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { UNKNOWN = 0 };

static uint64_t mix(uint64_t hash, const void *bytes, size_t length) {
    return XXH3_64bits_withSeed(bytes, length, hash);
}

static uint64_t hash_of_sizes(const KernelCall *call) {
    const LaunchOptions *launch = &call->launch;
    const int64_t sizes[] = {
        (intptr_t)call->kernel, launch->grid.x,    launch->grid.y,    launch->grid.z,
        launch->block.x,        launch->block.y,   launch->block.z,   launch->dynamic_smem,
        launch->carveout,       call->stack_bytes, call->cooperative, (int64_t)call->free_heap.base,
        launch->cluster.x,      launch->cluster.y, launch->cluster.z};
    return mix(0, sizes, sizeof sizes);
}

static void keep(RecentLaunches *recent, Remembered launch, const Execution *execution) {
    Remembered *place = &recent->items[recent->count++ % REMEMBERED_LAUNCHES];
    execution_release(&place->execution);
    *place = launch;
    for (size_t i = 0; i < execution->uses.count; i++)
        *LIST_PUSH(place->execution.uses) = execution->uses.items[i];
}

static const Remembered *latest_with(const RecentLaunches *recent, uint64_t key) {
    for (size_t age = 1; age <= recent->count && age <= REMEMBERED_LAUNCHES; age++) {
        const Remembered *launch = &recent->items[(recent->count - age) % REMEMBERED_LAUNCHES];
        if (launch->key == key) return launch;
    }
    return NULL;
}

uint64_t repeats_timing_key(const KernelCall *call, const Workload *workload,
                            const Text *cache_state) {
    Text steering = {0};
    module_add_steering(workload, &steering);
    uint64_t key =
        mix(hash_of_sizes(call) + workload->ran_before, text_string(&steering), steering.length);
    text_free(&steering);
    return mix(key, text_string(cache_state), cache_state->length);
}

// It is first taken after the launch, so it is unknown if that changed what steered it.
static uint64_t hash_of_steering_memory(const AddressSpace *space, const Execution *execution) {
    uint64_t hash = 1;
    for (size_t i = 0; i < execution->uses.count; i++) {
        const AllocationUse *use = &execution->uses.items[i];
        if (!use->steers) continue;
        const Allocation *allocation = address_space_holding(space, use->first, 1);
        if (!allocation || use->changed) return UNKNOWN;
        hash = mix(hash, allocation->data, allocation->bytes);
    }
    return hash;
}

const Remembered *repeats_find_timing(const Repeats *repeats, uint64_t key,
                                      const AddressSpace *space) {
    const Remembered *launch = latest_with(&repeats->timed, key);
    return launch && launch->memory == hash_of_steering_memory(space, &launch->execution) ? launch
                                                                                          : NULL;
}

void repeats_keep_timing(Repeats *repeats, uint64_t key, int64_t timing, const AddressSpace *space,
                         const Execution *execution) {
    uint64_t memory = hash_of_steering_memory(space, execution);
    if (memory != UNKNOWN)
        keep(&repeats->timed, (Remembered){.key = key, .memory = memory, .timing = timing},
             execution);
}

static uint64_t idle_key(const KernelCall *call) {
    const Allocation *constants = address_space_holding(
        call->space, module_part_base(call->kernel->module, DATA_CONSTANTS), 1);
    return mix(hash_of_sizes(call) + (constants ? constants->version : 0), call->arguments,
               call->kernel->argument_bytes);
}

static uint64_t sum_of_versions(const AddressSpace *space, const Execution *execution) {
    uint64_t sum = 1;
    for (size_t i = 0; i < execution->uses.count; i++) {
        const AllocationUse *use = &execution->uses.items[i];
        const Allocation *allocation = address_space_holding(space, use->first, 1);
        if (!allocation || allocation->on_host || use->changed) return UNKNOWN;
        sum += allocation->version;
    }
    return sum;
}

const Execution *repeats_find_idle(const Repeats *repeats, const KernelCall *call) {
    const Remembered *launch = latest_with(&repeats->idle, idle_key(call));
    return launch && launch->memory == sum_of_versions(call->space, &launch->execution)
               ? &launch->execution
               : NULL;
}

void repeats_keep_if_idle(Repeats *repeats, const KernelCall *call, const Execution *execution) {
    uint64_t versions = sum_of_versions(call->space, execution);
    if (versions != UNKNOWN && !execution->called_driver && !execution->warnings.length)
        keep(&repeats->idle, (Remembered){.key = idle_key(call), .memory = versions}, execution);
}

void repeats_release(Repeats *repeats) {
    for (int i = 0; i < REMEMBERED_LAUNCHES; i++) {
        execution_release(&repeats->timed.items[i].execution);
        execution_release(&repeats->idle.items[i].execution);
    }
}

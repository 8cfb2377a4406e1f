// Takes one SM or all of them for a launch, and says why.
#include "gpu/choice.h"
#include "gpu/state.h"

// Up to this much work, a launch that uses the memory that SMs share gets them all without a cause.
#define INSTANT_WORK (0.03 * WORK_PER_SECOND)

// The estimate assumes a steady stream, so a launch that ends before it has filled L2 may cost
// more.
#define QUICK_WORK (0.3 * WORK_PER_SECOND)
#define SHORT_WORK (3.0 * WORK_PER_SECOND)

#define ASK_FOR_ALL "--sms all simulates every SM"

static double patience_of(const GpuOptions *options) {
    double raised = (double)options->work_budget / (double)DEFAULT_WORK_BUDGET;
    double patience = options->patience ? (double)options->patience
                                        : (double)DEFAULT_PATIENCE_SECONDS * WORK_PER_SECOND;
    return raised > 1 ? raised * patience : patience;
}

static bool is_small(const Gpu *gpu, const Census *census, double work) {
    double bytes = 0;
    for (uint32_t i = 0; i < gpu->workload->buffer_count; i++)
        bytes += (double)census->buffers[i].extent;
    return bytes > 0 &&
           work <= (bytes <= (double)gpu->hardware.l2.bytes ? QUICK_WORK : INSTANT_WORK);
}

static void warn(Gpu *gpu, const char *advice) {
    text_printf(&gpu->warnings, ONE_SM_DOUBT ": %s; %s\n", gpu->why_all.data, advice);
    text_free(&gpu->why_all);
}

// Even blocks may be expected to settle within a few times the fewest waves.
static double work_of_all(const Gpu *gpu, const Census *census) {
    double work = choice_work_of_all(gpu->workload, census);
    double timed = share_of(INT64_C(4) * FEWEST_TIMED_WAVES * gpu->kernel.block_slots,
                            launch_rounds(&gpu->workload->launch, gpu->hardware.gpu.sm_count));
    return gpu->options.estimate && !gpu->waves.doubt.length && timed < 1 ? work * timed : work;
}

static bool ignores_a_key(const Gpu *gpu, Text *cause) {
    const char *key = gpu->hardware.l2.replacement == REPLACE_LRU ? gpu->options.changed_detail
                                                                  : "l2.replacement";
    if (key) text_printf(cause, "%s acts only with all SMs", key);
    return key != NULL;
}

static bool takes_all(Gpu *gpu, const Census *census, const Probe *probe) {
    const Workload *workload = gpu->workload;
    int64_t sms = gpu->hardware.gpu.sm_count;
    double work = work_of_all(gpu, census);
    if (gpu->options.sms == SMS_ALL || sms == 1) return gpu->options.sms == SMS_ALL;
    if (gpu->options.sms == SMS_ONE) {
        if (ignores_a_key(gpu, &gpu->why_all) ||
            choice_blocks_differ(workload, census, sms, &gpu->why_all))
            warn(gpu, ASK_FOR_ALL);
    } else if (ignores_a_key(gpu, &gpu->why_all) ||
               choice_doubts_one_sm(workload, census, probe, sms, &gpu->why_all)) {
        if (work > patience_of(&gpu->options))
            warn(gpu, "all SMs would take long, but --sms all simulates them");
    } else if (is_small(gpu, census, work)) {
        text_add(&gpu->why_all, "the launch is small");
    } else if (work <= SHORT_WORK && work <= patience_of(&gpu->options)) {
        choice_blocks_read_the_same(workload, census, &gpu->why_all);
    }
    return gpu->why_all.length > 0;
}

static void doubt_waves(Gpu *gpu, const Census *census) {
    Waves *waves = &gpu->waves;
    if (choice_blocks_differ(gpu->workload, census, gpu->hardware.gpu.sm_count, &waves->doubt) ||
        choice_paths_may_differ(gpu->workload, census, &waves->doubt))
        waves->block_instructions = census->instructions;
}

// A launch whose data do not all fit pushes out what it would have found.
static void find_warm_buffers(const Gpu *gpu, BufferSharing *sharing) {
    const Workload *workload = gpu->workload;
    int64_t total = 0;
    for (uint32_t i = 0; i < workload->buffer_count; i++) total += sharing[i].extent;
    for (uint32_t i = 0; i < workload->buffer_count && total <= warmth_capacity(&gpu->hardware);
         i++) {
        int64_t most = sharing[i].extent - sharing[i].extent / 8;
        sharing[i].held =
            most > 0 && warmth_held_bytes(gpu->warmth, &workload->buffers[i], false) >= most;
        sharing[i].dirty =
            most > 0 && warmth_held_bytes(gpu->warmth, &workload->buffers[i], true) >= most;
    }
}

static Engine *create_after_sampling(Gpu *gpu, bool takes_census, Error *error) {
    const Workload *workload = gpu->workload;
    int64_t sms = gpu->hardware.gpu.sm_count, budget = gpu->options.work_budget;
    Probe probe;
    Census census = {0};
    Engine *engine = NULL;
    if (probe_blocks(workload, sms, gpu->occupancy.blocks_per_sm, budget, &probe, error) &&
        (!takes_census || census_take(&census, workload, sms, budget, error))) {
        for (uint32_t i = 0; takes_census && i < workload->buffer_count; i++)
            probe.sharing[i].extent = census.buffers[i].extent;
        find_warm_buffers(gpu, probe.sharing);
        if (takes_census && gpu->options.estimate) doubt_waves(gpu, &census);
        engine = takes_census && takes_all(gpu, &census, &probe)
                     ? all_sms_create(gpu)
                     : one_sm_create(gpu, probe.sharing);
    }
    census_release(&census);
    probe_release(&probe);
    return engine;
}

// No block can be left out of such a launch, nor be run by itself for a census.
static Engine *create_for_interacting_blocks(Gpu *gpu, Error *error) {
    if (gpu->options.estimate)
        text_printf(&gpu->warnings, "--estimate left nothing out, since %s\n", gpu->why_all.data);
    if (gpu->options.sms == SMS_ALL) text_free(&gpu->why_all);
    if (gpu->options.sms != SMS_ONE) return all_sms_create(gpu);
    warn(gpu, ASK_FOR_ALL);
    return create_after_sampling(gpu, false, error);
}

static Engine *create_for_clusters(Gpu *gpu, bool *may_estimate) {
    if (gpu->options.sms == SMS_ONE || *may_estimate)
        text_add(&gpu->warnings,
                 "every SM and every block was simulated, since the launch has clusters\n");
    if (gpu->options.sms != SMS_ALL) text_add(&gpu->why_all, "the launch has clusters");
    *may_estimate = false;
    return all_sms_create(gpu);
}

static Engine *create(Gpu *gpu, bool *may_estimate, Error *error) {
    bool several = dim3_count(gpu->workload->launch.grid) > 1;
    bool has_choice = several && gpu->hardware.gpu.sm_count > 1;
    if (launch_cluster_blocks(&gpu->workload->launch) > 1)
        return create_for_clusters(gpu, may_estimate);
    if ((has_choice || (several && *may_estimate)) &&
        choice_blocks_interact(gpu->workload, &gpu->why_all)) {
        *may_estimate = false;
        return create_for_interacting_blocks(gpu, error);
    }
    bool takes_census = several && (*may_estimate || (has_choice && gpu->options.sms != SMS_ALL));
    if (gpu->options.sms == SMS_ALL && !takes_census) return all_sms_create(gpu);
    if (!has_choice && gpu->options.sms != SMS_ALL && ignores_a_key(gpu, &gpu->why_all)) {
        if (gpu->options.sms == SMS_AUTO) return all_sms_create(gpu);
        warn(gpu, ASK_FOR_ALL);
    }
    if (!several && gpu->options.sms == SMS_AUTO && gpu->warmth->recent.count) {
        text_add(&gpu->why_all, "L2 holds what earlier work left there");
        return all_sms_create(gpu);
    }
    return create_after_sampling(gpu, takes_census, error);
}

bool engine_start(Gpu *gpu, Error *error) {
    bool may_estimate = gpu->options.estimate;
    gpu->engine = create(gpu, &may_estimate, error);
    if (gpu->engine && may_estimate) waves_watch(gpu);
    return gpu->engine != NULL;
}

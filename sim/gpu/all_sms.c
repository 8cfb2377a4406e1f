// Every SM is simulated. They advance in windows of cycles, each shorter than the quickest way in
// which one SM can affect another, so within a window they run side by side on any threads.
#include <stdlib.h>

#include "gpu/deadlock.h"
#include "gpu/dispatcher.h"
#include "gpu/state.h"
#include "memory/crossbar.h"
#include "model/clusters.h"

// The number of groups is fixed, so that the number of threads changes no result.
enum { MOST_GROUPS = 16 };

// Below this many instructions or requests in a window, waking threads costs more than it gains.
enum { WORTH_THREADS = 400 };

// A run of SMs that one thread at a time works on. They share one profile.
typedef struct Group {
    int first, end;
    LIST(BlockReport) ended; // since the last look
    Cycle next;              // nothing happens in it before this, once its window is over
    int64_t work;            // of its SMs so far
    bool failed, spent;
    Error error;
} Group;

typedef struct AllSms {
    Engine engine;
    Gpu *gpu;
    Runner **runners;
    DeviceMemory *device_memory; // NULL if no value of global memory is computed
    Crossbar *crossbar;
    Dispatcher dispatcher;
    Lookout lookout;
    Group *groups;
    int group_count;

    Cycle window_start, window_end, stop;
    bool window_is_new, clustered;
    int64_t blocks_ended, work, window_work;
    Cycle last_end; // of a block
} AllSms;

static void block_ended(void *context, const BlockReport *report) {
    *LIST_PUSH(((Group *)context)->ended) = *report;
}

static void collect_requests(AllSms *all, int number, int sm) {
    Group *group = &all->groups[number];
    group->next = min64(group->next, crossbar_collect(all->crossbar, number, sm, all->window_end));
}

static void run_sm(Group *group, Sm *sm, Cycle until) {
    group->failed = group->failed || !sm_run(sm, until, &group->error);
    if (sm_idle(sm)) sm_rest(sm, until);
}

// The SMs of a cluster affect each other sooner than through L2, so they take shorter steps.
static void run_clusters(AllSms *all, Group *group) {
    Sm *const *sms = all->engine.sms;
    for (int i = group->first; i < group->end && all->window_is_new; i++)
        sm_take_answers(sms[i], all->window_end);
    for (Cycle until = max64(all->engine.now, all->window_start); until < all->stop;) {
        // Steps count from the window's start, so that a pause within it changes no result.
        Cycle step = all->gpu->hardware.cluster.latency;
        until = min64(until + step - (until - all->window_start) % step, all->stop);
        for (int i = group->first; i < group->end; i++) run_sm(group, sms[i], until);
    }
}

static void run_group(void *context, int number) {
    AllSms *all = context;
    Group *group = &all->groups[number];
    group->next = END_OF_TIME;
    group->work = 0;
    if (all->clustered) run_clusters(all, group);
    for (int i = group->first; i < group->end && !group->failed; i++) {
        Sm *sm = all->engine.sms[i];
        if (all->window_is_new && !all->clustered) sm_take_answers(sm, all->window_end);
        run_sm(group, sm, all->stop);
        group->spent |= sm_work(sm) > all->gpu->kernel.work_budget;
        group->work += sm_work(sm);
        if (all->stop < all->window_end) continue;
        group->next = min64(group->next, sm_next_event(sm));
        collect_requests(all, number, i);
    }
}

static void deliver_region(void *context, int region) {
    AllSms *all = context;
    crossbar_deliver(all->crossbar, region, all->window_end);
}

static Workers *workers_for(const AllSms *all, int64_t work) {
    return work >= WORTH_THREADS ? all->gpu->options.workers : NULL;
}

static void deliver_requests(AllSms *all) {
    int64_t requests = crossbar_collected(all->crossbar);
    if (requests)
        workers_run(workers_for(all, requests), deliver_region, all,
                    crossbar_regions(all->crossbar));
}

static Cycle next_of_groups(const AllSms *all) {
    Cycle next = END_OF_TIME;
    for (int i = 0; i < all->group_count; i++) next = min64(next, all->groups[i].next);
    return next;
}

// A window begins at the next cycle in which anything happens. An SM affects another through L2
// and, while blocks are left, by making room for one.
static void begin_window(AllSms *all) {
    const Gpu *gpu = all->gpu;
    Dispatcher *dispatcher = &all->dispatcher;
    Cycle length = min64(backend_shortest_trip(gpu->backend), LONGEST_WINDOW);
    if (dispatcher->dealt < dispatcher->blocks && dispatcher->first_wave < dispatcher->blocks)
        length = min64(length, max64(gpu->hardware.launch.turnover, 1));
    Cycle next = min64(min64(next_of_groups(all), dispatcher_next(dispatcher)), MAX_CYCLES);
    Cycle start = all->window_start = max64(all->window_end, next);
    all->window_end = start + length;
    all->window_is_new = true;
    dispatcher_deal(dispatcher, all->engine.sms, start, all->window_end);
}

static void count_ended_blocks(AllSms *all, Group *group) {
    for (size_t i = 0; i < group->ended.count; i++) {
        const BlockReport *report = &group->ended.items[i];
        work_add(&all->engine.work, &report->work, 1);
        note_ended_block(all->gpu, &all->engine, report);
        dispatcher_add_vacancy(&all->dispatcher, report->sm,
                               report->end + all->gpu->hardware.launch.turnover);
        all->last_end = max64(all->last_end, report->end);
    }
    all->blocks_ended += (int64_t)group->ended.count;
    group->ended.count = 0;
}

// Stores may still be on their way when the last block has ended.
static void drain_requests(AllSms *all) {
    for (Cycle next = all->window_end - LONGEST_WINDOW; next != END_OF_TIME;
         next = next_of_groups(all)) {
        all->window_end = next + LONGEST_WINDOW;
        for (int number = 0; number < all->group_count; number++) {
            Group *group = &all->groups[number];
            group->next = END_OF_TIME;
            for (int sm = group->first; sm < group->end; sm++) collect_requests(all, number, sm);
        }
        deliver_requests(all);
    }
}

static void finish(AllSms *all) {
    Engine *engine = &all->engine;
    drain_requests(all);
    profiles_merge(engine->profiles, engine->profile_count, all->gpu->workload->instruction_count);
    engine->profile_count = 1;
    engine->now = all->last_end;
    engine->finished = true;
}

// Runs the SMs up to `stop`, within the window. Says whether one has spent its budget.
static bool run_sms(AllSms *all, bool *spent, Error *error) {
    workers_run(workers_for(all, all->window_work), run_group, all, all->group_count);
    all->window_is_new = false;
    all->engine.now = all->stop;
    int64_t work = 0;
    for (Group *group = all->groups; group < all->groups + all->group_count; group++) {
        if (group->failed) {
            *error = group->error;
            return false;
        }
        count_ended_blocks(all, group);
        *spent |= group->spent;
        work += group->work;
    }
    all->window_work = work - all->work;
    all->work = work;
    return true;
}

static void leave_out_waves(AllSms *all) {
    int64_t blocks = waves_to_leave_out(all->gpu, all->stop, all->dispatcher.dealt);
    all->dispatcher.dealt += blocks;
    all->blocks_ended += blocks;
}

// An SM of a cluster cannot tell by itself that nothing will wake its warps.
static bool check_progress(const AllSms *all, Error *error) {
    if (!all->clustered ||
        min64(next_of_groups(all), dispatcher_next(&all->dispatcher)) != END_OF_TIME)
        return true;
    const Sm *stuck = NULL;
    for (int i = all->engine.sm_count; i-- > 0;) {
        const Sm *sm = all->engine.sms[i];
        if (!sm_idle(sm) && (!stuck || sm_waits_for_mbarrier(sm) >= sm_waits_for_mbarrier(stuck)))
            stuck = sm;
    }
    return !stuck || sm_report_deadlock(stuck, error);
}

static bool run(Engine *engine, Cycle until, Error *error) {
    AllSms *all = (AllSms *)engine;
    bool spent = false;
    while (engine->now < until && !engine->finished && !spent) {
        if (engine->now == all->window_end) begin_window(all);
        all->stop = min64(until, all->window_end);
        if (!run_sms(all, &spent, error)) return false;
        bool last = all->blocks_ended == engine->blocks;
        if (!last && all->stop < all->window_end) continue;
        deliver_requests(all);
        if (all->device_memory && !all->device_memory->commit(all->device_memory, error))
            return false;
        if (last)
            finish(all);
        else if (!check_progress(all, error) ||
                 !deadlock_check(&all->lookout, all->gpu, all->work, error))
            return false;
        else
            leave_out_waves(all);
    }
    return true;
}

static MemoryCounters memory_counters(const Engine *engine) {
    return crossbar_counters(((const AllSms *)engine)->crossbar);
}

static double achieved_warps(const Engine *engine, const Counters *counters) {
    (void)engine;
    return share_of(counters->warp_cycles, counters->active_cycles);
}

static double mean_active_cycles(const Engine *engine, const Counters *counters, bool saturated) {
    (void)saturated;
    return share_of(counters->active_cycles, engine->simulated_sms);
}

static void destroy(Engine *engine) {
    AllSms *all = (AllSms *)engine;
    for (int i = 0; i < engine->sm_count; i++) {
        sm_destroy(engine->sms[i]);
        all->runners[i]->close(all->runners[i]);
    }
    if (all->device_memory) all->device_memory->close(all->device_memory);
    for (int i = 0; i < all->group_count; i++) free(all->groups[i].ended.items);
    crossbar_destroy(all->crossbar);
    dispatcher_release(&all->dispatcher);
    free(all->groups);
    free(all->runners);
    arena_release(&engine->arena);
    free(engine->sms);
    free(engine->profiles);
    free(all);
}

// A group never ends among the SMs that can share a cluster.
static int group_boundary(const AllSms *all, int number) {
    int even = number * all->engine.sm_count / all->group_count, boundary = 0;
    if (!all->clustered) return even;
    while (boundary < even) boundary = (int)cluster_group_end(&all->gpu->hardware, boundary);
    return boundary;
}

static void create_group(AllSms *all, int number) {
    const DecodedKernel *kernel = &all->gpu->kernel;
    const Workload *workload = kernel->workload;
    Engine *engine = &all->engine;
    Group *group = &all->groups[number];
    group->first = group_boundary(all, number);
    group->end = group_boundary(all, number + 1);
    for (int i = group->first; i < group->end; i++) {
        all->runners[i] = workload->open(workload, kernel->block_slots, kernel->work_budget);
        if (all->device_memory) all->device_memory->join(all->device_memory, all->runners[i]);
        engine->sms[i] =
            sm_create(kernel, (SmLinks){.number = i,
                                        .arena = &engine->arena,
                                        .port = crossbar_port(all->crossbar, i),
                                        .runner = all->runners[i],
                                        .profile = engine->profiles +
                                                   (size_t)number * workload->instruction_count,
                                        .block_ended = block_ended,
                                        .context = group,
                                        .sms = all->clustered ? engine->sms : NULL});
    }
}

Engine *all_sms_create(Gpu *gpu) {
    const Workload *workload = gpu->workload;
    gpu->backend = NEW(Backend, 1);
    backend_init(gpu->backend, &gpu->hardware);
    warmth_catch_up(gpu->warmth, &gpu->hardware);
    if (gpu->warmth->lines) backend_inherit(gpu->backend, gpu->warmth->lines);

    // An SM that gets no block has nothing to simulate.
    int64_t blocks = dim3_count(workload->launch.grid);
    bool clustered = launch_cluster_blocks(&workload->launch) > 1;
    int sms = (int)min64(gpu->hardware.gpu.sm_count, clustered ? INT64_MAX : blocks);
    int groups = (int)min64(sms, MOST_GROUPS);
    AllSms *all = NEW(AllSms, 1);
    all->engine = (Engine){
        .run = run,
        .memory_counters = memory_counters,
        .achieved_warps = achieved_warps,
        .mean_active_cycles = mean_active_cycles,
        .destroy = destroy,
        .blocks = blocks,
        .sms = NEW(Sm *, (size_t)sms),
        .sm_count = sms,
        .simulated_sms = gpu->hardware.gpu.sm_count,
        .profiles = NEW(InstructionProfile, (size_t)groups * workload->instruction_count),
        .profile_count = groups,
    };
    all->gpu = gpu;
    all->clustered = clustered;
    all->runners = NEW(Runner *, (size_t)sms);
    all->device_memory = workload->open_memory ? workload->open_memory(workload) : NULL;
    all->crossbar = crossbar_create(gpu->backend, sms, groups);
    all->dispatcher = dispatcher_create(&gpu->kernel, sms);
    all->groups = NEW(Group, (size_t)groups);
    all->group_count = groups;
    for (int number = 0; number < groups; number++) create_group(all, number);
    return &all->engine;
}

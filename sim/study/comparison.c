#include "study/comparison.h"

#include "job/suite.h"
#include "study/point.h"

// Named designs that each bring their own workload are workloads too.
static bool varies_workload(const Axis *axis) {
    const Setting workload = {SETTING_WORKLOAD, "workload", NULL, 0};
    if (axis->setting.kind != SETTING_DESIGN) return axis->setting.kind == SETTING_WORKLOAD;
    for (size_t i = 0; i < axis->stretches.count; i++)
        if (!settings_find(&axis->stretches.items[i].design.settings, &workload)) return false;
    return true;
}

// With a baseline among the workloads, they are rivals, and a mean over them would say nothing.
static const Axis *find_workload_axis(const Plan *plan) {
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        if (varies_workload(axis) && axis->baseline == NO_BASELINE && axis->count > 1 &&
            axis->count < plan->point_count)
            return axis;
    return NULL;
}

static bool uses_suite(const Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (suite_is_member(&plan->inputs.items[i].source)) return true;
    return false;
}

static int64_t sm_count_at(const Plan *plan, int64_t index) {
    Point point;
    point_open(plan, index, &point);
    int64_t sms = job_sm_count(&point.request.job);
    point_close(&point);
    return sms;
}

void plan_prepare_comparison(Plan *plan) {
    const Axis *workloads = find_workload_axis(plan);
    bool suite = uses_suite(plan);
    if (suite && workloads && !plan_has_baseline(plan))
        for (Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
            if (axis != workloads) axis->baseline = 0;
    if (suite) plan->suite_size = sm_count_at(plan, point_baseline(plan, 0));
    if (!workloads || plan->sharded) return;
    plan->too_large_to_compare = plan->point_count > MAX_COMPARED_POINTS;
    if (!plan->too_large_to_compare) plan->workload_axis = workloads;
}

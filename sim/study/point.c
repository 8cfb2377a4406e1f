#include "study/point.h"

#include "job/spelling.h"
#include "model/launch_text.h"

#include <stdlib.h>
#include <string.h>

static void apply(const Plan *plan, const Setting *setting, Point *point) {
    Job *job = &point->draft.job;
    draft_apply(&point->draft, setting);
    if (setting->kind == SETTING_CONFIG) {
        job->config = setting->value;
        point->config = &plan->configs.items[setting->file];
        job->hardware = &point->config->hardware;
    } else if (setting->kind == SETTING_WORKLOAD) {
        point->request.workload = setting->value;
        point->workload = &plan->inputs.items[setting->file];
        job->source = &point->workload->source;
    }
}

static void apply_all(const Plan *plan, const Changes *changes, Point *point) {
    for (size_t i = 0; i < changes->settings.count; i++)
        apply(plan, &changes->settings.items[i], point);
    for (size_t i = 0; i < changes->symbols.count; i++)
        launch_put_symbol(&point->symbols, changes->symbols.items[i]);
    if (changes->arguments.count == 0) return;
    point->draft.job.launch.arguments = changes->arguments.items;
    point->draft.job.launch.argument_count = changes->arguments.count;
}

void point_open(const Plan *plan, int64_t index, Point *point) {
    *point = (Point){.value_count = plan->axis_count, .draft = draft_start(&plan->job)};
    apply_all(plan, &plan->fixed, point);
    for (size_t i = 0; i < plan->axis_count; i++) {
        const Axis *axis = &plan->axes[i];
        int64_t position = point_position(axis, index);
        point->values[i] = axis_value(axis, position, &point->rooms[i]);
        apply(plan, &point->values[i], point);
        apply_all(plan, &axis_stretch(axis, position)->design, point);
    }
    if (plan->suite_size) draft_keep_size(&point->draft, plan->suite_size, &point->size_room);
    point->draft.job.launch.symbols = point->symbols.items;
    point->draft.job.launch.symbol_count = point->symbols.count;
    point->request.job = point->draft.job;
}

void point_close(Point *point) {
    draft_free(&point->draft);
    free(point->symbols.items);
}

void point_spell(const Point *point, Text *out) {
    Request request = point->request;
    if (point->config->path) request.job.config = point->config->path;
    if (!point->workload->builtin && strcmp(request.workload, "-") != 0)
        request.workload = point->workload->source.name;
    request_spell(&request, out);
}

int64_t point_baseline(const Plan *plan, int64_t index) {
    int64_t baseline = index;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        if (axis->baseline != NO_BASELINE)
            baseline += (axis->baseline - point_position(axis, index)) * axis->stride;
    return baseline;
}

int64_t point_group(const Plan *plan, int64_t index) {
    int64_t group = 0;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        if (axis->baseline == NO_BASELINE)
            group = group * axis->count + point_position(axis, index);
    return group;
}

int64_t point_design(const Plan *plan, int64_t index) {
    const Axis *axis = plan->workload_axis;
    return index / (axis->stride * axis->count) * axis->stride + index % axis->stride;
}

int64_t point_of_design(const Plan *plan, int64_t design, int64_t workload) {
    const Axis *axis = plan->workload_axis;
    return (design / axis->stride * axis->count + workload) * axis->stride + design % axis->stride;
}

Cell axis_cell(const Axis *axis, int64_t index) {
    Figure room;
    Setting value = point_value(axis, index, &room);
    return setting_cell(&value);
}

Text axis_column(const Axis *axis) {
    Text name = {0};
    text_add(&name, "");
    setting_column(&axis->setting, &name);
    return name;
}

void axis_json(const Axis *axis, int64_t index, Json *json) {
    Text name = axis_column(axis);
    Cell cell = axis_cell(axis, index);
    cell_json(cell, name.data, json);
    cell_free(&cell);
    text_free(&name);
}

// `smsim sweep`: runs every point of a plan, and prints each row as its turn comes.
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/sweep_plan.h"
#include "study/sweep_chart.h"
#include "study/sweep_output.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 5, PRINT_BYTES = 1 << 16 };

typedef struct Session {
    SweepOutput output;
    SweepProgress progress;
    Error first_failure;
    LIST(char *) warnings; // already given
} Session;

// Most points warn alike, so each warning is given once, and only the first few.
static void warn_once(Session *session, const Row *row) {
    Cell warnings = row->cells[COLUMN_WARNINGS];
    if (warnings.type != CELL_TEXT || session->warnings.count == MOST_WARNINGS) return;
    for (size_t i = 0; i < session->warnings.count; i++)
        if (strcmp(session->warnings.items[i], warnings.text) == 0) return;
    *LIST_PUSH(session->warnings) = cell_copy(warnings).text;
    console_warn(row->cells[COLUMN_WORKLOAD].text, warnings.text);
}

static void take_row(void *context, const SweepRow *row) {
    Session *session = context;
    if (row_error(&row->row) && session->output.failures == 0)
        error_set(&session->first_failure, "no point could run; the first says: %s",
                  row_error(&row->row));
    warn_once(session, &row->row);
    sweep_output_add(&session->output, row);
    if (session->output.text.length > PRINT_BYTES) console_print(&session->output.text);
}

static Figure duration(double seconds) {
    if (seconds < 90) return figure_printf("%.0f s", seconds);
    if (seconds < 90 * 60) return figure_printf("%.0f min", seconds / 60);
    return figure_printf("%.1f h", seconds / 3600);
}

static bool take_progress(void *context, const SweepProgress *progress) {
    Session *session = context;
    session->progress = *progress;
    // Rows erase the progress line, so they are printed as often as it is drawn, and no more.
    bool due = console_progress_due();
    if (due || !console_shows_progress()) console_print(&session->output.text);
    if (!due) return !console_stopping();
    Text line = {0};
    text_printf(&line, "%s of %s", number_grouped(progress->finished).text,
                number_of(progress->total, "point").text);
    int64_t simulated = progress->finished - progress->reused;
    if (simulated > 0)
        text_printf(&line, ", about %s left",
                    duration(console_seconds() / (double)simulated *
                             (double)(progress->total - progress->finished))
                        .text);
    console_progress("%s", line.data);
    text_free(&line);
    return !console_stopping();
}

static bool write_plot(const char *path, const SweepOutput *output, Error *error) {
    Text svg = {0};
    sweep_chart_svg(output->plan, output->plotted, &svg);
    bool written = output_file_write(path, &svg, error);
    text_free(&svg);
    return written;
}

static void report_store(const char *path, const SweepProgress *progress) {
    Text note = {0};
    text_add_printable(&note, path, strlen(path));
    text_printf(&note, ": %s run, %s stored already\n",
                number_of(progress->finished - progress->reused, "point").text,
                number_grouped(progress->reused).text);
    console_tell(&note);
}

static bool run_plan(const Arguments *arguments, const Plan *plan, Store *store, Error *error) {
    Session session = {0};
    Sweep sweep = {plan,          {0, 1},  arguments_threads(arguments), store, take_row,
                   take_progress, &session};
    if (arguments->shard.count) sweep.shard = arguments->shard;
    SweepOutput *output = &session.output;
    OutputFormat data_format = arguments->csv ? OUTPUT_CSV : OUTPUT_JSON;
    sweep_output_begin(output, plan, arguments->csv || arguments->json ? data_format : OUTPUT_TEXT);
    if (plan->too_large_to_compare)
        console_warn("sweep", figure_printf("no geomean, past %s points\n",
                                            number_grouped(MAX_COMPARED_POINTS).text)
                                  .text);
    bool done = sweep_run(&sweep, error);
    (done ? sweep_output_end : sweep_output_stop)(output);
    console_print(&output->text);
    if (done && store) report_store(arguments->database, &session.progress);
    if (done && output->failures == plan->point_count) {
        *error = session.first_failure;
        done = false;
    }
    done = done && (!arguments->plot || write_plot(arguments->plot, output, error));

    sweep_output_free(output);
    for (size_t i = 0; i < session.warnings.count; i++) free(session.warnings.items[i]);
    free(session.warnings.items);
    return done;
}

static bool open_and_run(const Arguments *arguments, Plan *plan, Error *error) {
    if (arguments->plot && !sweep_chart_check(plan, error)) return false;
    Store *store =
        arguments->database ? store_open(arguments->database, console_stopping, error) : NULL;
    // The database exists by now, so the plot can be told from it by any name.
    bool done =
        (store || !arguments->database) &&
        (!arguments->plot || output_file_check(arguments->plot, &arguments->database, 1, error)) &&
        run_plan(arguments, plan, store, error);
    store_close(store);
    return done;
}

Status command_sweep(const Arguments *arguments) {
    Plan plan;
    Error error;
    Status status = sweep_plan(arguments, &plan);
    if (status == STATUS_DONE && !open_and_run(arguments, &plan, &error))
        status = console_fail(&error);
    plan_free(&plan);
    return status;
}

// Every option, declared once.
#include "cli/options.h"

#include "job/window.h"
#include "model/launch_text.h"
#include "study/batch.h"

#include <string.h>

static void *member(Arguments *arguments, const Option *option) {
    return (char *)arguments + option->offset;
}

static bool take_flag(Arguments *arguments, const Option *option, const char *value, Error *error) {
    (void)value, (void)error;
    *(bool *)member(arguments, option) = true;
    return true;
}

static bool take_string(Arguments *arguments, const Option *option, const char *value,
                        Error *error) {
    *(const char **)member(arguments, option) = value;
    return value[0] || error_set(error, "--%s needs a value: %s", option->name, option->value);
}

static bool take_count(Arguments *arguments, const Option *option, const char *value,
                       Error *error) {
    int64_t *count = member(arguments, option);
    return (number_parse(value, 1, count) && *count > 0) ||
           error_set(error, "--%s takes a whole number above 0, not '%.60s'%s", option->name, value,
                     number_hint(value));
}

static const char *keep_trimmed(Arguments *arguments, const char *start, const char *end) {
    text_trim(&start, &end);
    return arguments_keep_bare(arguments, start, (size_t)(end - start));
}

static bool split_pair(Arguments *arguments, const Option *option, const char *value, Define *pair,
                       Error *error) {
    const char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return error_set(error, "--%s takes %s, not '%.100s'", option->name, option->value, value);
    *pair = (Define){keep_trimmed(arguments, value, equals),
                     keep_trimmed(arguments, equals + 1, value + strlen(value))};
    return true;
}

// Adds NAME=VALUE to a list of Defines.
static bool take_pair(Arguments *arguments, const Option *option, const char *value, Error *error) {
    Defines *pairs = member(arguments, option);
    Define pair = {0};
    if (!split_pair(arguments, option, value, &pair, error)) return false;
    *LIST_PUSH(*pairs) = pair;
    return true;
}

static bool take_symbol(Arguments *arguments, const Option *option, const char *value,
                        Error *error) {
    Define pair = {0};
    if (!split_pair(arguments, option, value, &pair, error)) return false;
    launch_put_symbol(&arguments->symbols, (Argument){.text = pair.value, .variable = pair.name});
    return true;
}

static bool take_launch(Arguments *arguments, const Option *option, const char *value,
                        Error *error) {
    return launch_options_set(member(arguments, option), option->name, value, error) ||
           error_set(error, "--%s", error->message);
}

static bool take_argument(Arguments *arguments, const Option *option, const char *value,
                          Error *error) {
    static const char *const words[] = {"true", "false", "null", "nullptr", "inf", "-inf", "nan"};
    bool plausible = strpbrk(value, ":0123456789");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        plausible |= text_is_word(value, strlen(value), words[i]);
    *LIST_PUSH(arguments->kernel_arguments) = (Argument){.text = value};
    return plausible ||
           error_set(error, "--arg takes %s, such as 1024, f32:2 or zeros:4M, not '%.100s'",
                     option->value, value);
}

static bool take_sms(Arguments *arguments, const Option *option, const char *value, Error *error) {
    if (sm_choice_parse(value, &arguments->simulation.sms)) return true;
    return error_set(error,
                     "--%s takes one, all or auto, not '%.60s'; --set gpu.sm_count=N changes how "
                     "many the GPU has",
                     option->name, value);
}

static bool take_window(Arguments *arguments, const Option *option, const char *value,
                        Error *error) {
    return window_parse(value, member(arguments, option), error);
}

static bool take_expectation(Arguments *arguments, const Option *option, const char *value,
                             Error *error) {
    Error cause;
    return expectation_parse(value, LIST_PUSH(arguments->expectations), &cause) ||
           error_set(error, "--%s '%.100s': %s", option->name, value, cause.message);
}

static bool take_threads(Arguments *arguments, const Option *option, const char *value,
                         Error *error) {
    return take_count(arguments, option, value, error) &&
           (arguments->threads <= MAX_THREADS ||
            error_set(error, "--threads has a limit of %d", MAX_THREADS));
}

static bool take_shard(Arguments *arguments, const Option *option, const char *value,
                       Error *error) {
    return shard_parse(value, member(arguments, option), error);
}

static bool take_flags(Arguments *arguments, const Option *option, const char *value,
                       Error *error) {
    (void)error;
    text_printf(member(arguments, option), " %s", value);
    return true;
}

static bool take_launches(Arguments *arguments, const Option *option, const char *value,
                          Error *error) {
    LaunchRange range = {0, INT64_MAX};
    size_t length = strcspn(value, ":");
    const char *end = value[length] ? value + length + 1 : NULL;
    bool read = ((end && !length) || text_to_integer(value, length, &range.first)) &&
                (!end || !*end || text_to_integer(end, strlen(end), &range.end));
    if (!end && range.first < INT64_MAX) range.end = range.first + 1;
    *(LaunchRange *)member(arguments, option) = range;
    return (read && range.first >= 0 && range.end > range.first) ||
           error_set(error,
                     "--%s takes A:B, the launches from A up to but not B, such as 0:3 for the "
                     "first three; not '%.60s'",
                     option->name, value);
}

#define AT(name) offsetof(Arguments, name)

const Option options[] = {
    {"config", 0, GROUP_GPU, "FILE", take_string, AT(config),
     "a YAML file or a built-in GPU (default " DEFAULT_CONFIG ")"},
    {"set", 0, GROUP_GPU, "KEY=VALUE", take_pair, AT(settings),
     "change one config key; repeatable"},

    {"define", 'D', GROUP_LAUNCH, "NAME=VALUE", take_pair, AT(defines),
     "set a trace's param; repeatable"},
    {"grid", 0, GROUP_LAUNCH, "X[,Y[,Z]]", take_launch, AT(launch), "blocks in the launch"},
    {"block", 0, GROUP_LAUNCH, "X[,Y[,Z]]", take_launch, AT(launch),
     "threads per block; 32x8 means 32,8"},
    {"regs", 0, GROUP_LAUNCH, "N", take_launch, AT(launch), "registers per thread"},
    {"smem", 0, GROUP_LAUNCH, "BYTES", take_launch, AT(launch),
     "dynamic shared memory per block, added to the static amount"},
    {"cluster-dims", 0, GROUP_LAUNCH, "X[,Y[,Z]]", take_launch, AT(launch),
     "blocks in each thread block cluster"},
    {"barriers", 0, GROUP_LAUNCH, "N", take_launch, AT(launch), "barriers per block"},
    {"carveout", 0, GROUP_LAUNCH, "BYTES", take_launch, AT(launch),
     "shared memory per SM, rounded up to a legal size"},
    {"kernel", 0, GROUP_LAUNCH, "NAME", take_string, AT(launch.kernel),
     "which kernel of a binary, listing or build log, or which of a program to time"},

    {"arg", 0, GROUP_SIMULATION, "[KIND:]VALUE", take_argument, 0,
     "a SASS kernel's next argument: a number, such as 1024 or f32:2, or a buffer: zeros:BYTES, "
     "ones:BYTES, random:BYTES[:BELOW] or file:PATH"},
    {"symbol", 0, GROUP_SIMULATION, "NAME=KIND:VALUE", take_symbol, 0,
     "set a SASS kernel's __constant__ or __device__ variable, with the forms of --arg; "
     "repeatable"},
    {"no-places", 0, GROUP_SIMULATION, NULL, take_flag, AT(launch.no_places),
     "refuse a trace that names a memory level in place of an address"},
    {"sms", 0, GROUP_SIMULATION, "one|all|auto", take_sms, 0,
     "simulate one SM for the GPU, or every SM; auto, the default, takes one where that is safe"},
    {"estimate", 0, GROUP_SIMULATION, NULL, take_flag, AT(simulation.estimate),
     "time only as many waves as it takes to settle, scale up, and label the result"},
    {"budget", 0, GROUP_SIMULATION, "N", take_count, AT(simulation.work_budget),
     "stop a run after this many warp instructions on its busiest SM (default 2e8)"},

    {"fixes", 0, GROUP_EXPLAIN, NULL, take_flag, AT(fixes),
     "try only the fixes, which takes a few runs in place of dozens"},

    {"cold", 0, GROUP_PROGRAM, NULL, take_flag, AT(cold),
     "empty the caches before each launch, as Nsight Compute does"},
    {"launches", 0, GROUP_PROGRAM, "A:B", take_launches, AT(launches),
     "time only the launches from A up to but not B, counted from 0 among those that --kernel "
     "names"},
    {"save", 0, GROUP_PROGRAM, "FOLDER", take_string, AT(save),
     "write each timed launch as a .launch file, which is a workload for every command"},
    {"try-caps", 0, GROUP_PROGRAM, NULL, take_flag, AT(try_caps),
     "compile and run the program again with fewer registers, and time its slowest launch"},
    {"nvcc", 0, GROUP_PROGRAM, "FLAGS", take_flags, AT(nvcc),
     "more flags for the compiler; repeatable"},
    {"output", 0, GROUP_PROGRAM, "FILE", take_string, AT(output),
     "write the report here, in place of standard error"},

    {"json", 0, GROUP_FORMAT, NULL, take_flag, AT(json), "print one JSON object in place of text"},
    {"csv", 0, GROUP_FORMAT, NULL, take_flag, AT(csv), "print a header and rows in place of text"},

    {"lines", 0, GROUP_REPORT, NULL, take_flag, AT(lines),
     "add the source, with the stalls of each line"},
    {"sass", 0, GROUP_REPORT, NULL, take_flag, AT(sass),
     "the same, with the instructions under each line of CUDA"},
    {"timeline", 0, GROUP_REPORT, NULL, take_flag, AT(timeline),
     "add what each warp did in each cycle"},
    {"blocks", 0, GROUP_REPORT, NULL, take_flag, AT(blocks),
     "add the blocks on each SM over time; it simulates every SM, unless given --sms one"},
    {"svg", 0, GROUP_REPORT, "FILE", take_string, AT(svg), "write the timeline as a picture"},
    {"perfetto", 0, GROUP_REPORT, "FILE", take_string, AT(perfetto),
     "write it, with counters, as JSON for Perfetto"},
    {"html", 0, GROUP_REPORT, "FILE", take_string, AT(html),
     "write the report and the timeline as one web page; of two workloads, side by side"},
    {"versus", 0, GROUP_REPORT, "NAME=VALUE", take_pair, AT(versus),
     "for --html, run again with this param, config key, launch option or `config`; repeatable"},
    {"window", 0, GROUP_REPORT, "START:END", take_window, AT(window),
     "the cycles that a timeline shows; also START:+CYCLES (default: a telling stretch)"},

    {"expect", 0, GROUP_GRADING, "CONDITION", take_expectation, 0,
     "exit 3 unless a result meets a condition such as 'dram_pct>=80'; repeatable"},
    {"same-as", 0, GROUP_GRADING, "REFERENCE", take_string, AT(same_as),
     "exit 3 unless the trace leaves each buffer as this trace does"},
    {"time-limit", 0, GROUP_GRADING, "SECONDS", take_count, AT(time_limit),
     "stop a workload after this much processor time (default 5 when grading a folder or several "
     "files, and 60 for an assignment, unless --budget is given)"},

    {"gradescope", 0, GROUP_MARKS, "FILE", take_string, AT(gradescope),
     "write the marks of one submission as Gradescope's results.json"},
    {"page", 0, GROUP_MARKS, "FILE", take_string, AT(page),
     "write the assignment as a playground page, on which students check their work"},
    {"playground", 0, GROUP_MARKS, "FILE", take_string, AT(playground),
     "the playground that --page starts from (default: the one that came with smsim)"},
    {"no-sandbox", 0, GROUP_MARKS, NULL, take_flag, AT(no_sandbox),
     "compile and run CUDA submissions with all your rights, and not in bubblewrap"},

    {"vary", 0, GROUP_SWEEP, "NAME=VALUES", take_pair, AT(axes),
     "an axis over a config key, a param, a launch option, config or workload: 1,2,4 or 1:8 or "
     "500:2000:250 or 32:1024:x2; repeatable"},
    {"baseline", 0, GROUP_SWEEP, "NAME=VALUE", take_pair, AT(baselines),
     "add each point's speed-up over the one with this value; repeatable"},
    {"best", 0, GROUP_SWEEP, "RESULT", take_string, AT(best),
     "what picks the best point: a result, min:RESULT or max:RESULT (default time_ns)"},
    {"columns", 0, GROUP_SWEEP, "RESULT,...", take_string, AT(columns),
     "the results in the text table"},
    {"plot-x", 0, GROUP_SWEEP, "NAME", take_string, AT(plot_x),
     "the axis along the chart; the others make its series"},
    {"plot-y", 0, GROUP_SWEEP, "RESULT", take_string, AT(plot_y), "the result in the chart"},
    {"heatmap", 0, GROUP_SWEEP, NULL, take_flag, AT(heatmap),
     "draw each series as a row of colours"},
    {"shard", 0, GROUP_SWEEP, "I/N", take_shard, AT(shard), "run only part I of N, counted from 1"},

    {"plot", 0, GROUP_PLOT, "FILE", take_string, AT(plot), "also draw the chart in an SVG file"},

    {"db", 0, GROUP_DATABASE, "FILE", take_string, AT(database),
     "keep the runs in an SQLite file, from which a sweep resumes"},

    {"threads", 0, GROUP_THREADS, "N", take_threads, AT(threads),
     "threads that share the SMs of a run, or the runs of a study (default: one for each core)"},

    {"resolved", 0, GROUP_SHOW, NULL, take_flag, AT(resolved),
     "print every key of a config, after `extends` and --set"},

    {"help", 'h', GROUP_GENERAL, NULL, take_flag, AT(help), "print this help"},
    {"version", 0, GROUP_GENERAL, NULL, take_flag, AT(version), "print the version"},
};

const size_t option_count = COUNT_OF(options);
_Static_assert(COUNT_OF(options) <= 64, "Arguments.given has a bit for each option");

const char *option_group_heading(OptionGroup group) {
    switch (group) {
    case GROUP_GPU: return "The GPU";
    case GROUP_LAUNCH: return "The launch, in place of the workload's own";
    case GROUP_SIMULATION: return "The simulation";
    case GROUP_EXPLAIN: return "What to try";
    case GROUP_PROGRAM: return "A whole program";
    case GROUP_FORMAT: return "Formats";
    case GROUP_REPORT: return "The report";
    case GROUP_GRADING: return "Grading";
    case GROUP_MARKS: return "Assignments";
    case GROUP_SWEEP: return "The sweep";
    case GROUP_PLOT: return "Plots";
    case GROUP_DATABASE: return "The results database";
    case GROUP_THREADS: return "Cores";
    case GROUP_SHOW: return "Configs";
    case GROUP_GENERAL: break;
    }
    return "General";
}

// Nothing is lost: an output is whole or absent, inputs stay, and every command ends cleanly.
#include "base/alloc.h"
#include "robust/rig.h"

#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

// Each is followed by the name of its output.
static const char *const writers[] = {
    "smsim --config gpu mine --svg",
    "smsim --config gpu mine --perfetto",
    "smsim --config gpu mine --html",
    "smsim lesson course --svg",
    "smsim occupancy --config gpu mine --plot",
    "smsim sweep --threads 1 --config gpu --vary block=32,64 mine --plot",
};

static const char *const commands[] = {
    "smsim --config gpu mine",
    "smsim --config gpu --csv mine mine",
    "smsim --config gpu --db runs.db mine",
    "smsim occupancy mine",
    "smsim explain --threads 1 --config gpu mine",
    "smsim sweep --threads 1 --config gpu --vary block=32,64 mine",
    "smsim merge --db all.db runs.db",
    "smsim lesson",
    "smsim lesson course",
    "smsim list",
    "smsim show ada",
    "smsim --help",
};

// No name has an extension, which would protect it by itself.
static void make_inputs(void) {
    scratch_file("base", "extends: toy\n");
    scratch_file("gpu", "extends: base\n");
    scratch_file("mine", "block 64; repeat 8 { fadd x, x }\n");
    scratch_file("course", "title: a\ntext: a\nprediction: a\nexplanation: a\nconfig: gpu\n"
                           "trace: mine\ncolumns: [cycles]\nruns: {r: {timeline: '0:'}}\n"
                           "exercise: {text: a, expect: [cycles>1]}\n");
}

TestSuite(outputs, .init = make_inputs);

Test(outputs, none_replaces_an_input_by_any_name) {
    const char *before = output_of("ln -s mine soft; ln gpu hard; cat base gpu mine");
    const char *const inputs[] = {"mine", "./gpu", "base", "soft", "hard"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        for (size_t j = 0; j < COUNT_OF(writers); j++)
            expect_refusal(formatted("%s %s", writers[j], inputs[i]), 1, "is an input");
        expect_refusal(formatted("smsim --config gpu mine --db %s", inputs[i]), 1,
                       "left untouched");
    }
    cr_expect_str_eq(output_of("cat base gpu mine"), before);
    expect_refusal("smsim --versus config=gpu mine --html base", 1, "is an input");
    expect_refusal("mkdir in; cp mine in/a.trace.txt; smsim in --html in/a.trace.txt", 1,
                   "is an input");
    cr_expect_str_eq(read_file(scratch_path("in/a.trace.txt")), read_file(scratch_path("mine")));
}

Test(outputs, none_replaces_another) {
    expect_refusal("smsim mine --svg out --perfetto ./out", 2, "different files");
    expect_refusal("smsim mine --db runs --html ./runs", 1, "will not be replaced");
    expect_refusal("smsim sweep --vary block=32,64 mine --db runs --plot ./runs", 1,
                   "will not be replaced");
    expect_refusal("smsim mine --db runs >>runs", 1, "standard output goes to");
    expect_refusal("smsim mine --svg out >out", 1, "standard output goes to");
}

Test(outputs, on_a_full_disk_the_old_file_stays_and_no_other_appears) {
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        scratch_file("old", "old");
        expect_refusal(formatted(NO_COVERAGE "ulimit -f 1; %s old >/dev/null", writers[i]), 1,
                       "File too large");
        expect_refusal(formatted(NO_COVERAGE "ulimit -f 1; %s new >/dev/null", writers[i]), 1,
                       "File too large");
        expect_refusal(formatted("%s /dev/full", writers[i]), 1, "No space left");
        cr_expect_str_eq(read_file(scratch_path("old")), "old");
        cr_expect_str_eq(folder_listing(), "base course gpu mine old ");
        output_of(formatted("%s old", writers[i]));
        cr_expect_gt(strlen(read_file(scratch_path("old"))), 1024);
    }
}

Test(outputs, a_database_that_cannot_grow_keeps_its_runs) {
    output_of(
        "smsim --db all.db mine; smsim sweep --db more.db --config toy --vary block=1:300 mine");
    const char *const growers[] = {"merge more.db", "sweep --config toy --vary block=1:300 mine"};
    for (size_t i = 0; i < COUNT_OF(growers); i++)
        expect_refusal(
            formatted(NO_COVERAGE
                      "ulimit -f $(($(wc -c <all.db) / 512)); smsim %s --db all.db >/dev/null",
                      growers[i]),
            1, "the runs stored so far are whole");
    expect_contains(output_of("smsim merge --db all.db more.db"), "has 301 runs");
}

Test(outputs, the_longest_name_can_be_written) {
    const char *name = repeated("x", 255);
    output_of(formatted("smsim mine --svg %s && test -s %s", name, name));
}

Test(outputs, every_command_reports_a_full_disk_and_ends_quietly_on_a_closed_pipe) {
    output_of("mkfifo pipe");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_refusal(formatted("%s >/dev/full", commands[i]), 1, "No space left");
        Outcome closed = shell(formatted("exec 3<>pipe 4>pipe 3<&-; %s >&4", commands[i]));
        cr_expect_eq(closed.status, 128 + SIGPIPE, "%s", commands[i]);
        cr_expect_str_empty(closed.err, "%s", commands[i]);
    }
}

// The trace comes through a named pipe, so the signal is sent only once the program is running.
Test(outputs, ctrl_c_ends_every_command_by_its_signal_and_writes_nothing) {
    static const char *const lines[] = {
        "mine --budget 1e15 --svg old --perfetto new",
        "mine --budget 1e15 --html old",
        "explain --budget 1e15 mine",
        "sweep --budget 1e15 --vary block=32,64 mine --plot old",
    };
    scratch_file("old", "old");
    output_of("rm mine; mkfifo mine");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Outcome outcome = shell(formatted(
            "(echo 'repeat 1e12 { nop }' >mine; sleep 0.1; kill -INT $$) &\nexec \"$SMSIM\" %s",
            lines[i]));
        cr_expect_eq(outcome.status, 128 + SIGINT, "%s: %s", lines[i], outcome.err);
        cr_expect_str_empty(outcome.err, "%s", lines[i]);
    }
    static const char *const waiters[] = {"occupancy mine --plot old", "lesson mine --svg old",
                                          "lesson 1 mine", "show --resolved --config mine"};
    for (size_t i = 0; i < COUNT_OF(waiters); i++) {
        Outcome outcome =
            shell(formatted("(exec 3>mine; kill -INT $$) &\nexec \"$SMSIM\" %s", waiters[i]));
        cr_expect_eq(outcome.status, 128 + SIGINT, "%s: %s", waiters[i], outcome.err);
    }
    cr_expect_str_eq(read_file(scratch_path("old")), "old");
    cr_expect_str_eq(folder_listing(), "base course gpu mine old ");
}

Test(outputs, a_trace_touches_no_file_that_it_names) {
    output_of("mkdir watched; echo nop >watched/secret");
    int events = inotify_init1(IN_NONBLOCK);
    cr_assert_geq(inotify_add_watch(events, scratch_path("watched"), IN_ALL_EVENTS), 0);
    scratch_file("names",
                 "kernel secret # secret\nbuffer secret 4\nldg x, secret[0]\nstg secret[0], x\n");
    output_of("cd watched; smsim --lines ../names");
    const char *const attempts[] = {"include secret", "extends: secret", "buffer a file:secret",
                                    "param n = secret"};
    for (size_t i = 0; i < COUNT_OF(attempts); i++)
        expect_refusal(formatted("cd watched; echo '%s' | smsim -", attempts[i]), 1, "stdin:1:");
    char event[sizeof(struct inotify_event) + 256];
    cr_expect_lt(read(events, event, sizeof event), 0);
    output_of("smsim watched/secret");
    cr_expect_gt(read(events, event, sizeof event), 0);
    close(events);
}

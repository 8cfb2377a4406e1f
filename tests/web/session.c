#include "playground/session.h"

#include "model/hardware_text.h"
#include "support/files.h"
#include "support/hardware.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <string.h>

static const char chain[] = "param n = 3000 # trips\nblock 32\nrepeat n { fadd x, x }\n";

static void destroy_session(void *session) {
    session_destroy(session);
}

static Session *on_toy(const char *trace) {
    Session *session = session_create("mine.trace", trace, strlen(trace));
    Hardware toy = LOAD_HARDWARE("toy");
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        Text value = {0};
        hardware_format(&toy, key, &value);
        session_set_key(session, key->name, text_string(&value));
        text_free(&value);
    }
    return keep_until_end(session, destroy_session);
}

static json_t *reply_of(Session *session) {
    json_t *reply = json_loads(session_reply(session), 0, NULL);
    cr_assert(reply);
    return keep_json(reply);
}

static json_t *outcome_of(Session *session) {
    while (!session_step(session)) continue;
    return reply_of(session);
}

static json_t *member(const json_t *object, const char *outer, const char *inner) {
    return json_object_get(json_object_get(object, outer), inner);
}

static json_int_t timeline_number(Session *session, const char *name) {
    return json_integer_value(
        json_object_get(member(outcome_of(session), "run", "timeline"), name));
}

static const char *error_of(Session *session) {
    const char *message = json_string_value(member(outcome_of(session), "error", "message"));
    cr_assert(message);
    return message;
}

Test(session, results_are_the_command_lines) {
    Session *session = on_toy(chain);
    session_set_key(session, "pipes.fp32.latency", "7");
    session_set_launch(session, "block", "96");
    session_define(session, "n", "1K");
    json_t *results = member(outcome_of(session), "run", "results");
    Outcome native = SMSIM_INPUT(chain, "--json", "--config", "toy", "--set",
                                 "pipes.fp32.latency=7", "--block", "96", "-D", "n=1K", "-");
    cr_assert_gt(json_object_size(results), 0);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(results, name, value)
        cr_expect(json_equal(value, json_object_get(native.json, name)), "%s", name);
}

Test(session, an_endless_run_returns_with_progress) {
    Session *session = on_toy("repeat 1e12 + tid { fadd x, x }");
    json_int_t cycles = 0;
    for (int step = 0; step < 3; step++) {
        cr_assert_not(session_step(session));
        json_int_t later = json_integer_value(member(reply_of(session), "progress", "cycles"));
        cr_assert_gt(later, cycles);
        cycles = later;
    }
}

Test(session, the_window_moves_and_stays_within_the_run) {
    Session *session = on_toy(chain);
    session_seek(session, 1e9, 1e9 + 100);
    cr_expect_eq(timeline_number(session, "start"), 12000 - 50);
    cr_expect_eq(timeline_number(session, "end"), 12000);
    session_seek(session, 40, 300);
    cr_expect_eq(timeline_number(session, "start"), 40);
    cr_expect_eq(timeline_number(session, "end"), 300);
}

Test(session, an_error_has_its_place) {
    json_t *reply = outcome_of(on_toy("nop\n  fmull x"));
    cr_expect_eq(json_integer_value(member(reply, "error", "line")), 2);
    cr_expect_eq(json_integer_value(member(reply, "error", "column")), 3);
    cr_expect_eq(json_integer_value(member(reply, "error", "width")), 5);
}

Test(session, a_refused_launch_still_lists_its_params) {
    Session *session = on_toy(chain);
    session_set_launch(session, "smem", "1M");
    expect_contains(error_of(session), "shared memory");
    json_t *param = json_array_get(member(reply_of(session), "inputs", "params"), 0);
    cr_expect_str_eq(json_string_value(json_object_get(param, "help")), "trips");
}

Test(session, the_first_bad_input_is_the_reply) {
    Session *session = on_toy(chain);
    session_set_launch(session, "blocks", "1");
    session_set_launch(session, "block", "1");
    session_set_key(session, "sm.max_warps", "8");
    session_expect(session, "cycles>0", "", "");
    expect_contains(error_of(session), "no option 'blocks'");

    session = on_toy(chain);
    session_set_launch(session, "sms", "some");
    expect_contains(error_of(session), "one, all or auto, not 'some'");

    session = on_toy(chain);
    session_set_key(session, "dram.latency", "1");
    expect_contains(error_of(session), "l2.latency");
}

Test(session, an_exercise_is_checked) {
    Session *session = on_toy(chain);
    session_expect(session, "bound==latency", "", "");
    session_expect(session, "cycles<12000", "", "");
    json_t *checks = json_object_get(outcome_of(session), "checks");
    cr_expect(json_is_true(json_object_get(json_array_get(checks, 0), "holds")));
    cr_expect(json_is_false(json_object_get(json_array_get(checks, 1), "holds")));

    session = on_toy("ldg x, dram");
    session_refuse_places(session);
    expect_contains(error_of(session), "place");
}

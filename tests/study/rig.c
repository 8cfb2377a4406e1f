#include "rig.h"

#include <stdlib.h>

const char *small_trace(void) {
    return scratch_file("small.trace", "param n = 2 # loads\nparam seed = 0\nblock 64\n"
                                       "repeat n { ldg x, dram; fadd y, x, x }\n");
}

json_t *json_at(Outcome outcome, const char *path) {
    expect_success(outcome);
    cr_assert_not_null(outcome.json, "not JSON: %.2000s", outcome.out);
    json_t *node = outcome.json;
    for (const char *step = path; node && *step; step += strspn(step, "/")) {
        int length = (int)strcspn(step, "/");
        node = json_is_array(node) ? json_array_get(node, strtoul(step, NULL, 10))
                                   : json_object_get(node, formatted("%.*s", length, step));
        step += length;
    }
    return node;
}

double number_at(Outcome outcome, const char *path) {
    cr_assert(json_is_number(json_at(outcome, path)), "no number %s in %.2000s", path, outcome.out);
    return json_number_value(json_at(outcome, path));
}

const char *string_at(Outcome outcome, const char *path) {
    cr_assert(json_is_string(json_at(outcome, path)), "no string %s in %.2000s", path, outcome.out);
    return json_string_value(json_at(outcome, path));
}

const char *column_of(Outcome outcome, const char *name) {
    json_t *runs = json_at(outcome, "runs");
    const char *column = "";
    for (size_t i = 0; i < json_array_size(runs); i++) {
        char *cell = json_dumps(json_object_get(json_array_get(runs, i), name),
                                JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
        column = formatted("%s%s%s", column, i ? " " : "", cell ? cell : "-");
        free(cell);
    }
    return column;
}

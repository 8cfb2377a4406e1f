#include "view/csv.h"
#include "view/json.h"
#include "view/layout.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

static Text out;

static void release(void) {
    text_free(&out);
}

TestSuite(writers, .fini = release);

Test(writers, json_nests_and_indents_its_outer_levels) {
    Json json = {.out = &out, .indented_levels = 1};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "a");
    json_put_integer(&json, NULL, -1);
    json_put_real(&json, NULL, 0.25);
    json_put_real(&json, NULL, NAN);
    json_put_bool(&json, NULL, true);
    json_end_array(&json);
    json_begin_object(&json, "b");
    json_end_object(&json);
    json_end_object(&json);
    cr_assert_str_eq(out.data, "{\n  \"a\": [-1, 0.25, null, true],\n  \"b\": {}\n}");
}

Test(writers, any_bytes_make_a_valid_json_string_that_cannot_end_a_script) {
    Json json = {.out = &out};
    json_put_string(&json, NULL, "</script>\"\\\n\t\x01 \xc3\xa9 \xff");
    cr_assert_null(strchr(out.data, '<'));
    json_t *parsed = json_loads(out.data, JSON_DECODE_ANY, NULL);
    cr_assert_str_eq(json_string_value(parsed), "</script>\"\\\n\t\x01 \xc3\xa9 \xef\xbf\xbd");
    json_decref(parsed);
}

Test(writers, csv_text_is_quoted_and_never_a_formula) {
    Csv csv = {.out = &out};
    csv_put_text(&csv, "plain");
    csv_put_text(&csv, "a,\"b\"\n");
    csv_put_text(&csv, "=1+1");
    csv_put_text(&csv, "\t@x");
    csv_put_text(&csv, "");
    csv_put_integer(&csv, -3);
    csv_put_real(&csv, INFINITY);
    csv_end_row(&csv);
    cr_assert_str_eq(out.data, "plain,\"a,\"\"b\"\"\n\",'=1+1,\"'\t@x\",,-3,\n");
}

Test(writers, a_bar_has_its_width_whatever_the_value) {
    const double values[] = {-5, 0, 0.4, 51, 99.9, 250, NAN};
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
        layout_bar(&out, values[i], 10);
        cr_assert_eq(layout_column(&out), 10);
        text_add(&out, "\n");
    }
    cr_assert_not_null(strstr(out.data, "\n█████▏    \n"));
}

Test(writers, clipping_counts_characters) {
    layout_clip(&out, "ééééééé", 14, 6);
    layout_clip(&out, "|ab\033de", 6, 6);
    cr_assert_str_eq(out.data, "ééé...|ab?de");
}

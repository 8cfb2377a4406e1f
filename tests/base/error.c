#include "base/error.h"

#include "base/alloc.h"

#include <criterion/criterion.h>
#include <string.h>

static Source source_of(const char *text) {
    return (Source){"a.trace", text, strlen(text)};
}

static void assert_renders(const Error *error, const char *expected) {
    Text text = {0};
    error_render(error, &text);
    cr_assert_str_eq(text.data, expected);
    text_free(&text);
}

Test(error, the_caret_counts_characters_past_a_bom_tabs_and_crlf) {
    Source source = source_of("\xef\xbb\xbfone\r\n\t\xc3\xa9 fma x\r\n");
    Error error;
    cr_assert_not(error_at(&error, &source, (Span){12, 3}, "unknown '%s'", "fma"));
    Nearest nearest = nearest_start("fma", 3);
    nearest_offer(&nearest, "ffma");
    error_suggest(&error, &nearest);
    assert_renders(&error, "a.trace:2:4: error: unknown 'fma'; did you mean 'ffma'?\n"
                           "     \xc3\xa9 fma x\n"
                           "       ^~~\n");
}

Test(error, one_without_a_place_names_the_program) {
    Error error;
    error_set(&error, "first");
    error_set(&error, "%s, then\nsecond", error.message);
    assert_renders(&error, "smsim: error: first, then\nsecond\n");
}

Test(error, a_long_line_is_cut_around_the_place) {
    Text line = {0};
    text_repeat(&line, "x", 5000);
    line.data[3000] = '!';
    Source source = source_of(line.data);
    Error error;
    error_at(&error, &source, (Span){3000, 1}, "here");
    cr_assert_eq(error.column, 3001);
    cr_assert_eq(error.excerpt[error.caret], '!');
    text_free(&line);
}

Test(error, a_long_message_is_cut_between_characters) {
    Error error;
    error_set(&error, "%s", "");
    for (int i = 0; i < 2000; i++) error_append(&error, "\xc3\xa9");
    cr_assert_eq(strlen(error.message), sizeof error.message - 2);
}

Test(error, what_is_not_utf8_is_refused_by_name) {
    static const struct {
        Source source;
        const char *cause;
    } cases[] = {{{"f", "\xff\xfex\0", 4}, "UTF-16"}, {{"f", "\177ELF\2\1", 6}, "cuobjdump"},
                 {{"f", "x\0y\0", 4}, "NUL"},         {{"f", "caf\xe9 x", 6}, "0xe9"},
                 {{"f", "\xc0\x80", 2}, "0xc0"},      {{"f", "\xed\xa0\x80", 3}, "0xed"},
                 {{"f", "\xe2\x82", 2}, "0xe2"}};
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(source_check_text(&cases[i].source, &error));
        cr_assert_not_null(strstr(error.message, cases[i].cause), "%s", error.message);
    }
    Source good = source_of("caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x99\x82");
    cr_assert(source_check_text(&good, &error));
}

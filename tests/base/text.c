#include "base/text.h"

#include "base/alloc.h"

#include <criterion/criterion.h>
#include <string.h>

Test(text, grows_and_stays_terminated) {
    Text text = {0};
    cr_assert_str_eq(text_string(&text), "");
    text_repeat(&text, "ab", 500);
    text_printf(&text, "%d-%s", 42, "x");
    cr_assert_eq(text.length, 1004);
    cr_assert_str_eq(text.data + 998, "ab42-x");
    text_free(&text);
}

Test(text, control_characters_never_reach_a_terminal) {
    Text text = {0};
    text_add_printable(&text, "a\tb\033[2J\n\xc3\xa9", 10);
    cr_assert_str_eq(text.data, "a b?[2J \xc3\xa9");
    text_free(&text);
}

Test(text, integers_are_read_in_every_spelling) {
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {{"0", 0},
                 {"-17", -17},
                 {"+010", 10},
                 {"0x1B", 27},
                 {"0X1e", 30},
                 {"1_000", 1000},
                 {"1e6", 1000000},
                 {"2E+3", 2000},
                 {"0e999999999999", 0},
                 {"4k", 4096},
                 {"2MB", 2 << 20},
                 {"16GiB", INT64_C(16) << 30},
                 {"9223372036854775807", INT64_MAX},
                 {"-9223372036854775808", INT64_MIN}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = -1;
        cr_assert(text_to_integer(cases[i].text, strlen(cases[i].text), &value), "%s",
                  cases[i].text);
        cr_assert_eq(value, cases[i].value, "%s", cases[i].text);
    }
}

Test(text, half_parsed_and_overflowing_integers_are_refused) {
    static const char *const cases[] = {"",
                                        "-",
                                        "12abc",
                                        "1.5",
                                        "1,000",
                                        "_1",
                                        "1_",
                                        "1__0",
                                        "0x",
                                        "1e",
                                        "1e-1",
                                        "1e19",
                                        "K",
                                        "1KK",
                                        "1 K",
                                        " 1",
                                        "9223372036854775808",
                                        "99999999999999999999",
                                        "9999999999999G"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = 0;
        cr_assert_not(text_to_integer(cases[i], strlen(cases[i]), &value), "%s", cases[i]);
    }
}

static const char *nearest_mnemonic(const char *name) {
    static const char *const names[] = {"fadd", "ffma", "ldg", "ldgsts"};
    Nearest nearest = nearest_start(name, strlen(name));
    for (size_t i = 0; i < COUNT_OF(names); i++) nearest_offer(&nearest, names[i]);
    return nearest.best ? nearest.best : "none";
}

Test(text, only_a_near_name_is_suggested) {
    cr_assert_str_eq(nearest_mnemonic("fma"), "ffma");
    cr_assert_str_eq(nearest_mnemonic("LGD"), "ldg");
    cr_assert_str_eq(nearest_mnemonic("ldgst"), "ldgsts");
    cr_assert_str_eq(nearest_mnemonic("barrier"), "none");
}

Test(text, an_extension_is_the_last_one_in_any_case) {
    cr_expect(text_has_extension("a.b/Copy.YAML", ".yaml"));
    cr_expect_not(text_has_extension("copy.yaml.txt", ".yaml"));
    cr_expect_not(text_has_extension("a.yaml/copy", ".yaml"));
    cr_expect_not(text_has_extension("yaml", ".yaml"));
}

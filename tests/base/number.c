#include "base/number.h"

#include "base/alloc.h"

#include <criterion/criterion.h>

Test(number, decimals_are_read_exactly) {
    static const struct {
        const char *text;
        int64_t scale, value;
    } cases[] = {{"0.75M", 1, 786432},  {"48 KB", 1, 49152},   {"4.0", 1, 4},
                 {"1.5e3", 1, 1500},    {".5", 1000, 500},     {"141.7", 1000, 141700},
                 {"1.008", 1000, 1008}, {"-2.50", 1000, -2500}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = 0;
        cr_assert(number_parse(cases[i].text, cases[i].scale, &value), "%s", cases[i].text);
        cr_assert_eq(value, cases[i].value, "%s", cases[i].text);
    }
}

Test(number, what_is_inexact_or_ambiguous_is_refused) {
    static const char *const whole[] = {"4.5",   "1.000", "65.536", "1,024", "1 024",
                                        "1.2.3", "4.",    "0x1.8",  "0.3K",  "."};
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        cr_assert_not(number_parse(whole[i], 1, &value), "%s", whole[i]);
    cr_assert_not(number_parse("0.0001", 1000, &value));
    cr_assert_not(number_parse("9e18", 1000, &value));
}

Test(number, figures_read_as_people_write_them) {
    cr_assert_str_eq(number_grouped(999).text, "999");
    cr_assert_str_eq(number_grouped(-123456).text, "-123,456");
    cr_assert_str_eq(number_grouped(INT64_MAX).text, "9,223,372,036,854,775,807");
    cr_assert_str_eq(number_suffixed(0).text, "0");
    cr_assert_str_eq(number_suffixed(1536).text, "1536");
    cr_assert_str_eq(number_suffixed(72 << 20).text, "72M");
    cr_assert_str_eq(number_thousandths(100000).text, "100");
    cr_assert_str_eq(number_thousandths(-50).text, "-0.05");
    cr_assert_str_eq(number_bytes(1023).text, "1023 B");
    cr_assert_str_eq(number_bytes(1536).text, "1.5 KB");
    cr_assert_str_eq(number_of(1, "warp").text, "1 warp");
    cr_assert_str_eq(number_of(2048, "warp").text, "2,048 warps");
}

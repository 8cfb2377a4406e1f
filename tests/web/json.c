#include "view/json.h"

#include <criterion/criterion.h>

Test(json_for_pages, integers_are_written_to_the_ends_of_their_range) {
    static const int64_t values[] = {0, -1, 10, INT64_MAX, INT64_MIN};
    Text out = {0};
    Json json = {.out = &out};
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        json_put_integer(&json, NULL, values[i]);
    cr_expect_str_eq(out.data, "0,-1,10,9223372036854775807,-9223372036854775808");
    text_free(&out);
}

#include "base/number.h"

#include "base/alloc.h"
#include "base/typography.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char digits[] = "0123456789";

bool number_has_thousands_point(const char *string) {
    const char *point = strchr(string, '.');
    return point && strspn(point + 1, digits) == 3 && point[4] == '\0';
}

bool number_parse(const char *string, int64_t scale, int64_t *value) {
    char plain[48];
    size_t length = 0;
    for (const char *at = string; *at; at++) {
        if (length == sizeof plain) return false;
        bool before_unit = *at == ' ' && at[1] && strchr("KMGkmg", at[1]);
        if (*at != '.' && !before_unit) plain[length++] = *at;
    }
    const char *point = strchr(string, '.');
    size_t places = point ? strspn(point + 1, digits) : 0;
    if (point && (places == 0 || strpbrk(point + 1, "._") || strpbrk(string, "xX"))) return false;
    if (scale == 1 && number_has_thousands_point(string)) return false;

    if (!text_to_integer(plain, length, value) || __builtin_mul_overflow(*value, scale, value))
        return false;
    for (; places > 0; places--, *value /= 10)
        if (*value % 10 != 0) return false;
    return true;
}

const char *number_hint(const char *string) {
    const char *comma = strchr(string, ',');
    if (comma && isdigit((unsigned char)comma[1]))
        return "; write numbers without commas, and decimals with a point";
    if (number_has_thousands_point(string)) return "; write thousands without a point";
    return strpbrk(string, "\"'") ? "; write numbers without quotes" : typography_hint(string);
}

Figure figure_printf(const char *format, ...) {
    Figure made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

Figure number_plain(int64_t value) {
    return figure_printf("%" PRId64, value);
}

Figure number_real(double value) {
    return figure_printf("%.10g", value);
}

Figure number_grouped(int64_t value) {
    Figure plain = number_plain(value);
    Figure grouped = {{0}};
    char *to = grouped.text;
    for (const char *at = plain.text; *at; at++) {
        *to++ = *at;
        if (*at != '-' && at[1] && strlen(at + 1) % 3 == 0) *to++ = ',';
    }
    return grouped;
}

Figure number_suffixed(int64_t value) {
    static const char *const suffixes[] = {"", "K", "M", "G"};
    size_t power = 0;
    for (; value != 0 && value % 1024 == 0 && power + 1 < COUNT_OF(suffixes); power++)
        value /= 1024;
    return figure_printf("%" PRId64 "%s", value, suffixes[power]);
}

Figure number_thousandths(int64_t value) {
    int fraction = (int)(value < 0 ? -(value % 1000) : value % 1000);
    const char *sign = value < 0 && value > -1000 ? "-" : "";
    Figure made = figure_printf("%s%" PRId64 ".%03d", sign, value / 1000, fraction);
    char *last = made.text + strlen(made.text) - 1;
    while (*last == '0') *last-- = '\0';
    if (*last == '.') *last = '\0';
    return made;
}

Figure number_bytes(double bytes) {
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB"};
    size_t power = 0;
    for (; bytes >= 1024 && power + 1 < COUNT_OF(units); power++) bytes /= 1024;
    return figure_printf("%.*f %s", power > 0, bytes, units[power]);
}

Figure number_of(int64_t count, const char *noun) {
    return figure_printf("%s %s%s", number_grouped(count).text, noun, count == 1 ? "" : "s");
}

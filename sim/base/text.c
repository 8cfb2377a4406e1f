#include "base/text.h"

#include "base/alloc.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Returns where `length` more bytes and a NUL can be written.
static char *text_room(Text *text, size_t length) {
    text->data = alloc_reserve(text->data, &text->capacity, text->length + length + 1, 1);
    return text->data + text->length;
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    char *room = text_room(text, length);
    if (length) memcpy(room, bytes, length);
    room[length] = '\0';
    text->length += length;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_repeat(Text *text, const char *string, int64_t times) {
    for (int64_t i = 0; i < times; i++) text_add(text, string);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0) {
        vsnprintf(text_room(text, (size_t)length), (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_add_printable(Text *text, const char *bytes, size_t length) {
    size_t start = text->length;
    text_add_bytes(text, bytes, length);
    for (char *at = text->data + start; at < text->data + text->length; at++)
        if (iscntrl((unsigned char)*at)) *at = isspace((unsigned char)*at) ? ' ' : '?';
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

size_t utf8_count(const char *bytes, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) count += !utf8_continues(bytes[i]);
    return count;
}

size_t utf8_character_length(const char *bytes, size_t length) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)bytes[0];
    if (lead < 0x80) return 1;
    size_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || size > length) return 0;
    uint32_t code = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!utf8_continues(bytes[i])) return 0;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest[size] || code > 0x10ffff || surrogate ? 0 : size;
}

static int lower(char c) {
    return tolower((unsigned char)c);
}

bool text_is_word(const char *bytes, size_t length, const char *word) {
    if (strlen(word) != length) return false;
    for (size_t i = 0; i < length; i++)
        if (lower(bytes[i]) != lower(word[i])) return false;
    return true;
}

bool text_starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool text_has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && text_is_word(dot, strlen(dot), extension);
}

void text_trim(const char **start, const char **end) {
    while (*start < *end && **start == ' ') ++*start;
    while (*start < *end && (*end)[-1] == ' ') --*end;
}

static bool is_digit_at(const char *at, const char *end, unsigned base) {
    if (at >= end) return false;
    return base == 16 ? isxdigit((unsigned char)*at) : isdigit((unsigned char)*at);
}

// digits = digit {["_"] digit}
static bool read_digits(const char **cursor, const char *end, unsigned base, uint64_t *value) {
    const char *at = *cursor;
    if (!is_digit_at(at, end, base)) return false;
    for (*value = 0; is_digit_at(at, end, base);) {
        unsigned digit = (unsigned)(*at <= '9' ? *at - '0' : lower(*at) - 'a' + 10);
        if (*value > (UINT64_MAX - digit) / base) return false;
        *value = *value * base + digit;
        at++;
        if (at < end && *at == '_' && is_digit_at(at + 1, end, base)) at++;
    }
    *cursor = at;
    return true;
}

static bool scale(uint64_t *value, uint64_t factor, uint64_t times) {
    for (; times > 0 && *value != 0; times--) {
        if (*value > UINT64_MAX / factor) return false;
        *value *= factor;
    }
    return true;
}

// suffix = ("K" | "M" | "G") ["B" | "iB"]
static bool apply_suffix(const char *at, const char *end, uint64_t *value) {
    static const char prefixes[] = {'k', 'm', 'g'};
    if (at == end) return true;
    const char *prefix = memchr(prefixes, lower(*at), sizeof prefixes);
    size_t rest = (size_t)(end - at) - 1;
    bool unit = rest == 0 || text_is_word(at + 1, rest, "b") || text_is_word(at + 1, rest, "ib");
    return prefix && unit && scale(value, 1024, (uint64_t)(prefix - prefixes) + 1);
}

bool text_to_integer(const char *bytes, size_t length, int64_t *value) {
    if (length == 0) return false;
    const char *at = bytes;
    const char *end = bytes + length;
    bool negative = *at == '-';
    if (negative || *at == '+') at++;
    bool hex = end - at > 2 && at[0] == '0' && lower(at[1]) == 'x';
    if (hex) at += 2;

    uint64_t magnitude = 0;
    if (!read_digits(&at, end, hex ? 16 : 10, &magnitude)) return false;
    if (at < end && lower(*at) == 'e') {
        uint64_t exponent = 0;
        at += end - at > 1 && at[1] == '+' ? 2 : 1;
        if (!read_digits(&at, end, 10, &exponent) || !scale(&magnitude, 10, exponent)) return false;
    }
    if (!apply_suffix(at, end, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

enum { LONGEST_COMPARED = 63 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours; letter case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best,
                               cost[i - 1][j - 1] + (size_t)(lower(a[i - 1]) != lower(b[j - 1])));
            }
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
                lower(a[i - 2]) == lower(b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

Nearest nearest_start(const char *name, size_t length) {
    // One slip in three characters is near. `distance` is the one to beat.
    return (Nearest){.name = name, .length = length, .distance = (length < 3 ? 1 : length / 3) + 1};
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    size_t length = strlen(candidate);
    if (length > LONGEST_COMPARED || nearest->length > LONGEST_COMPARED) return;
    if (length >= nearest->length + nearest->distance) return;
    size_t distance = edit_distance(nearest->name, nearest->length, candidate, length);
    if (distance >= nearest->distance) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

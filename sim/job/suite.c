// Finds the suite's members among the built-in files.
#include "job/suite.h"

#include "base/number.h"

#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK "// A kernel of smsim's suite, format 1\n"
#define PREFIX SUITE_NAME "/"
#define LISTING_SHELF ((Shelf){"workloads/suite/", ".sass.xz"})

enum { MAX_LISTING_BYTES = 4 << 20 };

static bool is_on_disk(const char *name, const Input *beside) {
    Text path = {0};
    bool found = input_locate(SUITE_SHELF, name, beside, &path);
    text_free(&path);
    return found;
}

bool suite_is_named(const char *name, const Input *beside) {
    return text_is_word(name, strlen(name), SUITE_NAME) && !is_on_disk(name, beside);
}

bool suite_names_member(const char *name, const Input *beside) {
    if (!text_starts_with(name, PREFIX) || strchr(name, '.')) return false;
    Text path = {0};
    struct stat status;
    input_path(name, beside, &path);
    bool exists = !(beside && beside->builtin) && stat(path.data, &status) == 0;
    text_free(&path);
    return !exists;
}

static const char *short_name(const char *name) {
    return text_starts_with(name, PREFIX) ? name + strlen(PREFIX) : name;
}

const Source *suite_source(const char *name) {
    return builtin_find(SUITE_SHELF, short_name(name));
}

static size_t head_length(const char *text) {
    const char *line = text;
    while (text_starts_with(line, "//") && strchr(line, '\n')) line = strchr(line, '\n') + 1;
    return (size_t)(line - text);
}

void suite_field(const Source *source, const char *key, Text *out) {
    Figure start = figure_printf("// %s: ", key);
    const char *end = source->text + head_length(source->text);
    text_add(out, "");
    for (const char *line = source->text; line < end; line = strchr(line, '\n') + 1) {
        if (!text_starts_with(line, start.text)) continue;
        const char *value = line + strlen(start.text);
        text_printf(out, "%s%.*s", out->length ? " " : "", (int)strcspn(value, "\r\n"), value);
    }
}

static size_t rank_of_limit(const Source *source) {
    static const char *const order[] = {"DRAM", "L2",     "shared",  "FP",        "SFU",      "ALU",
                                        "IMAD", "tensor", "latency", "occupancy", "imbalance"};
    Text limit = {0};
    suite_field(source, "limit", &limit);
    size_t rank = 0;
    while (rank < COUNT_OF(order) && !text_starts_with(limit.data, order[rank])) rank++;
    text_free(&limit);
    return rank;
}

static int compare_members(const void *first, const void *second) {
    const SuiteName *a = first, *b = second;
    size_t left = rank_of_limit(suite_source(a->text)),
           right = rank_of_limit(suite_source(b->text));
    return left != right ? (left > right) - (left < right) : strcmp(a->text, b->text);
}

SuiteName *suite_members(void) {
    LIST(SuiteName) names = {0};
    for (const Source *file = builtin_next(SUITE_SHELF, NULL); file;
         file = builtin_next(SUITE_SHELF, file)) {
        SuiteName *name = LIST_PUSH(names);
        (void)snprintf(name->text, sizeof name->text, PREFIX "%s",
                       builtin_name(SUITE_SHELF, file).text);
    }
    LIST_PUSH(names);
    qsort(names.items, names.count - 1, sizeof(SuiteName), compare_members);
    return names.items;
}

static bool unpack(const Source *packed, Text *out) {
    uint8_t *room = NEW(uint8_t, MAX_LISTING_BYTES);
    uint64_t memory_limit = UINT64_MAX;
    size_t read = 0, written = 0;
    bool whole =
        lzma_stream_buffer_decode(&memory_limit, 0, NULL, (const uint8_t *)packed->text, &read,
                                  packed->length, room, &written, MAX_LISTING_BYTES) == LZMA_OK;
    text_add_bytes(out, (const char *)room, written);
    free(room);
    return whole;
}

bool suite_read(const char *name, Input *input, Error *error) {
    *input = (Input){0};
    const Source *source = suite_source(name),
                 *packed = builtin_find(LISTING_SHELF, short_name(name));
    if (!source || !packed) {
        error_set(error, "the suite has no kernel '%.100s'", short_name(name));
        if (builtin_suggest(SUITE_SHELF, short_name(name), error)) return false;
        return error_append(error, "; `smsim list suite` shows them");
    }
    Text text = {0};
    text_printf(&text, MARK "%.*s", (int)head_length(source->text), source->text);
    bool whole = unpack(packed, &text);
    *input = (Input){{alloc_string(name, strlen(name)), text.data, text.length}, .builtin = true};
    return whole || error_set(error, "the built-in listing of %.100s is damaged", name);
}

bool suite_is_member(const Source *source) {
    return text_starts_with(source->text, MARK);
}

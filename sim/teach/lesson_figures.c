#include "teach/lesson_figures.h"

#include "base/number.h"
#include "model/hardware_text.h"
#include "view/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 96 };

typedef struct Reader {
    const Lesson *lesson;
    const char *at;
    Text words; // of a result that is not a number
    Error *error;
} Reader;

static bool accept(Reader *reader, char sign) {
    reader->at += strspn(reader->at, " ");
    if (*reader->at != sign) return false;
    reader->at++;
    return true;
}

static bool config_value(const Hardware *hardware, const char *name, double *value, Error *error) {
    const HardwareKey *key = hardware_find_key(name, error);
    if (!key) return false;
    if (key->type != KEY_INTEGER && key->type != KEY_BYTES && key->type != KEY_DECIMAL)
        return error_set(error, "%s is not a number", name);
    *value = (double)*(const int64_t *)((const char *)hardware + key->offset);
    if (key->type == KEY_DECIMAL) *value /= MILLI;
    return true;
}

static bool workload_value(const Workload *workload, const char *name, double *value,
                           Error *error) {
    const Launch *launch = &workload->launch;
    const Param sizes[] = {{"grid", "", dim3_count(launch->grid)},
                           {"block", "", dim3_count(launch->block)},
                           {"smem", "", launch_shared_bytes(launch)}};
    Nearest nearest = nearest_start(name, strlen(name));
    for (size_t i = 0; i < COUNT_OF(sizes) + workload->param_count; i++) {
        const Param *param =
            i < COUNT_OF(sizes) ? &sizes[i] : &workload->params[i - COUNT_OF(sizes)];
        *value = (double)param->value;
        if (strcmp(param->name, name) == 0) return true;
        nearest_offer(&nearest, param->name);
    }
    for (size_t i = 0; i < result_field_count; i++) nearest_offer(&nearest, result_fields[i].name);
    error_set(error, "'%s' is not a result, a param or a config key", name);
    return error_suggest(error, &nearest);
}

static bool run_value(Reader *reader, const Run *run, const char *name, double *value) {
    if (strchr(name, '.')) return config_value(&run->hardware, name, value, reader->error);
    const ResultField *field = result_find(name, strlen(name), reader->error);
    if (!field) return workload_value(run->workload, name, value, reader->error);
    if (field->type == RESULT_COUNT || field->type == RESULT_REAL) {
        *value = result_number(&run->results, field);
    } else {
        *value = NAN;
        result_format(&run->results, field, &reader->words);
    }
    return true;
}

// factor = NUMBER | RUN "." NAME
static bool read_factor(Reader *reader, double *value) {
    reader->at += strspn(reader->at, " ");
    char name[MAX_NAME], *end = NULL;
    size_t length = strcspn(reader->at, " +-*/:}\n");
    snprintf(name, sizeof name, "%.*s", (int)length, reader->at);
    reader->at += length;
    *value = strtod(name, &end);
    if (end > name && !*end) return true;
    char *dot = strchr(name, '.');
    if (!dot) return error_set(reader->error, "expected a number or RUN.NAME, not '%s'", name);
    *dot = '\0';
    for (size_t i = 0; i < reader->lesson->runs.count; i++) {
        const LessonRun *run = &reader->lesson->runs.items[i];
        if (strcmp(run->name, name) == 0) return run_value(reader, &run->run, dot + 1, value);
    }
    return error_set(reader->error, "there is no run '%s'", name);
}

// product = factor {("*" | "/") factor}
static bool read_product(Reader *reader, double *value) {
    if (!read_factor(reader, value)) return false;
    for (;;) {
        bool times = accept(reader, '*');
        if (!times && !accept(reader, '/')) return true;
        double factor = 0;
        if (!read_factor(reader, &factor)) return false;
        *value = times ? *value * factor : *value / factor;
    }
}

// sum = product {("+" | "-") product}
static bool read_sum(Reader *reader, double *value) {
    if (!read_product(reader, value)) return false;
    for (;;) {
        bool plus = accept(reader, '+');
        if (!plus && !accept(reader, '-')) return true;
        double term = 0;
        if (!read_product(reader, &term)) return false;
        *value += plus ? term : -term;
    }
}

// A whole number in full, and any other to about two digits.
static void add_number(double value, int places, Text *out) {
    if (places < 0)
        places = value == round(value) || fabs(value) >= 10 ? 0 : fabs(value) >= 1 ? 1 : 2;
    if (places == 0)
        text_add(out, number_grouped(llround(value)).text);
    else
        text_printf(out, "%.*f", places, value);
}

// figure = "{" sum [":" (DIGIT | "B")] "}"
static bool read_figure(Reader *reader, Text *out) {
    const char *start = reader->at;
    double value = 0;
    if (!read_sum(reader, &value)) return false;
    bool one_name = strcspn(start, "+-*/}") >= (size_t)(reader->at - start);
    char format = '\0';
    if (accept(reader, ':') && *reader->at && strchr("0123456B", *reader->at))
        format = *reader->at++;
    if (!accept(reader, '}'))
        return error_set(reader->error, "expected }, or a colon and the decimal places or B");
    if (reader->words.length && one_name) {
        for (const char *at = reader->words.data; *at; at++)
            *at == ' ' ? text_add(out, " and ") : text_add_bytes(out, *at == '_' ? " " : at, 1);
    } else if (!(fabs(value) < 1e18)) {
        return error_set(reader->error, "it has no value: it divides by 0, or computes with words");
    } else if (format == 'B') {
        text_add(out, number_bytes(value).text);
    } else {
        add_number(value, format ? format - '0' : -1, out);
    }
    return true;
}

bool lesson_fill(const Lesson *lesson, Passage *passage, Error *error) {
    bool code = false; // braces between backticks are the trace language's
    text_free(&passage->text);
    for (const char *at = passage->node ? passage->node->text : ""; *at;) {
        code = *at != '\n' && code != (*at == '`');
        if (*at != '{' || code) {
            text_add_bytes(&passage->text, at++, 1);
            continue;
        }
        Error cause;
        Reader reader = {lesson, at + 1, .error = &cause};
        bool read = read_figure(&reader, &passage->text);
        text_free(&reader.words);
        if (!read)
            return error_at(error, &lesson->input.source, passage->node->span, "in %.*s}: %s",
                            (int)strcspn(at, "}\n"), at, cause.message);
        at = reader.at;
    }
    return true;
}

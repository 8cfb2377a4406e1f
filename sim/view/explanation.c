#include "view/explanation.h"

#include "view/cell.h"
#include "view/layout.h"
#include "view/phrases.h"
#include "view/warnings.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 9, SOURCE_WIDTH = 60 };

static const char *const audience_names[AUDIENCE_COUNT] = {"programmer", "architect"};

static bool is_ranked(const Finding *finding, Audience audience) {
    return finding->audience == audience && finding->caveat.length == 0;
}

// On a line of its own and never wrapped, so that it can be copied.
static void add_command(const Text *command, Text *out) {
    text_repeat(out, " ", INDENT);
    text_add_printable(out, command->data, command->length);
    text_add(out, "\n");
}

static void add_finding(const Finding *finding, Text *out) {
    Text words = {0};
    text_printf(&words, "%s from %s to %s", finding->name, finding->from.data, finding->to.data);
    if (strcmp(finding->name, "carveout") == 0)
        text_add(&words, " (unless given, it is the least that fits, not the driver's choice)");
    if (finding->caveat.length) text_printf(&words, ": %s", finding->caveat.data);
    text_printf(out, "%6.2fx", finding->speedup);
    layout_tab(out, INDENT);
    layout_wrap(out, words.data, INDENT);
    add_command(&finding->command, out);
    text_free(&words);
}

static void add_ranking(const Explanation *explanation, Audience audience, Text *out) {
    text_printf(out, "\nWhat the %s can change, for equal work:\n", audience_names[audience]);
    Text rest = {0};
    int rows = 0;
    for (size_t i = 0; i < explanation->findings.count; i++) {
        const Finding *finding = &explanation->findings.items[i];
        if (!is_ranked(finding, audience)) continue;
        rows++;
        if (finding->speedup >= LEAST_GAIN)
            add_finding(finding, out);
        else
            text_printf(&rest, "%s%s", rest.length ? ", " : "Under 1% gain: ", finding->name);
    }
    if (rows == 0) text_add(&rest, "Nothing that was tried keeps the work the same.");
    if (rest.length) {
        text_add(out, "  ");
        layout_wrap(out, rest.data, INDENT);
    }
    text_free(&rest);
}

static void add_unranked(const Explanation *explanation, Text *out) {
    const char *heading = "\nNot ranked, because the runs are not comparable:\n";
    for (size_t i = 0; i < explanation->findings.count; i++) {
        if (explanation->findings.items[i].caveat.length == 0) continue;
        text_add(out, heading);
        heading = "";
        add_finding(&explanation->findings.items[i], out);
    }
}

static void add_fixes(const Explanation *explanation, Text *out) {
    text_add(
        out,
        explanation->fixes.count
            ? "\nWhat to fix. Each gain is that of an ideal fix, so a real one may give less:\n"
            : "\n");
    for (size_t i = 0; i < explanation->fixes.count; i++) {
        const Fix *fix = &explanation->fixes.items[i];
        text_printf(out, "%6.2fx", fix->speedup);
        layout_tab(out, INDENT);
        text_add(out, phrase_name(fix_name(fix->kind)).text);
        Text place = {0};
        if (fix->line) text_printf(&place, " at %s: ", fix->position.data);
        if (fix->line)
            layout_clip(&place, fix->source.data, strcspn(text_string(&fix->source), "\r\n"),
                        SOURCE_WIDTH);
        text_add_printable(out, text_string(&place), place.length);
        text_free(&place);
        text_add(out, "\n");
        layout_tab(out, INDENT);
        layout_wrap(out, fix->advice.data, INDENT);
    }
    if (explanation->fixes.count) return;
    Text words = {0};
    text_printf(
        &words,
        "No fix to the code gains 1%%. As it is launched, the kernel is at its limit, which is %s.",
        phrase_name(explanation->bottleneck).text);
    layout_wrap(out, words.data, 0);
    text_free(&words);
}

void explanation_text(const Explanation *explanation, Text *out) {
    Text words = {0};
    text_printf(&words, "%s takes %s us and is %s bound (%s). Tried %s.", explanation->heading.data,
                figure_rounded(explanation->time_ns / 1000).text, explanation->bound,
                phrase_name(explanation->bottleneck).text,
                number_of(explanation->runs, "change").text);
    layout_wrap(out, words.data, 0);
    text_free(&words);
    add_fixes(explanation, out);
    if (explanation->only_fixes) return;
    text_add(out, "\nWould more occupancy help? ");
    layout_wrap(out, explanation->occupancy.answer.data, 2);
    add_command(&explanation->occupancy.command, out);
    for (Audience audience = 0; audience < AUDIENCE_COUNT; audience++)
        add_ranking(explanation, audience, out);
    add_unranked(explanation, out);
}

static void add_json_finding(const Finding *finding, Json *json) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", finding->name);
    json_put_string(json, "from", finding->from.data);
    json_put_string(json, "to", finding->to.data);
    json_put_real(json, "speedup", finding->speedup);
    json_put_real(json, "time_ns", finding->time_ns);
    json_put_integer(json, "tried", finding->tried);
    if (finding->caveat.length) json_put_string(json, "reason", finding->caveat.data);
    json_put_string(json, "command", finding->command.data);
    json_end_object(json);
}

static void add_json_fix(const Fix *fix, Json *json) {
    json_begin_object(json, NULL);
    json_put_string(json, "kind", fix_name(fix->kind));
    fix->line ? json_put_integer(json, "line", fix->line) : json_put_null(json, "line");
    json_put_string(json, "position", text_string(&fix->position));
    json_put_string(json, "source", text_string(&fix->source));
    json_put_real(json, "speedup", fix->speedup);
    json_put_string(json, "advice", fix->advice.data);
    json_end_object(json);
}

void explanation_fixes_json(const Explanation *explanation, Json *json) {
    json_begin_array(json, "fixes");
    for (size_t i = 0; i < explanation->fixes.count; i++)
        add_json_fix(&explanation->fixes.items[i], json);
    json_end_array(json);
}

static void add_json_changes(const Explanation *explanation, Json *json) {
    const Finding *findings = explanation->findings.items;
    json_begin_object(json, "occupancy");
    json_put_bool(json, "helps", explanation->occupancy.helps);
    json_put_real(json, "speedup", explanation->occupancy.speedup);
    json_put_string(json, "answer", explanation->occupancy.answer.data);
    json_put_string(json, "command", explanation->occupancy.command.data);
    json_end_object(json);
    for (Audience audience = 0; audience < AUDIENCE_COUNT; audience++) {
        json_begin_array(json, audience_names[audience]);
        for (size_t i = 0; i < explanation->findings.count; i++)
            if (is_ranked(&findings[i], audience)) add_json_finding(&findings[i], json);
        json_end_array(json);
    }
    json_begin_array(json, "unranked");
    for (size_t i = 0; i < explanation->findings.count; i++)
        if (findings[i].caveat.length) add_json_finding(&findings[i], json);
    json_end_array(json);
}

void explanation_json(const Explanation *explanation, Text *out) {
    Json json = {.out = out, .indented_levels = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "command", explanation->command.data);
    json_put_real(&json, "time_ns", explanation->time_ns);
    json_put_string(&json, "bound", explanation->bound);
    json_put_string(&json, "bottleneck", explanation->bottleneck);
    explanation_fixes_json(explanation, &json);
    if (!explanation->only_fixes) add_json_changes(explanation, &json);
    warnings_json(explanation->warnings, &json);
    json_end_object(&json);
    text_add(out, "\n");
}

static void add_csv_finding(const char *list, const Finding *finding, const char *warnings,
                            Csv *csv) {
    csv_put_text(csv, list);
    csv_put_text(csv, finding->name);
    csv_put_text(csv, text_string(&finding->from));
    csv_put_text(csv, text_string(&finding->to));
    csv_put_real(csv, finding->speedup);
    csv_put_text(csv, text_string(&finding->caveat));
    csv_put_text(csv, finding->command.data);
    warnings_csv(warnings, csv);
    csv_end_row(csv);
}

void explanation_csv(const Explanation *explanation, Text *out) {
    const Finding *findings = explanation->findings.items;
    Csv csv = {.out = out};
    text_add(out, "list,name,from,to,speedup,note,command,warnings\n");
    if (!explanation->only_fixes)
        add_csv_finding("occupancy",
                        &(Finding){.name = "occupancy",
                                   .caveat = explanation->occupancy.answer,
                                   .command = explanation->occupancy.command,
                                   .speedup = explanation->occupancy.speedup},
                        explanation->warnings, &csv);
    for (Audience audience = 0; audience < AUDIENCE_COUNT; audience++)
        for (size_t i = 0; i < explanation->findings.count; i++)
            if (is_ranked(&findings[i], audience))
                add_csv_finding(audience_names[audience], &findings[i], explanation->warnings,
                                &csv);
    for (size_t i = 0; i < explanation->findings.count; i++)
        if (findings[i].caveat.length)
            add_csv_finding("unranked", &findings[i], explanation->warnings, &csv);
    for (size_t i = 0; i < explanation->fixes.count; i++) {
        const Fix *fix = &explanation->fixes.items[i];
        Finding row = {.name = fix_name(fix->kind),
                       .from = fix->position,
                       .caveat = fix->advice,
                       .command = explanation->command,
                       .speedup = fix->speedup};
        add_csv_finding("fix", &row, explanation->warnings, &csv);
    }
}

void explanation_free(Explanation *explanation) {
    for (size_t i = 0; i < explanation->findings.count; i++) {
        Finding *finding = &explanation->findings.items[i];
        text_free(&finding->from);
        text_free(&finding->to);
        text_free(&finding->caveat);
        text_free(&finding->command);
    }
    free(explanation->findings.items);
    for (size_t i = 0; i < explanation->fixes.count; i++) {
        Fix *fix = &explanation->fixes.items[i];
        text_free(&fix->position);
        text_free(&fix->source);
        text_free(&fix->advice);
    }
    free(explanation->fixes.items);
    text_free(&explanation->heading);
    text_free(&explanation->command);
    text_free(&explanation->occupancy.answer);
    text_free(&explanation->occupancy.command);
}

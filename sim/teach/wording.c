#include "teach/wording.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *usual_subject(const char *name) {
    static const char *const subjects[][2] = {
        {"cycles", "the number of cycles"},
        {"time_ns", "the time"},
        {"warp_instructions", "the number of warp instructions"},
        {"blocks_per_sm", "the number of blocks that fit on an SM"},
        {"theoretical_pct", "the theoretical occupancy"},
        {"achieved_pct", "the achieved occupancy"},
        {"limiters", "what limits the resident blocks"},
        {"regs", "the number of registers per thread"},
        {"spilled_regs", "the number of spilled values per thread"},
        {"active_per_scheduler", "the number of warps per scheduler"},
        {"issue_active_pct", "the share of issue slots in use"},
        {"threads_per_instruction", "the number of active threads per instruction"},
        {"stall_not_selected", "the number of cycles for which a ready warp waits its turn"},
        {"sm_pct", "the utilization of the SMs"},
        {"sm_balance_pct", "the average SM's working time, as a share of the busiest one's,"},
        {"dram_pct", "the share of DRAM's peak bandwidth in use"},
        {"gflops", "the speed in GFLOP/s"},
        {"flops", "the number of floating-point operations"},
        {"dram_read_bytes", "the amount read from DRAM"},
        {"dram_write_bytes", "the amount written to DRAM"},
        {"global_load_sectors", "the number of sectors that loads touch"},
        {"global_store_sectors", "the number of sectors that stores touch"},
        {"shared_wavefronts", "the number of passes through shared memory"},
        {"bank_conflicts", "the number of passes that bank conflicts add"},
    };
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        if (strcmp(subjects[i][0], name) == 0) return subjects[i][1];
    return NULL;
}

static void add_subject(const Expectation *expectation, Text *out) {
    const char *subject =
        expectation->subject ? expectation->subject : usual_subject(expectation->field->name);
    if (subject)
        text_add_printable(out, subject, strlen(subject));
    else
        text_printf(out, "the result %s", expectation->field->name);
    if (!expectation->kernel) return;
    text_add(out, " in ");
    text_add_printable(out, expectation->kernel, strlen(expectation->kernel));
}

typedef struct Unit {
    double size;
    Figure name;
} Unit;

// The condition's own number chooses it, so that both figures are in the same one.
static Unit unit_of(const Expectation *expectation) {
    const char *name = expectation->field->name;
    if (strstr(name, "_pct")) return (Unit){1, {"%"}};
    if (strcmp(name, "time_ns") == 0)
        return expectation->number >= 1000 ? (Unit){1000, {" us"}} : (Unit){1, {" ns"}};
    bool bytes = strstr(name, "bytes") != NULL;
    char suffix = expectation->suffix;
    if (!suffix) return (Unit){1, figure_printf("%s", bytes ? " bytes" : "")};
    return (Unit){suffix == 'K'   ? 0x1p10
                  : suffix == 'M' ? 0x1p20
                                  : 0x1p30,
                  bytes ? figure_printf(" %cB", suffix) : figure_printf("%c", suffix)};
}

static Figure rounded(double value, int digits) {
    return fabs(value) >= pow(10, digits - 1) && fabs(value) < 1e18
               ? number_grouped(llround(value))
               : figure_printf("%.*g", digits, value);
}

// Three digits, or as many as tell it from the wanted value.
static void add_number(const Expectation *expectation, double value, Text *out) {
    enum { FEWEST_DIGITS = 3, MOST_DIGITS = 10 };
    Unit unit = unit_of(expectation);
    double wanted = expectation->number / unit.size;
    value /= unit.size;
    int digits = FEWEST_DIGITS;
    while (digits < MOST_DIGITS &&
           (value == wanted
                ? strcmp(figure_printf("%.*g", digits, value).text, number_real(value).text) != 0 &&
                      value != round(value)
                : strcmp(rounded(value, digits).text, rounded(wanted, digits).text) == 0))
        digits++;
    text_printf(out, "%s%s", rounded(value, digits).text, unit.name.text);
}

static void add_words(const Expectation *expectation, const char *words, Text *out) {
    for (; *words; words++) {
        bool parts = *words == ' ' && expectation->field->type == RESULT_LIMITERS;
        parts ? text_add(out, " and ") : text_add_bytes(out, *words == '_' ? " " : words, 1);
    }
}

static void add_requirement(const Expectation *expectation, Text *out) {
    static const char *const phrases[] = {
        [ORDER_BELOW] = "be below", [ORDER_BELOW | ORDER_EQUAL] = "be at most",
        [ORDER_EQUAL] = "be",       [ORDER_ABOVE | ORDER_EQUAL] = "be at least",
        [ORDER_ABOVE] = "be above", [ORDER_BELOW | ORDER_ABOVE] = "not be"};
    const char *phrase = phrases[expectation->orders];
    if (expectation->field->type == RESULT_LIMITERS)
        phrase = expectation->orders == ORDER_EQUAL ? "include" : "not include";
    text_printf(out, "must %s ", phrase);
    if (expectation->word)
        add_words(expectation, expectation->word, out);
    else
        add_number(expectation, expectation->number, out);
}

void wording_demand(const Expectation *expectation, Text *out) {
    add_subject(expectation, out);
    text_add(out, " ");
    add_requirement(expectation, out);
}

void wording_outcome(const Expectation *expectation, const Results *results, Text *out) {
    size_t start = out->length;
    add_subject(expectation, out);
    text_add(out, " is ");
    out->data[start] = (char)toupper((unsigned char)out->data[start]);
    Text actual = {0};
    expectation_actual(expectation, results, &actual);
    if (expectation->word)
        add_words(expectation, text_string(&actual), out);
    else
        add_number(expectation, result_number(results, expectation->field), out);
    text_free(&actual);
    bool holds = expectation_holds(expectation, results);
    text_add(out, holds ? ", and " : ", but ");
    add_requirement(expectation, out);
    text_add(out, ".");
    if (holds || !expectation->hint) return;
    const char *hint = expectation->hint, *end = hint + strlen(hint);
    while (end > hint && isspace((unsigned char)end[-1])) end--;
    text_add(out, " ");
    text_add_printable(out, hint, (size_t)(end - hint));
}

#include "view/costliest_flaw.h"

#include "base/arithmetic.h"
#include "model/fix_kind.h"
#include "view/line_profile.h"

#include <math.h>
#include <stdlib.h>

// A line's waste, as a part of its unit's traffic, times how much that unit matters, in percent.
#define NOTABLE_COST_PCT 25
enum { SECTORS_PER_PASS = 4 };

static int64_t waste_of(const LineProfile *line, FixKind kind) {
    return kind == FIX_BANK_CONFLICTS ? line->bank_conflicts
                                      : line->sectors - line->coalesced_sectors;
}

// A unit matters as far as it is busy, or as warps wait for it.
static double weight_pct(const Report *report, const LineProfiles *lines, FixKind kind) {
    const Results *results = report->results;
    bool shared = kind == FIX_BANK_CONFLICTS;
    int64_t waits = 0;
    for (const LineProfile *line = lines->items; line < lines->items + lines->count; line++)
        waits += line->stall_cycles[shared ? STALL_SHORT_SCOREBOARD : STALL_LONG_SCOREBOARD] +
                 line->stall_cycles[shared ? STALL_MIO_THROTTLE : STALL_LG_THROTTLE];
    double busy =
        shared ? results->l1_pct : fmax(results->l1_pct, fmax(results->l2_pct, results->dram_pct));
    return fmax(busy, 100 * share_of(waits, lines->cycles));
}

static bool has_atomics(const Report *report, const LineProfile *line) {
    return operation_is_atomic(
        report->workload->instructions[line->worst[STALL_SELECTED]].operation);
}

bool costliest_flaw_describe(const Report *report, Text *out) {
    LineProfiles lines = line_profiles(report);
    if (!lines.count) return false;
    const LineProfile *worst = NULL, *end = lines.items + lines.count;
    FixKind worst_kind = FIX_COALESCE;
    double most = NOTABLE_COST_PCT;
    int64_t passes = 0; // through L1's data path, in sectors
    for (const LineProfile *line = lines.items; line < end; line++)
        passes += line->sectors + SECTORS_PER_PASS * line->wavefronts;
    for (FixKind kind = FIX_COALESCE; kind <= FIX_BANK_CONFLICTS; kind++) {
        double weight =
            weight_pct(report, &lines, kind) * (kind == FIX_BANK_CONFLICTS ? SECTORS_PER_PASS : 1);
        for (const LineProfile *line = lines.items; line < end; line++) {
            double cost = weight * share_of(waste_of(line, kind), passes);
            if (cost > most && !has_atomics(report, line))
                most = cost, worst = line, worst_kind = kind;
        }
    }
    if (worst) {
        Text waste = {0};
        line_describe_accesses(worst, &waste);
        text_printf(out, "The costliest flaw is at %s (%s). %s", line_position(report, worst).text,
                    waste.data, fix_remedy(worst_kind));
        text_free(&waste);
    }
    free(lines.items);
    return worst != NULL;
}

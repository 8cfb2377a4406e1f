// The report's first sentences: what bounds the run, the evidence, and what would help.
#include "base/alloc.h"
#include "base/arithmetic.h"
#include "view/costliest_flaw.h"
#include "view/layout.h"
#include "view/phrases.h"
#include "view/report.h"

#include <ctype.h>
#include <string.h>

// Nsight Compute flags occupancy below this.
#define HIGH_OCCUPANCY_PCT 80
// From these on, each is worth a sentence: the loaded latency over the idle one, the spills' share
// of the instructions, and the launch's share of the time.
#define NOTABLE_QUEUEING 1.3
#define HEAVY_SPILL_PCT 10
#define NOTABLE_LAUNCH_PCT 10

typedef struct Bottleneck {
    const char *name, *subject, *advice;
} Bottleneck;

static const char fewer_bytes[] = "Only moving fewer bytes would be faster.";
static const char fewer_operations[] = "Only fewer operations on that pipe would be faster.";

static const Bottleneck units[] = {
    {"issue", "The schedulers' issue slots were", "Only fewer instructions would be faster."},
    {"register_ports", "The register ports were",
     "Instructions that read fewer registers, or reuse the previous one's, would issue faster."},
    {"barrier_unit", "The unit that serves barriers, constants, indices and matches was",
     "More work between such instructions would be faster."},
    {"fp32", "The FP32 pipe was", fewer_operations},
    {"imad", "The integer multiplier was", fewer_operations},
    {"alu", "The ALU pipe was", fewer_operations},
    {"fp16", "The FP16 pipe was", fewer_operations},
    {"fp64", "The FP64 pipe was", fewer_operations},
    {"sfu", "The special-function pipe was", fewer_operations},
    {"tensor", "The tensor pipe was", fewer_operations},
    {"uniform", "The uniform pipe was", fewer_operations},
    {"dram", NULL, fewer_bytes},
    {"scattered_dram", NULL,
     "It is slow on parts of lines; accesses that cover whole 128-byte lines would be faster."},
    {"crossbar", "The path from the SMs to DRAM was", fewer_bytes},
    {"l2", "L2 was", "Only fewer bytes, or more reuse in L1 or shared memory, would relieve it."},
    {"l2_uncoalesced", "L2 was",
     "Better coalescing, or reuse in L1 or shared memory, would relieve it."},
    {"l2_atomics", "L2's atomic units were",
     "Atomics on one address go one by one; combine them within each warp or block first, or "
     "spread them over more addresses."},
    {"sm_port", "The SM's port to L2 was",
     "More SMs at work, or more reuse within each, would relieve it."},
    {"l1", "L1's data path was", "Only fewer accesses, or reuse in registers, would relieve it."},
    {"l1_uncoalesced", "L1's data path was",
     "Better coalescing, or reuse in registers, would relieve it."},
    {"bank_conflicts", "Shared memory was",
     "Reuse in registers, or fewer bank conflicts, would relieve it."},
    {"shared_memory", "Shared memory was",
     "It has no bank conflicts, so only reuse in registers would relieve it."},
    {"wgmma_operands", "Shared memory, from which wgmma reads its operands, was",
     "Wider tiles, or an operand in registers, would read less for each product."},
    {"shuffles", "The data path of shared memory, which shuffles use, was",
     "Fewer shuffles would relieve it."},
    {"block_dispatch", "The GPU's block dispatcher was",
     "Blocks end faster than it can start them; give each more threads or more work."},
};

// `subject` is what would fill the wait, apart from more warps.
static const Bottleneck stalls[] = {
    {"long_scoreboard", "more independent loads per thread", NULL},
    {"short_scoreboard", "more independent instructions per thread", NULL},
    {"wait", "more independent instructions per thread", NULL},
    {"branch_resolving", "unrolled loops", NULL},
    {"barrier", NULL,
     "Warps wait for their block's slowest; more, smaller blocks would fill those waits."},
    {"mbarrier", NULL,
     "Warps wait at an mbarrier. If that is for copies, more stages would start them sooner."},
    {"wgmma", NULL,
     "Warps wait for their products while the tensor cores have gaps. Keep a product under way "
     "during each wait, or let another warpgroup fill the gaps."},
    {"lg_throttle", NULL,
     "The queue to memory is full, so more warps would not help; fewer, wider accesses would."},
    {"mio_throttle", NULL,
     "The queue to shared memory and the SFU fills in bursts; fewer, wider accesses would help."},
    {"math_pipe_throttle", NULL,
     "Warps want the same pipe at once; a more even mix of instructions would help."},
    {"dispatch_stall", NULL, "Instructions that read fewer registers would issue faster."},
    {"empty_schedulers", NULL,
     "Some schedulers have no warp at all, and the others are busy; only more warps on the SM "
     "would use them."},
    {"membar", NULL, "Each fence waits for the warp's stores; fewer fences would help."},
    {"sleeping", NULL, "Warps sleep for up to twice the time that they ask for."},
    {"no_instruction", NULL,
     "Warps wait for their code. Give each more work if it ends soon, or unroll less if a loop "
     "outgrows the instruction cache."},
    {"imc_miss", NULL,
     "Operands miss the constant cache; fewer constants, or more work on each, would help."},
    {"gmma", NULL,
     "Warps wait for the rest of their warpgroup before a wgmma; even out their work."},
    {"tex_throttle", NULL,
     "The texture unit's queue is full; fetch wider texels, or use plain loads."},
    {"drain", NULL, "Warps hold their slots while their stores finish; give each more work."},
};

// `subject` ends the verdict's first words.
static const Bottleneck imbalances[] = {
    {"few_blocks", "", "A grid that spreads the work evenly over the SMs would be faster."},
    {"tail", ", with a tail",
     "A grid that spreads the work evenly over the SMs, or smaller blocks, would end sooner."},
    {"uneven_blocks", ", with uneven blocks",
     "Splitting the longest blocks, or starting them first, would keep more SMs at work."},
};

static Bottleneck find(const Bottleneck *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0) return table[i];
    return (Bottleneck){name, NULL, NULL};
}

static bool is(const char *word, const char *other) {
    return strcmp(word, other) == 0;
}

// The part of the run that is not its launch.
static double working_share(const Report *report) {
    return share_of(report->results->cycles - report->results->launch_cycles,
                    report->results->cycles);
}

static const char *cause_of(const Report *report) {
    return report->results->detail ? report->results->detail : report->results->bottleneck;
}

static Bottleneck imbalance_of(const Results *results) {
    return find(imbalances, COUNT_OF(imbalances), results->imbalance);
}

// Ends a sentence, which starts a line of its own.
static void say(Text *sentence, Text *out) {
    if (sentence->length > 0) layout_wrap(out, sentence->data, 0);
    text_free(sentence);
}

static void add_evidence(const Report *report, Text *out) {
    const Results *results = report->results;
    Figure busy = phrase_pct(results->bottleneck_pct);
    Bottleneck unit = find(units, COUNT_OF(units), cause_of(report));
    text_printf(out, "%c%s bound%s. ", toupper(results->bound[0]), results->bound + 1,
                results->imbalance_bounds ? imbalance_of(results).subject : "");
    if (is(results->bound, "latency")) {
        text_printf(out, "The schedulers had no eligible warp in %s of cycles",
                    phrase_pct(100 - results->issue_active_pct).text);
        if (results->dram_pct >= 1)
            text_printf(out, ", and DRAM ran at %s of peak", phrase_pct(results->dram_pct).text);
    } else if (is(results->bottleneck, "launch_latency")) {
        text_printf(out, "Starting and ending the kernel took %s of the time", busy.text);
    } else if (is(results->bottleneck, "dram")) {
        text_printf(out, "DRAM was saturated, and delivered %s of its datasheet peak",
                    phrase_pct(results->dram_pct).text);
    } else {
        text_printf(out, "%s busy in %s of cycles%s",
                    unit.subject ? unit.subject : phrase_name(unit.name).text, busy.text,
                    results->imbalance_bounds ? " on the busiest SM" : "");
    }
    text_add(out, ".");
}

static bool blames_a_unit(const Results *results) {
    return !is(results->bound, "latency") && !is(results->bottleneck, "launch_latency");
}

// Why a unit can bound the run with a figure well below 100%.
static void add_launch(const Report *report, Text *out) {
    double pct = 100 * share_of(report->results->launch_cycles, report->results->cycles);
    if (blames_a_unit(report->results) && pct >= NOTABLE_LAUNCH_PCT)
        text_printf(out,
                    "It could do nothing in the %s of the time that starting and ending the "
                    "kernel took.",
                    phrase_pct(pct).text);
}

// The bar of the report that would show the bottleneck's unit, or -1.
static double usual_bar(const Report *report) {
    const Results *results = report->results;
    const char *unit = results->bottleneck;
    if (is(results->bound, "compute")) return results->sm_pct;
    if (is(unit, "l1") || is(unit, "shared_memory")) return results->l1_pct;
    bool l2 = (is(unit, "l2") || is(unit, "sm_port")) && report->hardware->l2.bytes > 0;
    return l2 ? results->l2_pct : -1;
}

bool report_needs_bottleneck_bar(const Report *report) {
    const Results *results = report->results;
    return blames_a_unit(results) && !is(results->bottleneck, "dram") &&
           !is(phrase_pct(results->bottleneck_pct).text, phrase_pct(usual_bar(report)).text);
}

static void add_latency_advice(const Report *report, Text *out) {
    const Results *results = report->results;
    Bottleneck stall = find(stalls, COUNT_OF(stalls), cause_of(report));
    if (!stall.subject)
        text_add(out, stall.advice ? stall.advice : "");
    else if (results->achieved_pct >= HIGH_OCCUPANCY_PCT)
        text_printf(out, "The SM is already %s full of warps, so it needs %s.",
                    phrase_pct(results->achieved_pct).text, stall.subject);
    else
        text_printf(out, "More %s, or %s, would fill those cycles.",
                    results->waves < 1 ? "blocks in the grid" : "resident warps", stall.subject);
}

static double spill_pct(const Results *results) {
    int64_t spills = results->spill_loads + results->spill_stores;
    return spills > 0 ? 100 * (double)spills / (double)results->warp_instructions : 0;
}

static void add_advice(const Report *report, Text *out) {
    const Results *results = report->results;
    const char *advice = find(units, COUNT_OF(units), cause_of(report)).advice;
    if (spill_pct(results) >= HEAVY_SPILL_PCT)
        text_add(out,
                 results->regs < report->hardware->registers.max_per_thread
                     ? "More registers per thread would remove them, even at a lower occupancy."
                     : "A thread can have no more registers, so only fewer live values would "
                       "remove them.");
    else if (!is(results->bound, "compute") && !is(results->bottleneck, "launch_latency") &&
             costliest_flaw_describe(report, out))
        return;
    else if (is(results->bound, "latency"))
        add_latency_advice(report, out);
    else if (is(results->bottleneck, "launch_latency"))
        text_add(out, "The kernel is too short to pay for its launch; give it more work, or fuse "
                      "it with another.");
    else if (advice && !results->imbalance_bounds)
        text_add(out, advice);
}

static void add_tail(const Report *report, Text *out) {
    int64_t blocks = dim3_count(report->workload->launch.grid);
    int64_t sms = report->hardware->gpu.sm_count, wave = sms * report->results->blocks_per_sm;
    text_add(out, "The launch has a tail: ");
    if (blocks > wave && wave > sms)
        text_printf(out, "the last of its %s has only %s of %s.",
                    number_of(divide_up(blocks, wave), "wave").text,
                    number_grouped((blocks - 1) % wave + 1).text, number_of(wave, "block").text);
    else
        text_printf(out, "the busiest SM runs %s, and the average one %.2f.",
                    number_of(divide_up(blocks, sms), "block").text, share_of(blocks, sms));
}

// Also where those few blocks are uneven.
static void add_few_blocks(const Report *report, Text *out) {
    int64_t blocks = dim3_count(report->workload->launch.grid);
    int64_t sms = report->hardware->gpu.sm_count;
    if (blocks < sms && !is(report->results->imbalance, "none"))
        text_printf(out, "The grid has work for only %s of the %s SMs.",
                    number_grouped(blocks).text, number_grouped(sms).text);
}

static void add_imbalance(const Report *report, Text *out) {
    const Results *results = report->results;
    if (is(results->imbalance, "tail"))
        add_tail(report, out);
    else if (is(results->imbalance, "uneven_blocks"))
        text_printf(out,
                    "The blocks are uneven: block %lld ran for %s, and the average one for %s.",
                    (long long)results->longest_block,
                    number_of(results->longest_block_cycles, "cycle").text,
                    number_grouped((int64_t)(results->mean_block_cycles + 0.5)).text);
}

static void add_balance(const Report *report, Text *out) {
    const Results *results = report->results;
    if (results->imbalance_bounds && !is(results->imbalance, "few_blocks"))
        text_printf(out, "So the average SM was active for only %s as long as the busiest.",
                    phrase_pct(results->sm_balance_pct).text);
}

// The advice against latency already asks for more blocks where there are few.
static void add_balance_advice(const Report *report, Text *out) {
    const Results *results = report->results;
    if (results->imbalance_bounds &&
        !(is(results->bound, "latency") && is(results->imbalance, "few_blocks")))
        text_add(out, imbalance_of(results).advice);
}

static void add_spills(const Report *report, Text *out) {
    if (spill_pct(report->results) > 0)
        text_printf(
            out,
            "Registers spill: %s of the instructions only move values to and from local memory.",
            phrase_pct(spill_pct(report->results)).text);
}

static bool waits_for_dram(const Results *results) {
    return results->bytes_in_flight >= 1 &&
           (is(results->bottleneck, "long_scoreboard") || is(results->bottleneck, "lg_throttle") ||
            is(results->bottleneck, "dram"));
}

// Little's law the other way round: why bytes in flight can be enough and yet not fill DRAM.
static void add_queueing(const Report *report, Text *out) {
    const Results *results = report->results;
    if (!waits_for_dram(results) || results->dram_pct <= 0) return;
    double slowdown = results->bytes_in_flight / results->bytes_in_flight_needed *
                      working_share(report) / (results->dram_pct / 100);
    if (slowdown >= NOTABLE_QUEUEING)
        text_printf(out, "Under this load requests queue, and take %.1f times the idle latency.",
                    slowdown);
}

static void add_littles_law(const Report *report, Text *out) {
    const Results *results = report->results;
    if (!waits_for_dram(results)) return;
    Cycle latency = report->hardware->dram.latency;
    text_printf(out,
                "Filling DRAM takes %s in flight per SM (%.1f B/cycle x %s); this launch keeps %s.",
                number_bytes(results->bytes_in_flight_needed).text,
                results->bytes_in_flight_needed / (double)latency, number_of(latency, "cycle").text,
                number_bytes(results->bytes_in_flight).text);
}

void report_verdict(const Report *report, Text *out) {
    static void (*const sentences[])(const Report *, Text *) = {
        add_evidence,  add_launch,  add_littles_law,    add_queueing, add_few_blocks,
        add_imbalance, add_balance, add_balance_advice, add_spills,   add_advice};
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        Text sentence = {0};
        sentences[i](report, &sentence);
        say(&sentence, out);
    }
}

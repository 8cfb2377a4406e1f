#include "gpu/verdict.h"

#include <string.h>

#include "base/arithmetic.h"

// Register ports are named only where they take a real part of the issue slots.
#define PORTS_MARGIN 1.1

// SMs that are active for this much of the busiest one's time count as evenly used.
#define EVEN 0.85

// The largest block's instructions over the average one's, from which blocks count as uneven.
#define UNEVEN_BLOCKS 1.5

// Whole lines reach more of the peak than this while DRAM is busy.
#define POOR_DRAM_EFFICIENCY 0.7

// A warp that only starts off a sector's edge wastes less of what it touches than this.
#define UNCOALESCED 0.25

const char *const imbalance_names[IMBALANCE_COUNT] = {"none", "few_blocks", "tail",
                                                      "uneven_blocks"};

static const struct {
    const char *bound, *name;
} units[BUSY_COUNT] = {
    [PIPE_FP32] = {"compute", "fp32"},
    [PIPE_IMAD] = {"compute", "imad"},
    [PIPE_ALU] = {"compute", "alu"},
    [PIPE_FP16] = {"compute", "fp16"},
    [PIPE_FP64] = {"compute", "fp64"},
    [PIPE_SFU] = {"compute", "sfu"},
    [PIPE_TENSOR] = {"compute", "tensor"},
    [PIPE_UNIFORM] = {"compute", "uniform"},
    [BUSY_ISSUE] = {"compute", "issue"},
    [BUSY_REGISTER_PORTS] = {"compute", "register_ports"},
    [BUSY_ADU] = {"compute", "barrier_unit"},
    [BUSY_SHARED_MEMORY] = {"bandwidth", "shared_memory"},
    [BUSY_L1] = {"bandwidth", "l1"},
    [BUSY_SM_PORT] = {"bandwidth", "sm_port"},
    [BUSY_L2] = {"bandwidth", "l2"},
    [BUSY_DRAM] = {"bandwidth", "dram"},
    [BUSY_DISPATCH] = {"launch", "block_dispatch"},
};

static int busiest_unit(const BusyCycles *busy) {
    int busiest = 0;
    for (int unit = 1; unit < BUSY_COUNT; unit++) {
        double margin = unit == BUSY_REGISTER_PORTS ? PORTS_MARGIN : 1;
        if (busy->of[unit] > busy->of[busiest] * margin) busiest = unit;
    }
    return busiest;
}

static void decide(Results *results, const char *bound, const char *bottleneck, double part,
                   double whole) {
    results->bound = bound;
    results->bottleneck = bottleneck;
    results->bottleneck_pct = whole <= 0 ? 0 : part >= whole ? 100 : 100 * part / whole;
}

static void blame_top_stall(Results *results) {
    Stall top = STALL_WAIT;
    double total = 0;
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        total += results->stall[stall];
        bool eligible = stall == STALL_SELECTED || stall == STALL_NOT_SELECTED;
        if (!eligible && results->stall[stall] > results->stall[top]) top = stall;
    }
    decide(results, "latency", stall_name(top), results->stall[top], total);
}

// With fewer warps than schedulers, those that have one may be saturated though the average is not.
static bool only_empty_schedulers_idle(const BusyCycles *busy, const Results *results) {
    double occupied = results->active_per_scheduler * (double)results->active_cycles;
    for (int unit = 0; unit <= BUSY_REGISTER_PORTS && results->active_per_scheduler < 1; unit++)
        if (busy->of[unit] > SATURATED * occupied) return true;
    return false;
}

static const char *stall_detail(const Evidence *evidence, const Results *results) {
    if (only_empty_schedulers_idle(&evidence->busiest, results)) return "empty_schedulers";
    if (!strcmp(results->bottleneck, stall_name(STALL_LONG_SCOREBOARD)))
        return evidence->awaits_mbarriers ? "mbarrier" : NULL;
    if (!strcmp(results->bottleneck, stall_name(STALL_BARRIER)))
        return evidence->awaits_products ? "wgmma" : NULL;
    return NULL;
}

static const char *unit_detail(int unit, const Evidence *evidence, const Results *results) {
    bool uncoalesced = share_of(evidence->wasted_sectors, evidence->sectors) >= UNCOALESCED;
    switch (unit) {
    case BUSY_SHARED_MEMORY:
        if (evidence->shuffles > evidence->shared_accesses) return "shuffles";
        if (2 * evidence->product_accesses > evidence->shared_accesses) return "wgmma_operands";
        return results->bank_conflicts > 0 ? "bank_conflicts" : NULL;
    case BUSY_L1: return uncoalesced ? "l1_uncoalesced" : NULL;
    case BUSY_L2:
        if (evidence->busiest.l2_by_atomics) return "l2_atomics";
        if (!evidence->has_l2) return "crossbar";
        return uncoalesced ? "l2_uncoalesced" : NULL;
    case BUSY_DRAM:
        return results->dram_pct < POOR_DRAM_EFFICIENCY * results->bottleneck_pct ? "scattered_dram"
                                                                                  : NULL;
    default: return NULL;
    }
}

// The balance that the number of blocks alone could explain, if they were all alike: some SMs get
// one more than the rest, or the last wave is not full.
static double balance_of_grid(const Evidence *evidence, const Results *results) {
    double by_sms = share_of(evidence->blocks, round_up(evidence->blocks, evidence->sms));
    int64_t wave = evidence->sms * results->blocks_per_sm;
    double by_waves = share_of(evidence->blocks, round_up(evidence->blocks, wave));
    return evidence->blocks > wave ? by_waves : by_sms;
}

static int imbalance_of(const Evidence *evidence, const Results *results) {
    double balance = results->sm_balance_pct / 100;
    if (balance >= EVEN || !results->active_cycles) return IMBALANCE_NONE;
    if (balance < EVEN * balance_of_grid(evidence, results)) return IMBALANCE_UNEVEN;
    if (evidence->blocks < evidence->sms) return IMBALANCE_FEW_BLOCKS;
    return evidence->largest_block >= UNEVEN_BLOCKS ? IMBALANCE_UNEVEN : IMBALANCE_TAIL;
}

void verdict_decide(const Evidence *evidence, Results *results) {
    const BusyCycles *busy = &evidence->busiest;
    double cycles = (double)results->cycles, launch = (double)evidence->launch_latency;
    double working = cycles - launch;
    int unit = busiest_unit(busy), imbalance = imbalance_of(evidence, results);
    results->imbalance = imbalance_names[imbalance];
    if (launch > working) {
        decide(results, "launch", "launch_latency", launch, cycles);
    } else if (busy->of[unit] >= SATURATED * working && working > 0) {
        // Idle SMs cost nothing while a unit that they all share is saturated.
        results->imbalance_bounds = imbalance != IMBALANCE_NONE && unit <= BUSY_SM_PORT;
        decide(results, units[unit].bound, units[unit].name,
               (results->imbalance_bounds ? busy : &evidence->mean)->of[unit], cycles);
        results->detail = unit_detail(unit, evidence, results);
    } else {
        results->imbalance_bounds = imbalance != IMBALANCE_NONE;
        blame_top_stall(results);
        results->detail = stall_detail(evidence, results);
    }
}

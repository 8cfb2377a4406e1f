// An instruction record joined with the hardware's timing, once, before the run.
#pragma once
#include "memory/queue.h"
#include "model/stall.h"
#include "model/workload.h"

// What an instruction issues to: a pipe; the unit for constants, indices and barriers; or the
// texture unit.
enum { UNIT_ADU = PIPE_COUNT, UNIT_TEXTURE, UNIT_COUNT };

// How an instruction loads the register banks.
typedef struct PortUse {
    uint8_t cycles[MAX_REGISTER_BANKS];
    uint8_t slack; // by which the reads may lag the issue
} PortUse;

// When a fixed-latency result is ready, then its unit, then its instruction's index. As one number,
// the latest of several is a single comparison.
typedef int64_t Stamp;
enum { STAMP_INDEX_BITS = 20, STAMP_TIME_SHIFT = 24, STAMP_UNIT = 0xf << STAMP_INDEX_BITS };
_Static_assert(MAX_INSTRUCTIONS <= 1 << STAMP_INDEX_BITS && UNIT_COUNT < 0xf, "a stamp has room");

static inline Stamp stamp_from_cycles(Cycle cycles) {
    return cycles * (1 << STAMP_TIME_SHIFT);
}

static inline Cycle stamp_cycles(Stamp stamp) {
    return stamp >> STAMP_TIME_SHIFT;
}

static inline uint32_t stamp_index(Stamp stamp) {
    return stamp & ((1 << STAMP_INDEX_BITS) - 1);
}

// If not, it is only a stall count.
static inline bool stamp_has_producer(Stamp stamp) {
    return (stamp & STAMP_UNIT) != STAMP_UNIT;
}

typedef struct Decoded Decoded;
struct Decoded {
    const Instruction *instruction;
    SlotList waits, writes;
    Ticks interval;     // for which it holds its unit
    Stamp result;       // of a math, constant or index result, from its issue
    Stamp forward;      // added to results from other units
    Stamp stall[2];     // to the warp's next issue: at another unit, and at the same
    int64_t warp_flops; // with all lanes active
    Cycle streak; // what it counts toward scheduler.yield_after; for a compiler's yield, all of it
    Cycle taken_cycles; // that it adds if it jumps
    uint8_t unit;
    uint8_t result_stall; // what a warp that waits for its result is charged with
    bool plain;           // fixed-latency math that holds no slot and joins no tally
    bool gated;           // waits for a tally or a fence
    bool asynchronous;    // asynchrony.c issues it
    bool holds_warp;      // the warp goes no further until it is over

    PortUse cold, warm; // after another warp's instruction, and after the one above it
};

Stall unit_throttle(int unit);

// One element for each instruction, which all SMs share. Release it with free.
Decoded *decode_workload(const Hardware *hardware, const Workload *workload);

// `previous` is what the SMSP issued last if the same warp did, or else NULL.
PortUse decode_port_use(const Hardware *hardware, bool ideal_banks, const Instruction *instruction,
                        const Instruction *previous);

// Nsight Compute's reasons for what a warp did in a cycle.
#pragma once

// X(constant, name, the state of the warp)
#define STALL_REASONS(X)                                                                           \
    X(SELECTED, selected, "issued an instruction")                                                 \
    X(NOT_SELECTED, not_selected, "was eligible, but another warp issued")                         \
    X(WAIT, wait, "waited for a result of fixed latency")                                          \
    X(LONG_SCOREBOARD, long_scoreboard, "waited for global or local memory")                       \
    X(SHORT_SCOREBOARD, short_scoreboard, "waited for shared memory, a shuffle or the SFU")        \
    X(MATH_PIPE_THROTTLE, math_pipe_throttle, "found its pipe busy")                               \
    X(MIO_THROTTLE, mio_throttle, "found the queue to shared memory or the SFU full")              \
    X(LG_THROTTLE, lg_throttle, "found the queue to global and local memory full")                 \
    X(DISPATCH_STALL, dispatch_stall, "was ready, but the register ports were busy")               \
    X(BARRIER, barrier, "waited for other warps at a barrier")                                     \
    X(MEMBAR, membar, "waited at a memory fence")                                                  \
    X(BRANCH_RESOLVING, branch_resolving, "waited for a branch's target")                          \
    X(NO_INSTRUCTION, no_instruction, "waited for an instruction to be fetched")                   \
    X(DRAIN, drain, "had ended, and waited for its last results and stores")                       \
    X(SLEEPING, sleeping, "slept after a NANOSLEEP")                                               \
    X(IMC_MISS, imc_miss, "waited for an operand that missed the constant cache")                  \
    X(GMMA, gmma, "waited for the rest of its warpgroup before a wgmma")                           \
    X(TEX_THROTTLE, tex_throttle, "found the queue to the texture unit full")

typedef enum Stall {
#define X(constant, name, state) STALL_##constant,
    STALL_REASONS(X)
#undef X
        STALL_COUNT
} Stall;

const char *stall_name(Stall stall);  // "long_scoreboard"
const char *stall_state(Stall stall); // completes "the warp ..."

// The flaws that `smsim explain` can take out of a kernel. docs/studies.md says how.
#pragma once

// X(constant, name, the usual remedy)
#define FIX_KINDS(X)                                                                               \
    X(COALESCE, "coalesce",                                                                        \
      "Let neighbouring threads use neighbouring addresses, or pass the data through shared "      \
      "memory.")                                                                                   \
    X(BANK_CONFLICTS, "bank_conflicts",                                                            \
      "Pad each row of the shared array by one element, or let neighbouring threads use "          \
      "neighbouring words.")                                                                       \
    X(REUSE, "reuse", "Load it once into shared memory or registers, and work on it there.")       \
    X(DIVERGENCE, "divergence",                                                                    \
      "Give the same path to neighbouring threads, so that whole warps take it or skip it.")       \
    X(LOADS_IN_FLIGHT, "loads_in_flight",                                                          \
      "If its trips are independent, unroll it by four and start all four loads before using "     \
      "any.")                                                                                      \
    X(ILP, "ilp", "Unroll it, and keep several independent sums or chains in each thread.")        \
    X(FP64, "fp64", "If single precision will do, use float, and write constants as 0.5f.")        \
    X(SPILLS, "spills",                                                                            \
      "Allow more registers, keep fewer values live, or index local arrays only with constants.")  \
    X(ATOMICS, "atomics",                                                                          \
      "Combine the values within each warp or block first, in registers or shared memory.")        \
    X(BARRIER, "barrier",                                                                          \
      "Remove it if no data crosses warps there, do more work between barriers, or use shuffles.") \
    X(GRID, "grid", "The kernel shares its work among whatever blocks it has, so launch more.")    \
    X(BALANCE, "balance", "Split the longest blocks, or give each block the same amount of work.")

typedef enum FixKind {
#define CONSTANT(constant, name, remedy) FIX_##constant,
    FIX_KINDS(CONSTANT)
#undef CONSTANT
        FIX_KIND_COUNT
} FixKind;

static inline const char *fix_name(FixKind kind) {
#define NAME(constant, name, remedy) name,
    return (const char *const[]){FIX_KINDS(NAME)}[kind];
#undef NAME
}

static inline const char *fix_remedy(FixKind kind) {
#define REMEDY(constant, name, remedy) remedy,
    return (const char *const[]){FIX_KINDS(REMEDY)}[kind];
#undef REMEDY
}

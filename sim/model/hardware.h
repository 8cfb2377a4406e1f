// A GPU as plain data. Each member is a config key, described in hardware_keys.c.
#pragma once
#include "model/instruction.h"

typedef int64_t Cycle;

// A decimal with three places, as an integer, so that results are the same on every machine.
typedef int64_t Milli;
enum { MILLI = 1000 };

enum { MAX_NAME_BYTES = 64, MAX_LIST_ITEMS = 16, MAX_WARPS_PER_SMSP = 64, MAX_REGISTER_BANKS = 8 };

typedef struct SizeList {
    int64_t count, items[MAX_LIST_ITEMS];
} SizeList;

typedef enum Policy {
    POLICY_HARDWARE,
    POLICY_LRR,
    POLICY_GTO,
    POLICY_OLDEST,
    POLICY_TWO_LEVEL
} Policy;
typedef enum RegisterOwner { REGISTERS_BY_WARP, REGISTERS_BY_BLOCK } RegisterOwner;

typedef struct PipeConfig {
    Cycle latency;
    Milli lanes;
    int64_t on_fp32;
} PipeConfig;

typedef struct Hardware {
    struct {
        char name[MAX_NAME_BYTES], compute_capability[MAX_NAME_BYTES];
        int64_t sm_count, clock_mhz;
    } gpu;
    struct {
        int64_t smsps, max_warps, max_blocks, registers, shared_bytes, barriers;
        int64_t max_threads_per_block;
    } sm;
    struct {
        int64_t max_per_thread, unit, given_to, warp_rounding, banks;
    } registers;
    struct {
        int64_t issue_width, policy;
    } scheduler;
    PipeConfig pipes[MATH_PIPE_COUNT];
    struct {
        int64_t unit, reserved_bytes;
        SizeList carveouts;
        int64_t banks;
        Cycle latency;
    } shared;
    struct {
        int64_t bytes;
        Cycle latency;
    } l1;
    struct {
        int64_t bytes;
        Cycle latency;
    } l2;
    struct {
        Milli bandwidth_gbs;
        Cycle latency;
    } dram;
} Hardware;

typedef enum KeyType {
    KEY_INTEGER, // int64_t
    KEY_BYTES,   // int64_t, shown with K, M or G
    KEY_DECIMAL, // Milli
    KEY_CHOICE,  // int64_t, an index into `choices`
    KEY_TEXT,    // char[MAX_NAME_BYTES]
    KEY_SIZES,   // SizeList
} KeyType;

// One row drives YAML loading, --set, sweeps, `show` and the docs.
typedef struct HardwareKey {
    const char *name; // "pipes.fp32.latency"
    KeyType type;
    size_t offset; // in Hardware
    const char *unit;
    int64_t lowest, highest;    // as stored; for KEY_SIZES, of each item
    const char *fallback;       // the value where no config gives one; NULL if one must
    const char *const *choices; // ends in NULL
    const char *help;
} HardwareKey;

extern const HardwareKey hardware_keys[];
extern const size_t hardware_key_count;

// Fails, naming both keys, where values contradict each other.
bool hardware_check(const Hardware *hardware, Error *error);

// The rules that tie one config key to another.
#include "base/alloc.h"
#include "base/arithmetic.h"
#include "model/hardware.h"

#include <stdlib.h>

#include <string.h>

static bool ordered(const char *near_key, Cycle near, const char *far_key, Cycle far,
                    Error *error) {
    if (near <= far) return true;
    return error_set(error, "%s (%lld) is below %s (%lld): a farther level cannot be faster",
                     far_key, (long long)far, near_key, (long long)near);
}

static bool check_latencies(const Hardware *hardware, Error *error) {
    Cycle l1 = hardware->l1.bytes ? hardware->l1.latency : 0;
    Cycle l2 = hardware->l2.bytes ? hardware->l2.latency : 0;
    Cycle dram = hardware->dram.latency;
    return ordered("l2.latency", l2, "dram.latency", dram, error) &&
           ordered("l1.latency", l1, "dram.latency", dram, error) &&
           (!l2 || ordered("l1.latency", l1, "l2.latency", l2, error));
}

static bool whole_sectors(const char *key, int64_t bytes, Error *error) {
    if (bytes == 32 || bytes == 64 || bytes == 128) return true;
    return error_set(error, "%s is %lld, but must be 32, 64 or 128", key, (long long)bytes);
}

static bool check_capability(const char *text, Error *error) {
    static const char digits[] = "0123456789";
    size_t major = strspn(text, digits);
    if (major > 0 && text[major] == '.' && strspn(text + major + 1, digits) == 1 &&
        !text[major + 2])
        return true;
    return error_set(error, "gpu.compute_capability is written with a point, as in 8.9, not '%s'",
                     text);
}

// A rate just above 0, which means none, would make an instruction last for hours.
static bool check_rates(const Hardware *hardware, Error *error) {
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        size_t rate = (key->offset - offsetof(Hardware, rates)) / sizeof(Milli);
        if (rate < RATE_COUNT && hardware->rates[rate] && hardware->rates[rate] < MILLI)
            return error_set(error, "%s is a percentage, and must be 0 or at least 1", key->name);
    }
    return true;
}

bool hardware_check(const Hardware *hardware, Error *error) {
    if (divide_up(hardware->sm.max_warps, hardware->sm.smsps) > MAX_WARPS_PER_SMSP)
        return error_set(error,
                         "sm.max_warps (%lld) over sm.smsps (%lld) is more than the limit of %d "
                         "warps per scheduler",
                         (long long)hardware->sm.max_warps, (long long)hardware->sm.smsps,
                         MAX_WARPS_PER_SMSP);
    return check_latencies(hardware, error) && check_rates(hardware, error) &&
           check_capability(hardware->gpu.compute_capability, error) &&
           whole_sectors("dram.fetch_bytes", hardware->dram.fetch_bytes, error);
}

int64_t hardware_l1_bytes(const Hardware *hardware, int64_t carveout) {
    return max64(hardware->l1.bytes - carveout, min64(hardware->l1.min_bytes, hardware->l1.bytes));
}

int hardware_architecture(const Hardware *hardware) {
    char *end = NULL;
    unsigned long major = strtoul(hardware->gpu.compute_capability, &end, 10);
    unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;
    return (int)(major % 1000 * 10 + minor % 10);
}

Milli hardware_link_rate(const Hardware *hardware) {
    if (hardware->l2.partitions == 1 || !hardware->l2.link_per_mb || !hardware->l2.bytes) return 0;
    // More room comes as more slices, each with a link. Less room is taken to leave the slices.
    return max64(hardware->l2.link_per_mb * (hardware->l2.bytes >> 10) >> 10,
                 hardware->l2.bytes_per_cycle * MILLI / 4);
}

int64_t hardware_gpcs(const Hardware *hardware) {
    enum { SMS_PER_GPC = 16 };
    int64_t gpcs =
        hardware->gpu.gpcs ? hardware->gpu.gpcs : divide_up(hardware->gpu.sm_count, SMS_PER_GPC);
    return round_up(gpcs, hardware->l2.partitions);
}

Hardware hardware_slowed(const Hardware *hardware, Milli clock_pct) {
    const Milli full = INT64_C(100) * MILLI;
    Hardware slowed = *hardware;
    int64_t *const times[] = {&slowed.gpu.clock_mhz,  &slowed.l2.latency,
                              &slowed.l2.far_latency, &slowed.l2.fence_latency,
                              &slowed.dram.latency,   &slowed.dram.page_gap,
                              &slowed.launch.latency, &slowed.launch.evicted_latency};
    for (size_t i = 0; i < COUNT_OF(times); i++) *times[i] = divide_up(*times[i] * clock_pct, full);
    slowed.l2.latency = max64(slowed.l2.latency, hardware->l1.latency);
    slowed.dram.latency = max64(slowed.dram.latency, slowed.l2.latency);
    slowed.l2.bytes_per_cycle = hardware->l2.bytes_per_cycle * full / clock_pct;
    slowed.l2.link_per_mb = hardware->l2.link_per_mb * full / clock_pct;
    return slowed;
}

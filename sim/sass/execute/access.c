// The addresses of a memory instruction, and whether they are in bounds.
#include "sass/execute/machine.h"

// Describes the addresses high:low + added, as a base and a stride if the active lanes allow.
LANE_HELPER void describe(const uint32_t *restrict low, const uint32_t *restrict high,
                          uint64_t added, uint32_t mask, Addresses *restrict addresses) {
    int first = lowest_bit(mask), last = highest_bit(mask);
    int64_t stride = 0;
    if (first != last) {
        int second = lowest_bit(mask & (mask - 1));
        stride = (int64_t)low[second] - low[first];
        if (second != first + 1) stride /= second - first;
    }
    uint32_t step = (uint32_t)stride, start = low[first] - (uint32_t)first * step,
             top = high[first];
    uint32_t misfits = 0;
    FOR_LANES(i)
    misfits |= lane_bit_if(i, ((low[i] ^ (start + (uint32_t)i * step)) | (high[i] ^ top)) != 0);
    addresses->affine = !(misfits & mask) && low[first] + (last - first) * stride == low[last];
    if (addresses->affine) {
        addresses->base = join_words(low[first], top) + added - (uint64_t)(first * stride);
        addresses->stride = stride;
    } else {
        FOR_LANES(i) addresses->lanes[i] = join_words(low[i], high[i]) + added;
    }
}

VECTORISED static void form_addresses(const WarpValues *warp, const Address *address, uint32_t mask,
                                      Addresses *addresses) {
    static const Lanes zeros;
    const Value *base = &address->base;
    const uint32_t *low = base->first == ZERO_REGISTER ? zeros : warp->registers[base->first];
    uint64_t added = (uint64_t)address->offset;
    if (address->uniform.first != ZERO_REGISTER) added += values_lane(warp, &address->uniform, 0);
    if (address->wide) {
        bool has_high = base->first != ZERO_REGISTER && base->words == 2;
        describe(low, has_high ? warp->registers[base->first + 1] : zeros, added, mask, addresses);
        return;
    }
    // Shared and local addresses have 24 bits.
    Lanes narrow;
    uint32_t shift = address->shift;
    FOR_LANES(i) narrow[i] = ((low[i] << shift) + (uint32_t)added) & 0xffffff;
    describe(narrow, zeros, 0, mask, addresses);
}

// The stretch of the space that holds the address, if any does.
static Buffer region_of(const Program *program, Space space, uint64_t address) {
    if (space == SPACE_SHARED)
        return (Buffer){.base = program->shared_start,
                        .bytes = program->shared_bytes - program->shared_start};
    if (space == SPACE_LOCAL) return (Buffer){.bytes = (uint64_t)program->workload.local_bytes};
    uint32_t index = image_buffer_at(&program->image, address);
    return index < program->image.buffer_count ? program->image.buffers[index] : (Buffer){0};
}

static bool fits(Buffer region, uint64_t address, uint64_t bytes) {
    return region.bytes >= bytes && address - region.base <= region.bytes - bytes &&
           !(address & (bytes - 1));
}

// Whether all lanes fit the region of the first, which is the rule.
VECTORISED static bool all_fit(const Program *program, Space space, const Addresses *addresses,
                               uint32_t mask, uint64_t bytes) {
    uint64_t first = addresses_lane(addresses, lowest_bit(mask));
    Buffer region = region_of(program, space, first);
    if (!fits(region, first, bytes)) return false;
    if (addresses->affine)
        return !((uint64_t)addresses->stride & (bytes - 1)) &&
               fits(region, addresses_lane(addresses, highest_bit(mask)), bytes);
    uint32_t misfits = 0;
    uint64_t room = region.bytes - bytes;
    FOR_LANES(i) {
        uint64_t offset = addresses->lanes[i] - region.base;
        uint64_t wrong = (offset | (room - offset)) >> 63 | (offset & (bytes - 1));
        misfits |= lane_bit_if(i, (uint32_t)wrong != 0);
    }
    return !(misfits & mask);
}

static bool check_bounds(const Machine *machine, const WarpValues *warp, Space space,
                         const Addresses *addresses, uint32_t mask, Error *error) {
    const Program *program = machine->program;
    uint64_t bytes = machine->ops[warp->pc].bytes;
    if (all_fit(program, space, addresses, mask, bytes)) return true;
    FOR_LANES_IN(lane, mask) {
        uint64_t address = addresses_lane(addresses, (int)lane);
        if (!fits(region_of(program, space, address), address, bytes))
            return fault_address(machine, warp, (int)lane, space, address, error);
    }
    return true;
}

bool access_check(const Machine *machine, const WarpValues *warp, int lane, Space space,
                  uint64_t address, uint64_t bytes, Error *error) {
    uint64_t unit = machine->ops[warp->pc].bytes;
    Buffer region = region_of(machine->program, space, address);
    if (!fits(region, address, unit))
        return fault_address(machine, warp, lane, space, address, error);
    uint64_t end = region.base + region.bytes;
    return bytes <= end - address || fault_address(machine, warp, lane, space, end, error);
}

// Checks and carries out the access that the effect describes.
static bool finish(Machine *machine, WarpValues *warp, const Op *op, Effect *effect, Error *error) {
    if (!check_bounds(machine, warp, effect->space, &effect->addresses, effect->mask, error))
        return false;
    if (effect->space == SPACE_GLOBAL) {
        uint64_t first = addresses_lane(&effect->addresses, lowest_bit(effect->mask));
        effect->buffer = image_buffer_at(&machine->program->image, first);
    }
    return !op->moves_values || transfer_values(machine, warp, op, effect, error);
}

static void keep_address_bits(Addresses *addresses, uint64_t kept) {
    FOR_LANES(i) addresses->lanes[i] = addresses_lane(addresses, i) & kept;
    addresses->affine = false;
}

// Each lane may reach another block of the cluster. One that has ended keeps nothing.
static bool access_cluster(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                           Error *error) {
    Addresses ranked = effect->addresses;
    uint32_t all = effect->mask, masks[MAX_CLUSTER_BLOCKS] = {0};
    FOR_LANES_IN(i, all) {
        if (!cluster_check(machine, warp, (int)i, (uint32_t)ranked.lanes[i], op->bytes, error))
            return false;
        masks[ranked.lanes[i] >> RANK_SHIFT] |= lane_bit((int)i);
    }
    keep_address_bits(&effect->addresses, SHARED_OFFSET_MASK);
    bool done = true;
    for (uint32_t rank = 0; done && op->moves_values && rank < MAX_CLUSTER_BLOCKS; rank++) {
        effect->mask = masks[rank];
        machine->reached = effect->mask ? cluster_block(machine, warp, rank) : NULL;
        if (machine->reached) done = transfer_values(machine, warp, op, effect, error);
    }
    machine->reached = NULL;
    effect->addresses = ranked;
    effect->mask = all;
    effect->remote_lanes = all & ~masks[warp->block->rank];
    return done;
}

static bool access_and_signal(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                              Error *error) {
    effect->addresses.affine = false;
    effect->signals = machine->signals;
    effect->signal_count = 0;
    FOR_LANES(i) effect->addresses.lanes[i] = cluster_address(warp, &op->address, i);
    FOR_LANES_IN(i, effect->mask) {
        uint32_t mbarrier = cluster_address(warp, &op->destination, (int)i);
        if (!mbarrier_check(machine, warp, (int)i, mbarrier, error)) return false;
        machine->signals[effect->signal_count++] =
            (Signal){.mbarrier = mbarrier & SHARED_OFFSET_MASK,
                     .bytes = -op->bytes,
                     .rank = (uint8_t)(mbarrier >> RANK_SHIFT)};
    }
    return access_cluster(machine, warp, op, effect, error);
}

// Each lane may be in another space. All are carried out, and the core hears of those in global
// memory, whose results take longest, or else of the first lane's.
static bool access_generic(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                           Error *error) {
    uint32_t masks[SPACE_GENERIC] = {0};
    FOR_LANES_IN(i, effect->mask)
    masks[generic_space(addresses_lane(&effect->addresses, (int)i))] |= lane_bit((int)i);
    Space first = generic_space(addresses_lane(&effect->addresses, lowest_bit(effect->mask)));
    if (masks[SPACE_GLOBAL]) first = SPACE_GLOBAL;
    Addresses generic = effect->addresses;
    for (int turn = 1; turn <= SPACE_GENERIC; turn++) {
        Space space = (Space)((first + turn) % SPACE_GENERIC);
        if (!masks[space]) continue;
        effect->space = space;
        effect->mask = masks[space];
        effect->addresses = generic;
        if (space != SPACE_GLOBAL) keep_address_bits(&effect->addresses, UINT32_MAX);
        bool clustered = space == SPACE_SHARED && machine->program->workload.launch.cluster.x;
        if (!(clustered ? access_cluster : finish)(machine, warp, op, effect, error)) return false;
    }
    return true;
}

// LDGSTS. Lanes whose condition is false read nothing and write zeros.
static bool access_copy(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                        Error *error) {
    form_addresses(warp, &op->destination, effect->mask, &effect->destination);
    if (op_has(op, FLAG_ZFILL)) keep_address_bits(&effect->addresses, -(uint64_t)op->bytes);
    if (!check_bounds(machine, warp, SPACE_SHARED, &effect->destination, effect->mask, error))
        return false;
    if (op->condition_count) effect->mask &= warp_predicate(warp, op->conditions[0]);
    if (effect->mask) return finish(machine, warp, op, effect, error);
    return !op->moves_values || transfer_values(machine, warp, op, effect, error);
}

bool access_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                    Error *error) {
    effect->mask &= op->lanes;
    effect->space = op->space == SPACE_GENERIC ? SPACE_GLOBAL : op->space;
    effect->buffer = 0;
    effect->skips_l1 = false;
    effect->remote_lanes = 0;
    if (!effect->mask) return true;
    if (UNLIKELY(op_stores_and_signals(op)))
        return access_and_signal(machine, warp, op, effect, error);
    form_addresses(warp, &op->address, effect->mask, &effect->addresses);
    if (op->action == ACTION_COPY) return access_copy(machine, warp, op, effect, error);
    if (op->space == SPACE_GENERIC) return access_generic(machine, warp, op, effect, error);
    return finish(machine, warp, op, effect, error);
}

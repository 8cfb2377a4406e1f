#include "sm/access.h"

#include "memory/port.h"
#include "sm/banks.h"

// Above every buffer.
#define LOCAL_BASE (UINT64_C(1) << 47)
#define PLACE_BASE (UINT64_C(1) << 60)
enum { PLACE_BITS_PER_SM = 46 };

PrivateLines private_lines_of(int sm, int warps_per_sm, int64_t local_bytes) {
    uint64_t warp_bytes = (uint64_t)round_up(local_bytes, BANK_BYTES) * WARP_SIZE;
    return (PrivateLines){
        .local_base = LOCAL_BASE + (uint64_t)sm * (uint64_t)warps_per_sm * warp_bytes,
        .local_warp_bytes = warp_bytes,
        .next_place_line = (PLACE_BASE + ((uint64_t)sm << PLACE_BITS_PER_SM)) / LINE_BYTES,
    };
}

static int plan_shared(const Hardware *hardware, const Issue *issue, const Addresses *addresses) {
    const Instruction *instruction = issue->instruction;
    bool atomic = operation_is_atomic(instruction->operation);
    BankUse use = atomic && !instruction->counts      ? BANKS_ATOMIC
                  : instruction->operation == OP_LOAD ? BANKS_SHARED_LOAD
                                                      : BANKS_PLAIN;
    Wavefronts wavefronts = banks_access((int)hardware->shared.banks, addresses,
                                         issue->effect->mask, instruction->bytes, use);
    if (atomic) wavefronts.total *= (int)hardware->shared.atomic_passes;
    issue->traffic->shared_wavefronts += wavefronts.total;
    issue->traffic->bank_conflicts += wavefronts.conflicts;
    issue->profile->wavefronts += wavefronts.total;
    issue->profile->bank_conflicts += wavefronts.conflicts;
    return wavefronts.total;
}

static int count_remote_sectors(const Issue *issue) {
    Coalesced remote;
    coalesce(&issue->effect->addresses, issue->effect->remote_lanes, issue->instruction->bytes,
             &remote);
    int sectors = 0;
    for (int i = 0; i < remote.count; i++) sectors += sector_count(remote.lines[i].sectors);
    // An atomic's sectors go there and come back.
    return operation_is_atomic(issue->instruction->operation) ? 2 * sectors : sectors;
}

// Local memory interleaves the lanes word by word, so that equal offsets coalesce.
static void coalesce_local(const PrivateLines *private_lines, const Issue *issue, Coalesced *out) {
    const Addresses *offsets = &issue->effect->addresses;
    uint64_t base =
        private_lines->local_base + (uint64_t)issue->warp * private_lines->local_warp_bytes;
    int bytes = (int)max64(issue->instruction->bytes, BANK_BYTES);
    Addresses addresses = {.affine = offsets->affine && offsets->stride == 0, .stride = bytes};
    for (int lane = 0; lane < (addresses.affine ? 1 : WARP_SIZE); lane++)
        addresses.lanes[lane] =
            base + (addresses_lane(offsets, lane) / (unsigned)bytes * WARP_SIZE + (unsigned)lane) *
                       (unsigned)bytes;
    addresses.base = addresses.lanes[0];
    coalesce(&addresses, issue->effect->mask, bytes, out);
}

static void coalesce_place(PrivateLines *private_lines, const Issue *issue, Coalesced *out) {
    Addresses fresh;
    fresh.affine = true;
    fresh.base = private_lines->next_place_line * LINE_BYTES;
    fresh.stride = issue->instruction->bytes;
    coalesce(&fresh, issue->effect->mask, issue->instruction->bytes, out);
    private_lines->next_place_line += (uint64_t)divide_up(fresh.stride * WARP_SIZE, LINE_BYTES);
}

static void count_global(const Issue *issue, const Coalesced *lines, int64_t bytes) {
    int sectors = 0;
    for (int i = 0; i < lines->count; i++) sectors += sector_count(lines->lines[i].sectors);
    issue->profile->sectors += sectors;
    if (issue->effect->space != SPACE_GLOBAL) return;
    Traffic *traffic = issue->traffic;
    Operation operation = issue->instruction->operation;
    traffic->global_bytes += bytes;
    if (operation == OP_LOAD || operation == OP_ASYNC_COPY) {
        traffic->load_requests++;
        traffic->load_sectors += sectors;
    } else if (operation == OP_STORE) {
        traffic->store_requests++;
        traffic->store_sectors += sectors;
    }
}

static void plan_global(const Hardware *hardware, PrivateLines *private_lines, const Issue *issue,
                        Access *access) {
    const Instruction *instruction = issue->instruction;
    const Effect *effect = issue->effect;
    bool addressed = instruction->place == PLACE_NONE;
    bool in_buffer = addressed && effect->space == SPACE_GLOBAL;
    if (!addressed)
        coalesce_place(private_lines, issue, &access->lines);
    else if (effect->space == SPACE_LOCAL)
        coalesce_local(private_lines, issue, &access->lines);
    else
        coalesce(&effect->addresses, effect->mask, instruction->bytes, &access->lines);

    int64_t bytes = (int64_t)count_lanes(effect->mask) * instruction->bytes;
    access->skips_l1 = instruction->bypass_l1 || (in_buffer && effect->skips_l1);
    access->buffer = in_buffer ? (int)effect->buffer : NO_BUFFER;
    access->passes = in_buffer && access->lines.count > 1 && hardware->l1.bytes
                         ? banks_access(LINE_BYTES / BANK_BYTES, &effect->addresses, effect->mask,
                                        instruction->bytes, BANKS_PLAIN)
                               .total
                         : (int)divide_up(bytes, LINE_BYTES);
    if (operation_is_atomic(instruction->operation))
        (instruction->swaps ? coalesce_lane_counts : coalesce_repeats)(
            in_buffer ? &effect->addresses : &(Addresses){.affine = true, .stride = 1},
            effect->mask, &access->lines, access->repeats);
    count_global(issue, &access->lines, bytes);
}

void access_plan(const Hardware *hardware, PrivateLines *private_lines, const Issue *issue,
                 Access *access) {
    Operation operation = issue->instruction->operation;
    const Effect *effect = issue->effect;
    access->instruction = issue->instruction;
    access->traffic = issue->traffic;
    access->arrival = issue->arrival;
    access->slot = issue->slot;
    access->global =
        operation == OP_ASYNC_COPY || (operation != OP_SHUFFLE && effect->space != SPACE_SHARED);
    if (access->global) plan_global(hardware, private_lines, issue, access);
    bool remote = !access->global && operation != OP_SHUFFLE && effect->remote_lanes;
    access->remote_sectors = remote ? count_remote_sectors(issue) : 0;
    if (operation == OP_SHUFFLE)
        access->wavefronts = 1;
    else if (operation == OP_ASYNC_COPY)
        access->wavefronts = plan_shared(hardware, issue, &effect->destination);
    else if (!access->global)
        access->wavefronts = plan_shared(hardware, issue, &effect->addresses);
}

void access_count_bulk(const Issue *issue) {
    const Instruction *instruction = issue->instruction;
    Traffic *traffic = issue->traffic;
    bool multiplies = instruction->operation == OP_PRODUCT;
    const BulkCopy *copy = &issue->effect->copy;
    int64_t wavefronts = divide_up(
        multiplies ? instruction->operand_bytes / WARPGROUP_WARPS : copy->bytes, LINE_BYTES);
    traffic->shared_wavefronts += wavefronts;
    issue->profile->wavefronts += wavefronts;
    if (multiplies || instruction->bulk == BULK_PREFETCH) return;
    bool writes = bulk_writes_global(instruction->bulk);
    for (uint32_t i = 0; i < copy->row_count; i++) {
        int64_t first = (int64_t)copy->rows[i].address, end = first + copy->rows[i].bytes;
        int64_t sectors = divide_up(end, SECTOR_BYTES) - first / SECTOR_BYTES;
        traffic->global_bytes += end - first;
        *(writes ? &traffic->store_requests : &traffic->load_requests) +=
            divide_up(end, LINE_BYTES) - first / LINE_BYTES;
        *(writes ? &traffic->store_sectors : &traffic->load_sectors) += sectors;
        issue->profile->sectors += sectors;
    }
}

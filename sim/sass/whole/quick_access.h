// Plain loads and stores that are in bounds, for steps.c to inline. Each declines anything else.
#pragma once
#include "sass/whole/state.h"

// Where a warp's lanes are. An inactive one is given the place of an active one.
typedef struct Places {
    uint8_t *memory;
    Lanes offsets;
    AllocationUse *use; // of global memory; else NULL
} Places;

LANE_HELPER const uint32_t *word_of(const WarpValues *warp, const Value *value, int word) {
    static const Lanes zeros;
    return value->first != ZERO_REGISTER && word < value->words
               ? warp->registers[value->first + word]
               : zeros;
}

LANE_HELPER uint64_t added_to_base(const WarpValues *warp, const Address *address) {
    uint64_t added = (uint64_t)address->offset;
    if (address->uniform.first == ZERO_REGISTER) return added;
    return added + join_words(word_of(warp, &address->uniform, 0)[0],
                              word_of(warp, &address->uniform, 1)[0]);
}

LANE_HELPER void fill_inactive(uint32_t *lanes, uint32_t mask) {
    if (mask == ALL_LANES) return;
    uint32_t first = lanes[lowest_bit(mask)];
    FOR_LANES(i) lanes[i] = lane_choose(mask, i, lanes[i], first);
}

// Whether all are aligned, and from `lowest` to `room` more than that.
LANE_HELPER bool all_within(const uint32_t *offsets, uint32_t lowest, uint32_t room,
                            uint32_t bytes) {
    uint32_t most = 0, bits = 0;
    FOR_LANES(i) {
        most = offsets[i] - lowest > most ? offsets[i] - lowest : most;
        bits |= offsets[i];
    }
    return most <= room && !(bits & (bytes - 1));
}

LANE_HELPER bool locate_global(Worker *worker, const Op *op, uint32_t pc, uint32_t mask,
                               Places *places) {
    const Image *image = &worker->plan->program->image;
    const WarpValues *warp = worker->warp;
    const uint32_t *low = word_of(warp, &op->address.base, 0),
                   *high = word_of(warp, &op->address.base, 1);
    uint64_t added = added_to_base(warp, &op->address);
    uint64_t first = join_words(low[lowest_bit(mask)], high[lowest_bit(mask)]) + added;
    uint32_t index = worker->last_buffers[pc];
    if (first - image->buffers[index].base >= image->buffers[index].bytes) {
        index = image_search_buffers(image, first);
        if (index >= image->buffer_count) return false;
        worker->last_buffers[pc] = index;
    }
    const Buffer *buffer = &image->buffers[index];
    uint32_t add_low = (uint32_t)(added - buffer->base),
             add_high = (uint32_t)((added - buffer->base) >> 32);
    uint32_t far = 0;
    FOR_LANES(i) {
        places->offsets[i] = low[i] + add_low;
        far |= lane_bit_if(i, high[i] + add_high + (places->offsets[i] < add_low) != 0);
    }
    fill_inactive(places->offsets, mask);
    if (far & mask || buffer->bytes < op->bytes ||
        !all_within(places->offsets, 0,
                    (uint32_t)min64((int64_t)(buffer->bytes - op->bytes), UINT32_MAX), op->bytes))
        return false;
    places->memory = image->contents[index].bytes;
    places->use = &worker->uses[index];
    uint32_t a = places->offsets[0], b = places->offsets[highest_bit(mask)];
    use_widen(places->use, buffer->base + (a < b ? a : b),
              buffer->base + (a < b ? b : a) + op->bytes);
    return true;
}

LANE_HELPER bool locate(Worker *worker, const Op *op, uint32_t pc, uint32_t mask, Places *places) {
    if (op->address.wide) return locate_global(worker, op, pc, mask, places);
    const Program *program = worker->plan->program;
    const uint32_t *base = word_of(worker->warp, &op->address.base, 0);
    uint32_t added = (uint32_t)added_to_base(worker->warp, &op->address), shift = op->address.shift;
    FOR_LANES(i) places->offsets[i] = ((base[i] << shift) + added) & 0xffffff;
    fill_inactive(places->offsets, mask);
    places->use = NULL;
    bool shared = op->space == SPACE_SHARED;
    uint32_t lowest = shared ? program->shared_start : 0;
    uint32_t end = shared ? program->shared_bytes : (uint32_t)program->workload.local_bytes;
    if (end < lowest + op->bytes ||
        !all_within(places->offsets, lowest, end - lowest - op->bytes, op->bytes))
        return false;
    places->memory = shared ? worker->resident->shared : stacks_of(worker);
    if (shared) return true;
    FOR_LANES(i) {
        if (places->offsets[i] < worker->resident->lowest_local)
            worker->resident->lowest_local = places->offsets[i];
        places->offsets[i] = (uint32_t)local_place(places->offsets[i], i);
    }
    return true;
}

LANE_HELPER bool are_strided(const uint32_t *offsets, uint32_t stride) {
    uint32_t misfits = 0;
    FOR_LANES(i) misfits |= offsets[i] ^ (offsets[0] + (uint32_t)i * stride);
    return !misfits;
}

// `count` is a constant, so that each width gets its own code.
LANE_HELPER void load_words(const Places *places, RegisterRow *to, uint32_t mask, const int count) {
    uint32_t interleaved[4 * WARP_SIZE];
    Lanes words[4];
    const uint8_t *first = places->memory + places->offsets[0];
    if (are_strided(places->offsets, 0)) {
        memcpy(interleaved, first, sizeof(uint32_t) * count);
        for (int word = 0; word < count; word++) lanes_fill(words[word], interleaved[word]);
    } else if (count == 1 && are_strided(places->offsets, sizeof(uint32_t))) {
        lanes_copy(words[0], first);
    } else {
        FOR_LANES(i)
        memcpy(&interleaved[(ptrdiff_t)i * count], places->memory + places->offsets[i],
               sizeof(uint32_t) * count);
        FOR_LANES(i)
        for (int word = 0; word < count; word++) words[word][i] = interleaved[i * count + word];
    }
    for (int word = 0; word < count; word++) lanes_put(to[word], words[word], mask);
}

// The two loads that tiles are read with: a row of words, or one element for all lanes.
LANE_HELPER bool load_from_tile(Worker *worker, const Op *op) {
    const Program *program = worker->plan->program;
    const uint32_t *base = word_of(worker->warp, &op->address.base, 0);
    uint32_t stride = base[1] - base[0];
    bool is_row = stride << op->address.shift == 4 && op->bytes == 4;
    if (stride ? !is_row || !are_strided(base, stride) : !are_strided(base, 0)) return false;
    uint32_t first =
        (base[0] << op->address.shift) + (uint32_t)added_to_base(worker->warp, &op->address);
    if (first < program->shared_start || first & (op->bytes - 1U) ||
        (uint64_t)first + (is_row ? sizeof(Lanes) : op->bytes) > program->shared_bytes)
        return false;
    const uint32_t *from = (const uint32_t *)(worker->resident->shared + first);
    RegisterRow *to = &worker->warp->registers[op->result.first];
    if (is_row)
        lanes_copy(*to, from);
    else
        for (int word = 0; word < op->bytes / 4; word++) lanes_fill(to[word], from[word]);
    return true;
}

LANE_HELPER bool quick_load(Worker *worker, const Step *step, const Op *op, uint32_t pc,
                            uint32_t mask) {
    if (op->space == SPACE_SHARED && mask == ALL_LANES && op->bytes >= 4 && !step->watched &&
        load_from_tile(worker, op))
        return true;
    Places places;
    if (!locate(worker, op, pc, mask, &places)) return false;
    if (places.use)
        places.use->steers |= step->steers;
    else if (step->watched)
        races_note_loads(worker, pc, places.offsets, mask, op->bytes);
    RegisterRow *to = &worker->warp->registers[op->result.first];
    if (op->bytes == 4) {
        load_words(&places, to, mask, 1);
    } else if (op->bytes == 8) {
        load_words(&places, to, mask, 2);
    } else if (op->bytes == 16) {
        load_words(&places, to, mask, 4);
    } else {
        FOR_LANES_IN(i, mask) {
            const uint8_t *bytes = places.memory + places.offsets[i];
            (*to)[i] =
                (uint32_t)type_extend(op->type, bytes[0] | (uint32_t)bytes[op->bytes - 1] << 8);
        }
    }
    return true;
}

// Returns whether memory changed. `bytes` is a constant.
LANE_HELPER bool store_lanes(Worker *worker, const Places *places, const Op *op, uint32_t pc,
                             uint32_t mask, const size_t bytes) {
    const uint32_t *data[4];
    for (int word = 0; word < 4; word++) data[word] = word_of(worker->warp, op->sources, word);
    bool watched = !places->use && worker->plan->steps[pc].watched;
    uint32_t changed = 0;
    if (bytes == 4 && mask == ALL_LANES && are_strided(places->offsets, 4)) {
        Lanes old;
        if (watched) races_note_store(worker, pc, places->offsets[0], data[0], sizeof old);
        lanes_copy(old, places->memory + places->offsets[0]);
        FOR_LANES(i) changed |= old[i] ^ data[0][i];
        lanes_copy(places->memory + places->offsets[0], data[0]);
        return changed;
    }
    FOR_LANES_IN(i, mask) {
        uint32_t words[4];
        for (size_t word = 0; 4 * word < bytes; word++) words[word] = data[word][i];
        if (watched) races_note_store(worker, pc, places->offsets[i], words, bytes);
        changed |= memcmp(places->memory + places->offsets[i], words, bytes) != 0;
        memcpy(places->memory + places->offsets[i], words, bytes);
    }
    return changed;
}

LANE_HELPER bool quick_store(Worker *worker, const Op *op, uint32_t pc, uint32_t mask) {
    Places places;
    if (!locate(worker, op, pc, mask, &places)) return false;
    bool changed = op->bytes == 4    ? store_lanes(worker, &places, op, pc, mask, 4)
                   : op->bytes == 8  ? store_lanes(worker, &places, op, pc, mask, 8)
                   : op->bytes == 16 ? store_lanes(worker, &places, op, pc, mask, 16)
                   : op->bytes == 2  ? store_lanes(worker, &places, op, pc, mask, 2)
                                     : store_lanes(worker, &places, op, pc, mask, 1);
    worker->changes += changed;
    if (!places.use) return true;
    places.use->written = true;
    places.use->changed |= changed;
    return true;
}

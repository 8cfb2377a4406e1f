// Textures and surfaces. The core hears of one texel for each lane: for a filter, the first.
#include "sass/texture.h"
#include "sass/execute/compute.h"
#include "sass/execute/journal.h"

#include <math.h>

enum { COMPONENTS = 4, OUTSIDE = -1, WEIGHT_STEPS = 256 };

typedef struct Lookup {
    Machine *machine;
    WarpValues *warp;
    const Op *op;
    Texture texture;
    int lane;
    uint64_t first_address; // that the lane has reached, or 0
    Blame blame;
} Lookup;

static uint32_t coordinate(const Lookup *lookup, int number) {
    return (uint32_t)values_lane(lookup->warp, &lookup->op->sources[1 + number], lookup->lane);
}

static uint32_t texel_bytes(const Texture *texture) {
    return (uint32_t)texture->channels * texture->channel_bytes;
}

static bool is_sound(const Texture *texture) {
    return texture->address && texture->sizes[0] && texture->sizes[1] && texture->sizes[2] &&
           texture->channels >= 1 && texture->channels <= COMPONENTS &&
           texture->pitch <= UINT32_MAX &&
           (uint64_t)texture->sizes[1] * texture->sizes[2] <= INT32_MAX &&
           (uint64_t)texture->sizes[0] * texel_bytes(texture) <= texture->pitch &&
           count_bits(texture->channel_bytes) == 1 && texture->channel_bytes <= 4;
}

static bool read_texture(Lookup *lookup, uint32_t handle, Error *error) {
    Machine *machine = lookup->machine;
    Texture *texture = &lookup->texture;
    uint64_t table = machine->program->textures;
    const AddressSpace *space = machine->program->image.space;
    if (!space)
        return fault(
            machine, lookup->warp, lookup->lane, error,
            "reads a texture or a surface, which only a whole program can make; use `smsim run`");
    uint64_t address = table + (handle - UINT64_C(1)) * sizeof *texture;
    *texture = (Texture){0};
    if (table && handle && address_space_holding(space, address, sizeof *texture))
        span_read(machine->global, address, texture, sizeof *texture);
    uint64_t rows = (uint64_t)texture->sizes[1] * texture->sizes[2];
    if (is_sound(texture) &&
        address_space_holding(space, texture->address,
                              (rows - 1) * texture->pitch +
                                  (uint64_t)texture->sizes[0] * texel_bytes(texture)))
        return true;
    if (machine->ending) *machine->ending = ENDING_ILLEGAL_ADDRESS;
    return fault(machine, lookup->warp, lookup->lane, error, "uses a texture or surface object %s",
                 is_sound(texture) ? "whose memory has been freed" : "that does not exist");
}

static uint64_t address_of(Lookup *lookup, int64_t x_bytes, const int64_t *at) {
    const Texture *texture = &lookup->texture;
    uint64_t address = texture->address +
                       (uint64_t)(at[2] * texture->sizes[1] + at[1]) * texture->pitch +
                       (uint64_t)x_bytes;
    if (!lookup->first_address) lookup->first_address = address;
    return address;
}

static void read_bytes(Lookup *lookup, uint64_t address, void *value, size_t bytes) {
    Blame blame =
        lookup->op->moves_values ? span_read(lookup->machine->global, address, value, bytes) : 0;
    if (blame) lookup->blame = blame;
}

static uint32_t converted(const Texture *texture, uint32_t raw) {
    int spare = texture->channel_bytes == 1 ? 24 : texture->channel_bytes == 2 ? 16 : 0;
    if (texture->kind == CHANNEL_FLOAT)
        return spare ? float_bits((float)real_value(TYPE_F16, raw)) : raw;
    bool is_signed = texture->kind == CHANNEL_SIGNED;
    int32_t whole = is_signed ? (int32_t)(raw << spare) >> spare : (int32_t)raw;
    if (!texture->normalises_values || !spare) return (uint32_t)whole;
    return float_bits(fmaxf((float)whole / (float)(UINT32_MAX >> (spare + is_signed)), -1));
}

static void read_texel(Lookup *lookup, const int64_t *at, uint32_t *components) {
    const Texture *texture = &lookup->texture;
    if (at[0] == OUTSIDE || at[1] == OUTSIDE || at[2] == OUTSIDE) {
        memcpy(components, texture->border, sizeof texture->border);
        return;
    }
    uint8_t bytes[COMPONENTS * sizeof(uint32_t)] = {0};
    read_bytes(lookup, address_of(lookup, at[0] * texel_bytes(texture), at), bytes,
               texel_bytes(texture));
    for (size_t i = 0; i < COMPONENTS; i++) {
        uint32_t raw = 0;
        memcpy(&raw, bytes + i * texture->channel_bytes, texture->channel_bytes);
        components[i] = converted(texture, raw);
    }
}

static int64_t addressed(const Texture *texture, int axis, int64_t index) {
    int64_t size = texture->sizes[axis];
    Addressing mode = texture->addressing[axis];
    if (index >= 0 && index < size) return index;
    if (mode == ADDRESS_BORDER) return OUTSIDE;
    if (mode == ADDRESS_CLAMP || !texture->normalises_coordinates) return index < 0 ? 0 : size - 1;
    int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
    return folded < size ? folded : mode == ADDRESS_WRAP ? folded - size : 2 * size - 1 - folded;
}

// A filter weighs the two texels on each axis in steps of 1/256.
static void sample(Lookup *lookup, int64_t *at, uint32_t *components) {
    const Texture *texture = &lookup->texture;
    int dimensions = lookup->op->shape.dimensions;
    int64_t below[3];
    double weights[3], sums[COMPONENTS] = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        double place = as_float(coordinate(lookup, lookup->op->shape.layered + axis));
        if (texture->normalises_coordinates) place *= texture->sizes[axis];
        if (texture->filters) place = floor((place - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
        place = isnan(place) ? 0 : fmin(fmax(place, -0x1p40), 0x1p40);
        below[axis] = (int64_t)floor(place);
        weights[axis] = place - floor(place);
    }
    for (int corner = 0; corner < (texture->filters ? 1 << dimensions : 1); corner++) {
        double weight = 1;
        for (int axis = 0; axis < dimensions; axis++) {
            at[axis] = addressed(texture, axis, below[axis] + (corner >> axis & 1));
            weight *= corner >> axis & 1 ? weights[axis] : 1 - weights[axis];
        }
        if (texture->filters && weight == 0) continue;
        read_texel(lookup, at, components);
        for (int i = 0; i < COMPONENTS; i++) sums[i] += weight * as_float(components[i]);
        if (!lookup->op->moves_values && lookup->first_address) return;
    }
    for (int i = 0; texture->filters && i < COMPONENTS; i++)
        components[i] = float_bits((float)sums[i]);
}

static void fetch(Lookup *lookup, int64_t *at) {
    const Op *op = lookup->op;
    uint32_t components[COMPONENTS] = {0};
    bool inside = true;
    for (int axis = 0; !op->shape.samples && axis < op->shape.dimensions; axis++) {
        at[axis] = coordinate(lookup, op->shape.layered + axis);
        inside &= at[axis] < lookup->texture.sizes[axis];
    }
    if (op->shape.samples)
        sample(lookup, at, components);
    else if (inside)
        read_texel(lookup, at, components);
    int word = 0;
    FOR_LANES_IN(i, op->selector)
    lookup->machine->outputs.words[word++][lookup->lane] = components[i];
}

// Past an edge it traps, does nothing, or by default takes the nearest element.
static bool access_surface(Lookup *lookup, int64_t *at, Error *error) {
    Machine *machine = lookup->machine;
    const Op *op = lookup->op;
    uint32_t words[COMPONENTS] = {0};
    bool inside = true;
    for (int axis = 0; axis < op->shape.dimensions; axis++) {
        int64_t given = (int32_t)coordinate(lookup, op->shape.layered + axis);
        int64_t last =
            axis ? lookup->texture.sizes[axis] - INT64_C(1)
                 : (int64_t)lookup->texture.sizes[0] * texel_bytes(&lookup->texture) - op->bytes;
        at[axis] = max64(0, min64(given, last));
        inside &= at[axis] == given && last >= 0;
        if (last < 0 || (!inside && op_has(op, FLAG_TRAP)) || at[0] % op->bytes) {
            if (machine->ending)
                *machine->ending = inside ? ENDING_MISALIGNED_ADDRESS : ENDING_ILLEGAL_ADDRESS;
            return fault(machine, lookup->warp, lookup->lane, error,
                         "is %s its surface, with a coordinate of %lld; x counts bytes",
                         inside ? "misaligned in" : "outside", (long long)given);
        }
    }
    uint64_t address = inside || !op->shape.ignores ? address_of(lookup, at[0], at) : 0;
    if (!op_stores_texels(op)) {
        if (address) read_bytes(lookup, address, words, op->bytes);
        if (op->bytes < 4) words[0] = (uint32_t)type_extend(op->type, words[0]);
        for (int word = 0; word < COMPONENTS; word++)
            machine->outputs.words[word][lookup->lane] = words[word];
        return true;
    }
    for (int word = 0; word < COMPONENTS; word++)
        words[word] =
            values_word(lookup->warp, &op->sources[op->source_count - 1], word)[lookup->lane];
    SpanWrite write = {.address = address, .bytes = op->bytes, .blame = lookup->blame};
    return !address || !op->moves_values || journal_write_span(machine, &write, words) ||
           fault_memory_limit(machine, lookup->warp, error);
}

static Blame blame_of_data(const WarpValues *warp, const Op *op) {
    Locations inputs;
    op_inputs(op, &inputs);
    Doubt doubt = warp->has_doubts && op->moves_values ? values_doubt(warp, &inputs, warp->active)
                                                       : (Doubt){0};
    return doubt.lanes ? doubt.origin + 1 : 0;
}

bool texture_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error) {
    Lookup lookup = {machine, warp, op, .blame = blame_of_data(warp, op)};
    uint32_t lanes = effect->mask, handle = 0;
    effect->mask = 0;
    effect->addresses = (Addresses){0};
    FOR_LANES_IN(lane, lanes) {
        lookup.lane = (int)lane;
        lookup.first_address = 0;
        uint32_t own = (uint32_t)values_lane(warp, op->sources, lookup.lane);
        if ((!handle || own != handle) && !read_texture(&lookup, own, error)) return false;
        handle = own;
        int64_t at[3] = {0};
        if (op->shape.layered)
            at[2] = min64(coordinate(&lookup, 0) & 0xffff, lookup.texture.sizes[2] - 1);
        if (!op->shape.addresses)
            fetch(&lookup, at);
        else if (!access_surface(&lookup, at, error))
            return false;
        effect->addresses.lanes[lane] = lookup.first_address & -(uint64_t)op->bytes;
        effect->mask |= lane_bit_if(lookup.lane, lookup.first_address != 0);
    }
    effect->space = SPACE_GLOBAL;
    effect->skips_l1 = false;
    effect->buffer = image_buffer_at(&machine->program->image, lookup.texture.address);
    machine->outputs.unknown = lookup.blame ? ALL_LANES : 0;
    machine->outputs.origin = lookup.blame - 1;
    if (op->moves_values) values_commit(warp, op, &machine->outputs, lanes);
    return true;
}

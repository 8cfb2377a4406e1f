#include "sass/execute/box.h"

#include "sass/execute/spans.h"

static uint32_t field(const TensorMap *map, int at, int bits) {
    return map->format >> at & ((1U << bits) - 1);
}

static uint32_t step_of(const Box *box, int dimension) {
    return dimension ? (box->map.steps >> 3 * dimension & 7) + 1 : 1;
}

// Completes "has a tensor map that ...", or is NULL.
static const char *flaw_of(const TensorMap *map, int dimensions) {
    if (field(map, MAP_IM2COL, 3) || field(map, MAP_INTERLEAVE, 2))
        return "is for im2col or is interleaved, which is not modelled";
    if (field(map, MAP_ELEMENT, 4) >= MAP_ELEMENT_COUNT || !map->address ||
        map->address % TENSOR_UNIT)
        return "is not valid; only cuTensorMapEncodeTiled, under `smsim run`, makes one";
    return field(map, MAP_RANK, 3) + 1 == (uint32_t)dimensions ? NULL
                                                               : "has another number of dimensions";
}

static void measure(Box *box) {
    static const Type types[] = {TYPE_U8,  TYPE_U16, TYPE_U32, TYPE_S32, TYPE_U64, TYPE_S64,
                                 TYPE_F16, TYPE_F32, TYPE_F32, TYPE_F64, TYPE_BF16};
    MapElement element = field(&box->map, MAP_ELEMENT, 4);
    box->type = types[element];
    box->flushes = element == MAP_F32_FTZ;
    box->fills_nan = field(&box->map, MAP_FILLS_NAN, 1);
    box->rounds_to_tf32 = field(&box->map, MAP_ROUNDS_TO_TF32, 1);
    box->element_bytes = map_element_bytes(element);
    box->span = TENSOR_UNIT << field(&box->map, MAP_SWIZZLE, 2);
    uint64_t rows = 1;
    for (int i = 0; i < box->dimensions; i++) {
        box->counts[i] = box->map.box[i] / step_of(box, i) + 1;
        if (i) rows *= box->counts[i];
    }
    box->row_count = (uint32_t)min64((int64_t)rows, 1 << 20); // more than shared memory holds
    box->row_bytes = box->counts[0] * box->element_bytes;
    box->pitch = (uint32_t)round_up(box->row_bytes, box->span);
}

static bool refuse(const Machine *machine, const WarpValues *warp, const char *what,
                   const char *flaw, Error *error) {
    return fault(machine, warp, lowest_bit(warp->active), error, "%s%s", what, flaw);
}

bool box_read(Machine *machine, const WarpValues *warp, const Op *op, Box *box, Error *error) {
    const Value *in_shared = &op->sources[BULK_IN_SHARED];
    uint64_t address = values_lane(warp, &op->sources[BULK_IN_GLOBAL], 0);
    *box = (Box){.dimensions = op->shape.dimensions,
                 .span = TENSOR_UNIT,
                 .type = op->type,
                 .flushes = op_has(op, FLAG_FTZ)};
    if (!box->dimensions) {
        box->map.address = address;
        box->row_count = 1;
        box->row_bytes = box->pitch =
            (uint32_t)(values_lane(warp, &op->sources[BULK_EXTRA], 0) & 0xffff) * TENSOR_UNIT;
        return true;
    }
    if (!access_check(machine, warp, lowest_bit(warp->active), SPACE_GLOBAL, address,
                      TENSOR_MAP_BYTES, error))
        return false;
    if (span_read(machine->global, address, &box->map, sizeof box->map))
        return refuse(machine, warp, "has a tensor map that ", "is not computed", error);
    const char *flaw = flaw_of(&box->map, box->dimensions);
    if (flaw) return refuse(machine, warp, "has a tensor map that ", flaw, error);
    measure(box);
    for (int i = 0; i < box->dimensions; i++)
        box->corner[i] =
            (int32_t)values_word(warp, in_shared, in_shared->words - box->dimensions + i)[0];
    if (box->corner[0] * box->element_bytes % TENSOR_UNIT == 0 && box->row_bytes % TENSOR_UNIT == 0)
        return true;
    if (machine->ending) *machine->ending = ENDING_MISALIGNED_ADDRESS;
    return refuse(machine, warp, "is misaligned: ",
                  "its box must start and end at multiples of 16 bytes along a row", error);
}

BoxRow box_row(const Box *box, uint32_t number) {
    const TensorMap *map = &box->map;
    uint64_t address = map->address;
    if (!box->dimensions) return (BoxRow){address, 0, box->row_bytes};
    for (int i = 1; i < box->dimensions; i++) {
        int64_t index = box->corner[i] + (int64_t)(number % box->counts[i] * step_of(box, i));
        number /= box->counts[i];
        if (index < 0 || index > map->last_indices[i]) return (BoxRow){0};
        uint64_t stride = join_words(map->strides[i - 1], map->stride_tops >> 4 * (i - 1) & 15);
        address += (uint64_t)index * stride * TENSOR_UNIT;
    }
    int64_t first = max64(box->corner[0], 0);
    int64_t end = min64(box->corner[0] + box->counts[0], (int64_t)map->last_indices[0] + 1);
    if (first >= end) return (BoxRow){0};
    return (BoxRow){address + (uint64_t)first * box->element_bytes,
                    (uint32_t)(first - box->corner[0]) * box->element_bytes,
                    (uint32_t)(end - first) * box->element_bytes};
}

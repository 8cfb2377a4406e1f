// A warp's sixteen rows of a wgmma, and setmaxnreg. The result is there at once, since a correct
// kernel waits before it looks.
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"
#include "sass/execute/spans.h"
#include "sass/tensor_map.h"

#include <math.h>

// B is taken a slab of columns at a time, one in each lane of the host's vectors.
enum { ROWS = 16, SLAB = WARP_SIZE, GROUP = 8, UNIT_BITS = 8 * TENSOR_UNIT };
typedef float Slab[SLAB];

// A matrix in shared memory, as its descriptor says. Its lines are the rows of A or the columns of
// B.
typedef struct Matrix {
    uint32_t start, leading, stride;
    uint32_t span, phase; // of the swizzle; the latter is the line at which its pattern starts
    bool transposed;
    Type type;
    int bits;
} Matrix;

typedef struct Reader {
    Pages *shared;
    const uint8_t *plain; // the same, if it is plain bytes
    uint32_t first, end;
    uint32_t stray; // an address outside those, plus 1
    Blame blame;
} Reader;

static Matrix matrix_of(const WarpValues *warp, const Op *op, int source) {
    static const uint32_t spans[] = {TENSOR_UNIT, 128, 64, 32};
    uint64_t descriptor = values_lane(warp, &op->sources[source], 0);
    return (Matrix){.start = (descriptor & 0x3fff) * TENSOR_UNIT,
                    .leading = (descriptor >> 16 & 0x3fff) * TENSOR_UNIT,
                    .stride = (descriptor >> 32 & 0x3fff) * TENSOR_UNIT,
                    .span = spans[descriptor >> 62],
                    .phase = (descriptor >> 49 & 7) * 128,
                    .transposed = op->tensor.transposed[source],
                    .type = op->tensor.factors[source],
                    .bits = op->tensor.bits};
}

// The unit of 16 bytes that is `along` bytes into line `across`, where a transposed matrix has its
// lines along the depth.
LANE_HELPER void read_unit(Reader *reader, const Matrix *matrix, uint32_t across, uint32_t along,
                           void *unit) {
    bool swapped = matrix->transposed && matrix->span == TENSOR_UNIT;
    uint32_t address =
        matrix->start + across / GROUP * (swapped ? matrix->leading : matrix->stride) +
        across % GROUP * matrix->span + (along & (matrix->span - 1)) +
        (along >> lowest_bit(matrix->span)) * (swapped ? matrix->stride : matrix->leading);
    address = swizzled(address - matrix->phase, matrix->span) + matrix->phase;
    if (address < reader->first || address >= reader->end) {
        reader->stray = address + 1;
        memset(unit, 0, TENSOR_UNIT);
    } else if (reader->plain) {
        memcpy(unit, reader->plain + address, TENSOR_UNIT);
    } else {
        Blame blame = span_read(reader->shared, address, unit, TENSOR_UNIT);
        if (blame) reader->blame = blame;
    }
}

// Element n of each lane's word. The hardware drops the bits that TF32 lacks.
LANE_HELPER void widen(const Matrix *matrix, const uint32_t *restrict words, int n,
                       float *restrict values) {
    int shift = n * matrix->bits;
    Lanes bits;
    FOR_LANES(i) bits[i] = words[i] >> shift;
    if (matrix->type == TYPE_BF16 || matrix->type == TYPE_TF32) {
        int up = 32 - matrix->bits;
        FOR_LANES(i) values[i] = as_float(bits[i] << up & 0xffffe000);
    } else if (!type_is_float(matrix->type)) {
        FOR_LANES(i) values[i] = (float)(int32_t)type_extend(matrix->type, bits[i]);
    } else {
        // E5M2 is the upper byte of a half, and E4M3 has one bit of exponent fewer and no infinity.
        bool short_exponent = matrix->type == TYPE_E4M3;
        int up = 32 - matrix->bits, down = short_exponent ? 4 : 3;
        float scale = short_exponent ? 0x1p120F : 0x1p112F;
        uint32_t largest = short_exponent ? 0x7e000000 : 0x7bffffff;
        FOR_LANES(i) {
            uint32_t magnitude = bits[i] << up & INT32_MAX;
            uint32_t value = float_bits(as_float(magnitude >> down) * scale);
            values[i] = as_float(value | (magnitude > largest ? 0x7f800000 : 0) |
                                 (bits[i] << up & 1U << 31));
        }
    }
}

// Fills in `lines` lanes of each of `depth` slabs, and zeros in the other lanes.
LANE_HELPER void read_slabs(Reader *reader, const Matrix *matrix, uint32_t first, uint32_t lines,
                            int depth, Slab *slabs) {
    if (matrix->transposed) {
        for (int k = 0; k < depth; k++) {
            uint16_t halves[SLAB] = {0};
            Lanes words;
            for (uint32_t line = 0; line < lines; line += GROUP)
                read_unit(reader, matrix, (uint32_t)k, 2 * (first + line), &halves[line]);
            FOR_LANES(i) words[i] = halves[i];
            widen(matrix, words, 0, slabs[k]);
        }
        return;
    }
    int in_word = 32 / matrix->bits;
    for (int unit = 0; unit < depth * matrix->bits / UNIT_BITS; unit++) {
        uint32_t units[SLAB][4] = {0};
        for (uint32_t line = 0; line < lines; line++)
            read_unit(reader, matrix, first + line, (uint32_t)unit * TENSOR_UNIT, units[line]);
        for (int word = 0; word < 4; word++) {
            Lanes words;
            FOR_LANES(i) words[i] = units[i][word];
            for (int n = 0; n < in_word; n++)
                widen(matrix, words, n, slabs[(4 * unit + word) * in_word + n]);
        }
    }
}

// `slabs` is room to work in.
LANE_HELPER void read_a(Reader *reader, const WarpValues *warp, const Op *op, Slab *slabs,
                        float (*a)[MAX_TENSOR_DEPTH]) {
    const Tensor *tensor = &op->tensor;
    int stored = tensor->depth >> tensor->sparse;
    Row rows[ROWS];
    if (op->sources[0].first < FIRST_UNIFORM) {
        matrix_read_fragment(op, warp, rows);
    } else {
        Matrix matrix = matrix_of(warp, op, 0);
        read_slabs(reader, &matrix, (uint32_t)(warp->number % WARPGROUP_WARPS * ROWS), ROWS, stored,
                   slabs);
        for (int row = 0; row < ROWS; row++)
            for (int k = 0; k < stored; k++) rows[row][k] = slabs[k][row];
    }
    for (int row = 0; row < ROWS; row++) {
        if (tensor->sparse) matrix_spread_row(op, warp, row, rows[row]);
        for (int k = 0; k < tensor->depth; k++)
            a[row][k] = (float)(tensor->negated ? -rows[row][k] : rows[row][k]);
    }
}

// Each lane holds two neighbours of row lane / 4, and of the row eight below it, in each group of
// eight columns.
LANE_HELPER void add_sums(WarpValues *warp, const Op *op, int first, int columns, Slab *products,
                          bool adds) {
    int bits = type_bits(op->type);
    for (int n = 0; n < columns / 2; n++) {
        int element = first / 2 + n, word = element * bits / 32, shift = element * bits % 32;
        const uint32_t *old = values_word(warp, &op->sources[2], adds ? word : MAX_SUM_WORDS);
        uint32_t *result = warp->registers[op->result.first + word];
        const float *corner = &products[n / 2 % 2 * GROUP][n / 4 * GROUP + n % 2];
        Slab own;
        Lanes sums;
        for (int row = 0; row < GROUP; row++)
            for (int part = 0; part < 4; part++)
                own[4 * row + part] = corner[row * SLAB + 2 * part];
        if (op->type == TYPE_F32) {
            FOR_LANES(i) sums[i] = float_bits(as_float(old[i]) + own[i]);
            FOR_LANES(i) result[i] = (sums[i] & INT32_MAX) > 0x7f800000 ? INT32_MAX : sums[i];
        } else if (op->type == TYPE_F16) {
            FOR_LANES(i)
            sums[i] = (uint32_t)matrix_sum_bits(op, real_value(TYPE_F16, old[i] >> shift) + own[i]);
            FOR_LANES(i) result[i] = (result[i] & ~(0xffffU << shift)) | sums[i] << shift;
        } else {
            FOR_LANES(i)
            result[i] = (uint32_t)matrix_sum_bits(op, (double)(int32_t)old[i] + own[i]);
        }
    }
}

// Every product of two factors is exact in FP32, and so is their sum for integers.
VECTORISED static void multiply(Reader *reader, WarpValues *warp, const Op *op) {
    const Tensor *tensor = &op->tensor;
    float a[ROWS][MAX_TENSOR_DEPTH];
    Slab b[MAX_TENSOR_DEPTH] = {0}, products[ROWS];
    Matrix matrix = matrix_of(warp, op, 1);
    read_a(reader, warp, op, b, a);
    for (int first = 0; first < tensor->columns; first += SLAB) {
        int columns = (int)min64(tensor->columns - first, SLAB);
        read_slabs(reader, &matrix, (uint32_t)first, (uint32_t)columns, tensor->depth, b);
        for (int row = 0; row < ROWS; row++) {
            Slab sums = {0};
            for (int k = 0; k < tensor->depth; k++) FOR_LANES(i) sums[i] += a[row][k] * b[k][i];
            memcpy(products[row], sums, sizeof sums);
        }
        add_sums(warp, op, first, columns, products, warp_predicate(warp, op->conditions[0]));
    }
}

bool product_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error) {
    const Program *program = machine->program;
    warp->products++;
    if (effect->mask != ALL_LANES)
        return fault(machine, warp, lowest_bit(effect->mask), error,
                     "is run by only some threads of a warp");
    if (!op->moves_values || !value_is_register(&op->result)) return true;
    Locations inputs;
    op_inputs(op, &inputs);
    Doubt doubt = warp->has_doubts ? values_doubt(warp, &inputs, ALL_LANES) : (Doubt){0};
    Pages *shared = &warp->block->shared;
    Reader reader = {shared,
                     shared->direct ? shared->direct->plain : NULL,
                     program->shared_start,
                     program->shared_bytes,
                     0,
                     0};
    multiply(&reader, warp, op);
    if (reader.stray) return fault_address(machine, warp, 0, SPACE_SHARED, reader.stray - 1, error);
    if (reader.blame) doubt = (Doubt){ALL_LANES, reader.blame - 1};
    values_mark(warp, op, (Doubt){doubt.lanes ? ALL_LANES : 0, doubt.origin});
    return true;
}

// A warp takes registers only from those that others of its block have given up.
bool resize_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                    Error *error) {
    (void)error;
    int32_t more = (int32_t)op->sources[0].number - warp->regs;
    bool granted =
        more <= warp->block->spare_regs || !op->verdict_count || machine_is_untimed(machine);
    if (granted) {
        warp->block->spare_regs -= more;
        warp->regs += more;
    }
    machine->outputs.unknown = 0;
    machine->outputs.predicates[0] = granted ? ALL_LANES : 0;
    values_commit(warp, op, &machine->outputs, effect->mask);
    return true;
}

// Tensor instructions and the 8x8 matrices of halves that feed them, laid out over a warp as PTX's
// mma and ldmatrix describe: lane 4g + t has part t of row g.
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"

#include <math.h>

enum { COLUMNS = 8, MAX_ROWS = 16 };

void matrix_transpose(uint32_t *lanes) {
    Lanes rows;
    memcpy(rows, lanes, sizeof rows);
    FOR_LANES(i) {
        int column = i / 4, from = i % 4 * 8 + column / 2, shift = column % 2 * 16;
        lanes[i] = (rows[from] >> shift & 0xffff) | rows[from + 4] >> shift << 16;
    }
}

// MOVM transposes halves, or widens eight rows of 32 nibbles into two registers of bytes.
void compute_move_matrix(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    if (!op_has(op, FLAG_U4TO8)) {
        memcpy(out->words[0], in->low[0], sizeof(Lanes));
        matrix_transpose(out->words[0]);
        return;
    }
    for (int word = 0; word < 2; word++) {
        FOR_LANES(i) {
            uint32_t nibbles = in->low[0][i / 4 * 4 + 2 * word + i % 4 / 2] >> i % 2 * 16,
                     bytes = 0;
            for (int n = 0; n < 4; n++) bytes |= (nibbles >> 4 * n & 15) << 8 * n;
            out->words[word][i] = bytes;
        }
    }
}

typedef double LaneValues[WARP_SIZE];

// The nth value that each lane holds of a fragment, in which each has that many bits.
static void read_elements(const WarpValues *warp, const Value *fragment, Type type, int bits, int n,
                          double *values) {
    int bit = n * bits;
    const uint32_t *low = values_word(warp, fragment, bit / 32);
    if (bits == 64) {
        const uint32_t *high = values_word(warp, fragment, bit / 32 + 1);
        FOR_LANES(i) values[i] = as_double(join_words(low[i], high[i]));
        return;
    }
    int shift = bit % 32 + (type == TYPE_E2M1 && bits == 8 ? 2 : 0); // FP4 is in its byte's middle
    Lanes words;
    FOR_LANES(i) words[i] = low[i] >> shift;
    if (type_is_float(type))
        real_values(type, words, values);
    else
        FOR_LANES(i) values[i] = (double)type_extend(type, words[i]);
}

// Fills in A by rows, or B by columns. A lane's words go down the rows first, and then along.
static void read_factor(const Op *op, const WarpValues *warp, int source, int rows, int depth,
                        Row *factor) {
    const Tensor *tensor = &op->tensor;
    int run = (int)max64(1, 32 / tensor->bits), halves = rows / 8;
    for (int n = 0; n < rows * depth / WARP_SIZE; n++) {
        int word = n / run, first = word / halves * 4 * run + n % run;
        LaneValues values;
        read_elements(warp, &op->sources[source], tensor->factors[source], tensor->bits, n, values);
        for (int row = 0; row < 8; row++)
            for (int part = 0; part < 4; part++)
                factor[word % halves * 8 + row][first + part * run] = values[4 * row + part];
    }
}

void matrix_read_fragment(const Op *op, const WarpValues *warp, Row *a) {
    read_factor(op, warp, 0, op->tensor.rows, op->tensor.depth >> op->tensor.sparse, a);
}

// A sparse row keeps two of every four units, each a half or a byte, and has two bits of metadata
// for each that say which it is. A quad's lanes hold those of its two rows, 32 bits to a lane, and
// `selector` picks among the lanes if fewer than four are needed.
void matrix_spread_row(const Op *op, const WarpValues *warp, int row, double *values) {
    const uint32_t *metadata = values_word(warp, &op->sources[3], 0);
    int bits = op->tensor.bits, depth = op->tensor.depth, unit_bits = bits > 8 ? 16 : 8;
    int first = op->selector * (depth * bits / unit_bits / 16), lower = row / 8;
    Row stored;
    memcpy(stored, values, (size_t)depth / 2 * sizeof(double));
    memset(values, 0, (size_t)depth * sizeof(double));
    for (int k = 0; k < depth / 2; k++) {
        int unit = k * bits / unit_bits;
        int holder = unit_bits == 16 ? unit / 8 : unit / 16 * 2 + lower;
        int place = unit_bits == 16 ? unit % 8 + 8 * lower : unit % 16;
        int which = (int)(metadata[row % 8 * 4 + (first + holder) % 4] >> 2 * place & 3);
        values[((unit / 2 * 4 + which) * unit_bits + k * bits % unit_bits) / bits] = stored[k];
    }
}

static void scale_row(const Tensor *tensor, uint32_t scales, double *values) {
    int span = tensor->depth / tensor->scale_count;
    for (int n = 0; n < tensor->scale_count; n++) {
        double scale = real_value(tensor->scale_type, scales >> 8 * n);
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): read_factor filled the row
        for (int k = n * span; k < (n + 1) * span; k++) values[k] *= scale;
    }
}

// The last source says where the scales are: from its lowest bit, A's byte (2 bits) and pair of
// lanes (1), and B's byte (2) and lane (2).
static void scale_factors(const Op *op, const Inputs *in, Row *a, Row *b) {
    const uint32_t *of_a = values_word(in->warp, &op->sources[3], op->tensor.sparse);
    uint32_t where = in->low[5][0];
    for (uint32_t row = 0; row < op->tensor.rows; row++)
        scale_row(&op->tensor,
                  of_a[row % 8 * 4 + (where >> 2 & 1) * 2 + row / 8] >> 8 * (where & 3), a[row]);
    for (uint32_t column = 0; column < COLUMNS; column++)
        scale_row(&op->tensor, in->low[4][column * 4 + (where >> 5 & 3)] >> 8 * (where >> 3 & 3),
                  b[column]);
}

static void read_sums(const Op *op, const WarpValues *warp, int n, double *sums) {
    read_elements(warp, &op->sources[2], op->type, type_bits(op->type), n, sums);
}

uint64_t matrix_sum_bits(const Op *op, double sum) {
    if (op->type == TYPE_F32 && !isnan(sum)) return float_bits((float)sum);
    if (type_is_float(op->type)) return real_bits(op->type, sum, ROUND_NEAREST);
    int64_t whole = (int64_t)sum;
    return (uint32_t)(op_has(op, FLAG_SAT) ? max64(INT32_MIN, min64(whole, INT32_MAX)) : whole);
}

// The nth of each lane's results. The words start as zeros.
static void output_sums(const Op *op, Outputs *out, int n, const double *sums) {
    int bit = n * type_bits(op->type);
    FOR_LANES(lane) {
        uint64_t bits = matrix_sum_bits(op, sums[lane]);
        out->words[bit / 32][lane] |= (uint32_t)(bits << bit % 32);
        if (op->type == TYPE_F64) out->words[bit / 32 + 1][lane] = (uint32_t)(bits >> 32);
    }
}

// Eight rows of A by every other column of B, which is one result in each lane.
VECTORISED static void add_products(const Op *op, Row *a, Row *b, double *restrict sums) {
    bool differs = op_has(op, FLAG_XOR);
    for (int k = 0; k < op->tensor.depth; k++) {
        double columns[4] = {b[0][k], b[2][k], b[4][k], b[6][k]};
        // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): read_factor filled them
        for (int row = 0; row < 8 && differs; row++)
            for (int i = 0; i < 4; i++) sums[4 * row + i] += a[row][k] != columns[i];
        for (int row = 0; row < 8 && !differs; row++)
            for (int i = 0; i < 4; i++) sums[4 * row + i] += a[row][k] * columns[i];
        // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
    }
}

// Sums in double precision and rounds once, which the hardware only approaches.
void compute_tensor(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    const Tensor *tensor = &op->tensor;
    Row a[MAX_ROWS], b[COLUMNS];
    matrix_read_fragment(op, in->warp, a);
    read_factor(op, in->warp, 1, COLUMNS, tensor->depth, b);
    for (int row = 0; tensor->sparse && row < tensor->rows; row++)
        matrix_spread_row(op, in->warp, row, a[row]);
    if (tensor->scale_count) scale_factors(op, in, a, b);

    memset(out->words, 0, sizeof out->words);
    for (int n = 0; n < tensor->rows * COLUMNS / WARP_SIZE; n++) {
        LaneValues sums;
        read_sums(op, in->warp, n, sums);
        add_products(op, &a[(ptrdiff_t)n / 2 * 8], &b[n % 2], sums);
        output_sums(op, out, n, sums);
    }
}

// Element k of a row of A or a column of B, for the product that the lane is part of.
static double quad_element(LaneValues *fragment, bool transposed, int lane, int line, int k) {
    int holder = lane % 16 / 4 * 4 + line / 4 * 16 + (transposed ? k : line % 4);
    return fragment[transposed ? line % 4 : k][holder];
}

// Volta's four products of 8x8x4, each on a quad and the same quad of the warp's other half. Of a
// lane's eight results, `selector` says which two words this step makes.
void compute_quad_tensor(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    int count = op->type == TYPE_F16 ? 4 : 2;
    LaneValues factors[2][4], sums;
    for (int source = 0; source < 2; source++)
        for (int n = 0; n < 4; n++)
            read_elements(in->warp, &op->sources[source], TYPE_F16, 16, n, factors[source][n]);
    memset(out->words, 0, 2 * sizeof(Lanes));
    for (int n = 0; n < count; n++) {
        int place = (op->selector * count + n) % 8;
        read_sums(op, in->warp, n, sums);
        FOR_LANES(lane) {
            int row = lane / 16 * 4 + (count == 4 ? lane % 4 : lane % 2 + (place & 2));
            int column = count == 4 ? place : (place & 5) + (lane & 2);
            for (int k = 0; k < 4; k++)
                sums[lane] += quad_element(factors[0], op->tensor.transposed[0], lane, row, k) *
                              quad_element(factors[1], op->tensor.transposed[1], lane, column, k);
        }
        output_sums(op, out, n, sums);
    }
}

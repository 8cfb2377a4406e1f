#include "model/rates.h"

#include "base/alloc.h"
#include "base/arithmetic.h"
#include "model/position.h"

// `pipes.tensor.lanes` and `.latency` are those of this product: m16n8k16, FP16 with FP32 sums.
enum { REFERENCE_PRODUCTS = 16 * PRODUCT_COLUMNS * 16 };

#define FULL_PCT (INT64_C(100) * MILLI)

#define X(constant, name, usual, label) [RATE_##constant] = {"pipes." name "_pct", usual, label},
static const struct {
    const char *key;
    int usual_pct;
    const char *label;
} rates[RATE_COUNT] = {[RATE_FULL] = {NULL, 100, NULL},
                       [RATE_MMA_FP64] = {"pipes.tensor.fp64_pct", 0, "FP64 tensor products"},
                       [RATE_SPARSE] = {"pipes.tensor.sparse_pct", 200, "sparse tensor products"},
                       FORM_RATES(X) TYPE_RATES(X)};
#undef X

static bool lacks(const Hardware *hardware, Rate rate) {
    return rate != RATE_FULL && rate != RATE_MMA_FP64 && !hardware->rates[rate];
}

// Rounds up, so that no peak is passed.
static int64_t work_at(const Hardware *hardware, Rate rate, int64_t results) {
    Milli pct = hardware->rates[rate];
    return divide_up(results * FULL_PCT, pct ? pct : (Milli)rates[rate].usual_pct * MILLI);
}

void rate_math(const Hardware *hardware, Rate rate, Instruction *record) {
    record->rate = rate;
    record->work = (uint32_t)work_at(hardware, rate, WARP_SIZE);
}

static int64_t tensor_work(const Hardware *hardware, Product product, int64_t rows) {
    int64_t work = work_at(hardware, product.rate, rows * PRODUCT_COLUMNS * product.depth);
    return product.sparse ? work_at(hardware, RATE_SPARSE, work) : work;
}

void rate_product(const Hardware *hardware, Product product, Instruction *record) {
    record->rate = product.rate;
    record->sparse = product.sparse;
    if (product.rate == RATE_MMA_FP64 && !hardware->rates[RATE_MMA_FP64]) {
        record->pipe = PIPE_FP64;
        record->work = (uint32_t)(product.rows * PRODUCT_COLUMNS * product.depth);
        return;
    }
    record->pipe = PIPE_TENSOR;
    int64_t least = divide_up(REFERENCE_PRODUCTS * hardware->tensor.least_pct, FULL_PCT);
    int64_t rows = max64(product.rows, hardware->tensor.least_rows);
    record->work = (uint32_t)max64(tensor_work(hardware, product, rows), least);

    int64_t longer = tensor_work(hardware, product, product.rows) - REFERENCE_PRODUCTS;
    record->delay = (uint32_t)(max64(longer, 0) * MILLI / hardware->pipes[PIPE_TENSOR].lanes);
}

void rate_warpgroup_product(const Hardware *hardware, int columns, Instruction *record) {
    enum { ROWS = 16, FP16_DEPTH = 16 }; // of one warp; every type has a depth of as many bytes
    Milli pipe = hardware->pipes[PIPE_TENSOR].lanes;
    Milli lanes = hardware->wgmma.lanes ? max64(hardware->wgmma.lanes, MILLI) : pipe;
    record->work = (uint32_t)max64((int64_t)ROWS * FP16_DEPTH * columns * pipe / lanes,
                                   hardware->wgmma.least_cycles * pipe / MILLI);
}

static void warn(const Hardware *hardware, Rate rate, Position position, const Instruction *record,
                 Text *warnings) {
    text_printf(warnings,
                "%s has no instruction for %s, which %s on %s needs; it runs as a what-if, "
                "as with --set %s=%d\n",
                hardware->gpu.name, rates[rate].label, record->mnemonic, position.text,
                rates[rate].key, rates[rate].usual_pct);
}

void rates_warn(const Hardware *hardware, const Workload *workload, Text *warnings) {
    const Instruction *records = workload->instructions;
    bool told[RATE_COUNT] = {0}, has_products = hardware->wgmma.lanes > 0;
    bool has_copies = hardware_architecture(hardware) >= 90;
    for (const Instruction *record = records; record < records + workload->instruction_count;
         record++) {
        if (record->operation == OP_PRODUCT && !has_products) {
            has_products = true;
            text_printf(warnings,
                        "%s has no wgmma, which %s needs; it runs as a what-if, at the rate of "
                        "pipes.tensor.lanes\n",
                        hardware->gpu.name, position_of(workload, record).text);
        }
        if (record->operation == OP_BULK_COPY && !has_copies) {
            has_copies = true;
            text_printf(warnings, "%s has no TMA, which %s needs; it runs as a what-if\n",
                        hardware->gpu.name, position_of(workload, record).text);
        }
        const Rate needed[] = {record->rate, record->sparse ? RATE_SPARSE : RATE_FULL};
        for (size_t i = 0; i < COUNT_OF(needed); i++) {
            if (told[needed[i]] || !lacks(hardware, needed[i])) continue;
            told[needed[i]] = true;
            warn(hardware, needed[i], position_of(workload, record), record, warnings);
        }
    }
}

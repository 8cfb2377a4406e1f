// What the driver does when a kernel calls it: printf, a failed assert, malloc and free.
#include "sass/execute/compute.h"
#include "sass/whole/state.h"

#include <inttypes.h>

static uint64_t pair_at(const WarpValues *warp, int first, int lane) {
    return join_words(warp->registers[FIRST_ARGUMENT_REGISTER + first][lane],
                      warp->registers[FIRST_ARGUMENT_REGISTER + first + 1][lane]);
}

// The fault is the caller's, whose call lies just before the address to return to.
static bool fail(Worker *worker, const Op *op, int lane, Ending ending, const char *cause,
                 Error *error) {
    const Machine *machine = worker->resident->machine;
    WarpValues caller = *worker->warp;
    uint32_t next = 0;
    if (program_find_code(machine->program, values_lane(&caller, op->sources, lane), &next) && next)
        caller.pc = next - 1;
    worker->ending = ending;
    return fault(machine, &caller, lane, error, "%s", cause);
}

static Text *output_of_block(Worker *worker) {
    size_t count = worker->printed.count;
    if (!count || worker->printed.items[count - 1].turn != worker->resident->turn)
        *LIST_PUSH(worker->printed) = (Printed){.turn = worker->resident->turn, .order = count};
    return &worker->printed.items[worker->printed.count - 1].text;
}

static bool print(Worker *worker, const Op *op, int lane, uint64_t *result, Error *error) {
    worker->changes++;
    if (worker->printed_bytes > MOST_PRINTED_BYTES) return true;
    Text *out = output_of_block(worker);
    size_t before = out->length;
    int taken = print_format(worker, lane, pair_at(worker->warp, 0, lane),
                             pair_at(worker->warp, 2, lane), out);
    worker->printed_bytes += out->length - before;
    *result = (uint64_t)taken;
    return taken >= 0 ||
           fail(worker, op, lane, ENDING_ILLEGAL_ADDRESS,
                "gives printf a format, a string or too few arguments that lead out of bounds",
                error);
}

// __assertfail(message, file, line, function), in the form that CUDA prints.
static bool fail_assertion(Worker *worker, const Op *op, uint32_t mask, Error *error) {
    const WarpValues *warp = worker->warp;
    const uint32_t *block = warp->block->index;
    Text *out = &worker->diagnostics, cause = {0};
    FOR_LANES_IN(i, mask) {
        print_string(worker, (int)i, pair_at(warp, 2, (int)i), out);
        text_printf(out, ":%" PRIu32 ": ", (uint32_t)pair_at(warp, 4, (int)i));
        print_string(worker, (int)i, pair_at(warp, 6, (int)i), out);
        text_printf(out, ": block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `", block[0], block[1],
                    block[2], warp->thread_index[0][i], warp->thread_index[1][i],
                    warp->thread_index[2][i]);
        print_string(worker, (int)i, pair_at(warp, 0, (int)i), out);
        text_add(out, "` failed.\n");
    }
    text_add(&cause, "fails the assertion ");
    print_string(worker, lowest_bit(mask), pair_at(warp, 0, lowest_bit(mask)), &cause);
    fail(worker, op, lowest_bit(mask), ENDING_ASSERTION, cause.data, error);
    text_free(&cause);
    return false;
}

bool driver_provide(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask, Error *error) {
    Worker *worker = ((DirectSpace *)machine->own_global.direct)->worker;
    if (op->selector == SERVICE_ASSERT) return fail_assertion(worker, op, mask, error);
    FOR_LANES_IN(i, mask) {
        uint64_t argument = pair_at(warp, 0, (int)i), result = 0;
        if (op->selector == SERVICE_PRINTF && !print(worker, op, (int)i, &result, error))
            return false;
        if (op->selector == SERVICE_MALLOC) result = device_heap_take(worker->plan->heap, argument);
        if (op->selector == SERVICE_FREE && argument &&
            !device_heap_give_back(worker->plan->heap, argument))
            return fail(worker, op, (int)i, ENDING_ILLEGAL_ADDRESS,
                        "frees memory that a kernel's malloc did not give, or that is free already",
                        error);
        output_pair(&machine->outputs, (int)i, result);
    }
    worker->allocated |= op->selector != SERVICE_PRINTF;
    return true;
}

#include "sm/kernel.h"

#include <stdlib.h>

DecodedKernel kernel_create(const Hardware *hardware, const Workload *workload,
                            const Occupancy *occupancy, int block_slots) {
    DecodedKernel kernel = {.hardware = hardware,
                            .workload = workload,
                            .program = decode_workload(hardware, workload),
                            .block_slots = block_slots,
                            .warps_per_block = (int)occupancy->warps_per_block,
                            .carveout = occupancy->carveout};
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        kernel.has_tallies |= instruction->tally || instruction->wait_tally;
        kernel.has_fences |= instruction->operation == OP_FENCE;
        kernel.copies_past_l1 |= instruction->operation == OP_ASYNC_COPY && instruction->bypass_l1;
        kernel.has_asynchrony |= kernel.program[i].asynchronous || instruction->signals;
    }
    for (uint32_t i = 0; i < workload->instruction_count; i++)
        kernel.units |= 1U << kernel.program[i].unit;
    return kernel;
}

void kernel_release(DecodedKernel *kernel) {
    free(kernel->program);
}

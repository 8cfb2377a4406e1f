// What copies, sets and library calls mean for the clock and the caches. The program moves the
// bytes.
#include "cuda/state.h"

static bool find(Device *device, Range range, Allocation **allocation) {
    *allocation =
        range.address ? address_space_holding(&device->space, range.address, range.bytes) : NULL;
    if (*allocation || !range.address) return true;
    const Allocation *near = address_space_nearest(&device->space, range.address);
    if (!near)
        device_warn(device, "a copy or a set failed, since its pointer is to no allocation");
    else if (!near->data)
        device_warn(device, "a copy or a set failed, since %s has been freed", near->name);
    else
        device_warn(device,
                    "a copy or a set of %llu bytes at offset %lld failed, since %s has %llu",
                    (unsigned long long)range.bytes, (long long)(range.address - near->base),
                    near->name, (unsigned long long)near->bytes);
    return false;
}

static bool is_on_gpu(const Device *device, const Allocation *allocation) {
    return allocation && device_ownership(device, allocation)->kind != MEMORY_PINNED;
}

static double duration_ns(const Device *device, const TransferFacts *transfer, const Allocation *to,
                          const Allocation *from) {
    const Hardware *hardware = device->hardware;
    bool writes = is_on_gpu(device, to), reads = is_on_gpu(device, from);
    if (!writes && !reads) return 0;
    double bytes = (double)transfer->bytes * MILLI,
           dram = (double)hardware->dram.bandwidth_gbs / (100 * MILLI);
    double latency = (double)hardware->host.latency_ns;
    if (transfer->fills || (reads && writes))
        return latency + bytes / (dram * (double)hardware->dram.write_pct) +
               (reads ? bytes / (dram * (double)hardware->dram.read_pct) : 0);
    return latency +
           bytes / (double)(to && from ? hardware->host.pinned_gbs : hardware->host.pageable_gbs);
}

CudaStatus device_transfer(Device *device, const TransferFacts *transfer) {
    Allocation *to = NULL, *from = NULL;
    if (!find(device, transfer->to, &to) || !find(device, transfer->from, &from))
        return CUDA_INVALID_VALUE;
    if (to) to->version++;
    Error error;
    if (device->options.custody &&
        !custody_note_copy(device, is_on_gpu(device, to) ? transfer->to : (Range){0},
                           is_on_gpu(device, from) ? transfer->from : (Range){0}, transfer->bytes,
                           &error))
        return device_fail(device, &error);
    Extent touched[2];
    size_t count = 0;
    if (is_on_gpu(device, from))
        touched[count++] =
            (Extent){transfer->from.address, transfer->from.address + transfer->from.bytes, false};
    if (is_on_gpu(device, to))
        touched[count++] =
            (Extent){transfer->to.address, transfer->to.address + transfer->to.bytes, true};
    if (count == 0) return CUDA_OK;
    if (!device->options.cold) gpu_note_touched(device_gpu(device), touched, count);
    double ns = duration_ns(device, transfer, to, from);
    device->clock.ns += ns;
    device->log->copy_ns += ns;
    device->log->copies++;
    device->log->copied_bytes += (int64_t)transfer->bytes;
    return CUDA_OK;
}

void device_note_library(Device *device, const char *call, Range written) {
    Allocation *allocation = address_space_holding(&device->space, written.address, written.bytes);
    if (allocation) allocation->version++;
    program_log_add(device->log, call, true);
    device->clock.untimed++;
}

// A device's life, and which function answers each request.
#include "cuda/state.h"
#include "cuda/wire.h"
#include "job/crew.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_WARNING_BYTES = 1 << 14, MOST_STACK_BYTES = 512 << 10 };

static void reset_limits(Device *device) {
    static const uint64_t limits[LIMIT_COUNT] = {
        [LIMIT_STACK] = 1 << 10, [LIMIT_PRINTF] = 1 << 20, [LIMIT_HEAP] = 8 << 20};
    memcpy(device->limits, limits, sizeof limits);
}

Device *device_create(const Hardware *hardware, DeviceOptions options, ProgramLog *log,
                      Error *error) {
    int file = memfd_create("smsim device memory", MFD_CLOEXEC);
    bool records = options.custody && !options.custody->replays;
    if (file >= 0 && records) options.custody->decoy = memfd_create("smsim decoy", MFD_CLOEXEC);
    if (file < 0 || (records && options.custody->decoy < 0)) {
        error_set(error, "cannot make the device's memory: %s", strerror(errno));
        if (file >= 0) close(file);
        return NULL;
    }
    Device *device = NEW(Device, 1);
    *device = (Device){.hardware = hardware,
                       .options = options,
                       .log = log,
                       .file = file,
                       .workers = crew_create(options.threads)};
    reset_limits(device);
    return device;
}

void device_destroy(Device *device) {
    if (!device) return;
    gpu_destroy(device->gpu);
    if (device->workers) device->workers->close(device->workers);
    device_unload(device);
    for (size_t i = 0; i < device->space.count; i++)
        device_release(device, &device->space.items[i]);
    repeats_release(&device->repeats);
    free(device->space.items);
    free(device->ownerships.items);
    free(device->heap.taken.items);
    close(device->file);
    if (device_records(device)) close(device->options.custody->decoy);
    free(device);
}

int device_memory_file(const Device *device) {
    return device_records(device) ? device->options.custody->decoy : device->file;
}

const Error *device_failure(const Device *device) {
    return device->failed ? &device->failure : NULL;
}

CudaStatus device_fail(Device *device, const Error *error) {
    if (!device->failed) device->failure = *error;
    device->failed = true;
    return STATUS_STOP;
}

void device_warn(Device *device, const char *format, ...) {
    Text line = {0}, told = {0}, *warnings = &device->log->warnings;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);
    if (warnings->length < MOST_WARNING_BYTES && !strstr(text_string(warnings), line.data)) {
        text_printf(warnings, "%s\n", line.data);
        text_add_printable(&told, device->options.program, strlen(device->options.program));
        text_add(&told, ": warning: ");
        text_add_printable(&told, line.data, line.length);
        text_add(&told, "\n");
        device->options.observer.tell(device->options.observer.context, told.data);
    }
    text_free(&line);
    text_free(&told);
}

Gpu *device_gpu(Device *device) {
    GpuOptions options = device->options.simulation;
    options.workers = device->workers;
    if (!device->gpu) device->gpu = gpu_create(device->hardware, options);
    return device->gpu;
}

static void release_owned(Device *device, int owner, bool modules_too) {
    for (size_t i = 0; i < device->space.count; i++) {
        const Ownership *ownership = &device->ownerships.items[i];
        if (ownership->owner == owner && (ownership->freeable || modules_too))
            device_release(device, &device->space.items[i]);
    }
}

void device_forget(Device *device, int socket) {
    release_owned(device, socket, true);
}

static void reset(Device *device, int socket) {
    release_owned(device, socket, false);
    device_reset_variables(device);
    reset_limits(device);
    Allocation *heap = address_space_holding(&device->space, device->heap.base, 1);
    if (heap) device_release(device, heap);
    free(device->heap.taken.items);
    device->heap = (DeviceHeap){0};
}

static CudaStatus reach_limit(Device *device, Message *message) {
    Limit which = message->limit.which;
    uint64_t bytes = message->limit.bytes;
    if ((unsigned)which >= LIMIT_COUNT) return CUDA_UNSUPPORTED_LIMIT;
    if (message->question == ASK_GET_LIMIT) {
        message->limit.bytes = device->limits[which];
        return CUDA_OK;
    }
    if ((which == LIMIT_HEAP && device->heap.base) ||
        (which == LIMIT_STACK && bytes > MOST_STACK_BYTES))
        return CUDA_INVALID_VALUE;
    device->limits[which] = bytes;
    return CUDA_OK;
}

static CudaStatus launch(Device *device, Message *message, const char *arguments, Text *output) {
    bool replays = device->options.custody && device->options.custody->replays;
    CudaStatus fault = CUDA_OK, status = replays ? CUDA_OK
                                                 : device_launch(device, &message->launch,
                                                                 arguments, &fault, output);
    message->number = (uint64_t)fault;
    return status;
}

static bool passes_by_custody(const Message *message) {
    return message->question == ASK_MANAGE || message->question == ASK_LIBRARY_RAN ||
           (message->question == ASK_ALLOCATE && message->memory.kind != MEMORY_DEVICE &&
            message->memory.kind != MEMORY_PINNED);
}

static CudaStatus answer(Device *device, int socket, Message *message, const char *tail,
                         Text *reply) {
    Error error;
    DeviceFacts facts;
    if (device->options.custody) custody_settle(device);
    if (device_records(device) && passes_by_custody(message)) {
        error_set(&error, "an assignment can use neither managed memory nor cuBLAS");
        return device_fail(device, &error);
    }
    switch (message->question) {
    case ASK_DEVICE:
        facts = device_facts_of(device->hardware);
        text_add_bytes(reply, (const char *)&facts, sizeof facts);
        break;
    case ASK_ALLOCATE: return device_allocate_for(device, socket, &message->memory);
    case ASK_FREE: return device_free_for(device, &message->memory);
    case ASK_LOCATE:
    case ASK_MANAGE:
        return device_locate(device, &message->memory, message->question == ASK_MANAGE);
    case ASK_FREE_BYTES:
        message->number = (uint64_t)device->hardware->dram.bytes - device->used_bytes;
        break;
    case ASK_TRANSFER: return device_transfer(device, &message->transfer);
    case ASK_LOAD:
        return device_load(device, socket,
                           &(Source){device->options.program, tail, message->tail_bytes},
                           &message->number);
    case ASK_KERNEL:
        return device_find_kernel(device, message->number, tail, &message->kernel, reply);
    case ASK_VARIABLE:
        return device_find_variable(device, message->number, tail, &message->memory.range);
    case ASK_CHANGED: {
        Allocation *allocation =
            address_space_nearest(&device->space, message->memory.range.address);
        if (allocation) allocation->version++;
        break;
    }
    case ASK_OCCUPANCY:
        message->number = (uint64_t)device_occupancy(device, &message->launch);
        break;
    case ASK_LAUNCH: return launch(device, message, tail, reply);
    case ASK_GET_LIMIT:
    case ASK_SET_LIMIT: return reach_limit(device, message);
    case ASK_RESET: reset(device, socket); break;
    case ASK_LIBRARY_RAN: device_note_library(device, tail, message->transfer.to); break;
    case ASK_WARN: device_warn(device, "%.1000s", tail); break;
    case ASK_STOP: error_set(&error, "%s", tail); return device_fail(device, &error);
    }
    return CUDA_OK;
}

static bool is_truth_value(const bool *flag) {
    return *(const unsigned char *)flag <= 1;
}

static bool is_sound_launch(const Device *device, const Message *message) {
    const LaunchFacts *launch = &message->launch;
    return launch->kernel < device->kernels.count && is_truth_value(&launch->cooperative) &&
           is_truth_value(&launch->allows_large_clusters) &&
           (message->question == ASK_OCCUPANCY ||
            message->tail_bytes == device->kernels.items[launch->kernel].kernel->argument_bytes);
}

// A program that overwrites its own memory may send anything.
static bool is_sound(const Device *device, const Message *message, const char *tail) {
    switch (message->question) {
    case ASK_KERNEL:
    case ASK_VARIABLE: return message->number < device->modules.count;
    case ASK_LAUNCH:
    case ASK_OCCUPANCY: return is_sound_launch(device, message);
    case ASK_ALLOCATE:
        return message->memory.kind >= MEMORY_PINNED && message->memory.kind <= MEMORY_MANAGED;
    case ASK_TRANSFER: return is_truth_value(&message->transfer.fills);
    case ASK_LIBRARY_RAN:
    case ASK_WARN:
    case ASK_STOP: return tail[0];
    default: return (unsigned)message->question <= ASK_STOP;
    }
}

bool device_serve(Device *device, int socket) {
    Message message;
    char *tail = NULL;
    Text reply = {0};
    bool open = wire_receive(socket, &message, &tail);
    if (open && !is_sound(device, &message, tail)) {
        Error error;
        error_set(&error, "the program has overwritten the memory of its CUDA library");
        device_fail(device, &error);
    }
    if (open) {
        message.status =
            device->failed ? STATUS_STOP : answer(device, socket, &message, tail, &reply);
        message.clock = device->clock;
        message.tail_bytes = reply.length;
        open = wire_send(socket, &message, reply.data);
    }
    free(tail);
    text_free(&reply);
    return open;
}

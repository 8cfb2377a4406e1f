#include "client.h"

#include "cuda/toolkit.h"
#include "cuda/wire.h"
#include "targets.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { WORK_BUDGET = 400, MOST_TAIL_BYTES = 1 << 16 };

static const Source *fixture(bool listing) {
    static Input files[2];
    const char *path =
        listing ? "tests/fuzz/seeds/module.listing" : "tests/fuzz/seeds/module.cubin";
    Error error;
    if (!files[listing].source.text)
        REQUIRE(input_open(TRACE_SHELF, path, NULL, MAX_WORKLOAD_BYTES, &files[listing], &error));
    return &files[listing].source;
}

static Input copy_of(const Source *source) {
    return (Input){.source = {alloc_string("module", strlen("module")),
                              alloc_string(source->text, source->length), source->length}};
}

// Linked in place of toolkit_unpack, so that no tool of CUDA's is needed.
bool unpack_without_tools(const Source *image, const Hardware *hardware, const char *scratch,
                          Input *cubin, Input *listing,
                          Error *error) __asm__("__wrap_toolkit_unpack");

bool unpack_without_tools(const Source *image, const Hardware *hardware, const char *scratch,
                          Input *cubin, Input *listing, Error *error) {
    (void)hardware, (void)scratch, (void)error;
    *cubin = copy_of(text_starts_with(image->text, ELFMAG) ? image : fixture(false));
    *listing = copy_of(fixture(true));
    return true;
}

static bool wants(void *context, const ModuleKernel *kernel) {
    (void)context, (void)kernel;
    return true;
}

static bool starts(void *context, const KernelCall *call, Error *error) {
    (void)context, (void)call, (void)error;
    return true;
}

static bool simulate(void *context, Run *run, Error *error) {
    (void)context;
    return run_finish(run, NULL, error);
}

static bool simulated(void *context, const Run *run, Error *error) {
    (void)context, (void)error;
    Text out = {0};
    Report report = run ? run_report(run) : (Report){0};
    if (run) report_text(&report, &out);
    fuzz_check_text(&out);
    return true;
}

// A launch that is long enough to report its progress is stopped.
static bool executing(void *context, const KernelCall *call, int64_t blocks_done) {
    (void)context, (void)call, (void)blocks_done;
    return false;
}

static void tell(void *context, const char *text) {
    (void)context;
    REQUIRE(text[0]);
}

void client_open(Client *client, size_t choices) {
    *client = (Client){0};
    bool guarded = fuzz_choose(&choices, 3) == 0;
    DeviceOptions options = {
        .program = "input",
        .simulation = {.work_budget = WORK_BUDGET},
        .threads = 1,
        .cold = fuzz_choose(&choices, 2),
        .observer = {wants, starts, simulate, simulated, executing, tell, NULL},
        .custody = guarded ? &client->custody : NULL};
    Error error;
    client->device = device_create(fuzz_small_hopper(), options, &client->log, &error);
    REQUIRE(client->device && socketpair(AF_UNIX, SOCK_STREAM, 0, client->sockets) == 0);
    for (size_t i = 0; i < COUNT_OF(client->buffers); i++) {
        Message message = {ASK_ALLOCATE, .memory = {{0, CLIENT_BUFFER_BYTES}, MEMORY_DEVICE}};
        REQUIRE(client_ask(client, &message, NULL));
        client->buffers[i] = message.memory.range.address;
    }
}

void client_close(Client *client) {
    const Error *failure = device_failure(client->device);
    if (failure) fuzz_refused(failure);
    device_forget(client->device, client->sockets[1]);
    device_destroy(client->device);
    custody_release(&client->custody);
    program_log_free(&client->log);
    close(client->sockets[0]);
    close(client->sockets[1]);
}

bool client_ask(Client *client, Message *message, const void *tail) {
    // Both ends are on one thread, so all must fit in the socket's buffer.
    if (client->stopped || message->tail_bytes > MOST_TAIL_BYTES) return false;
    char *reply = NULL;
    REQUIRE(wire_send(client->sockets[0], message, tail));
    REQUIRE(device_serve(client->device, client->sockets[1]));
    REQUIRE(wire_receive(client->sockets[0], message, &reply));
    free(reply);
    client->stopped = message->status == STATUS_STOP;
    REQUIRE(client->stopped == (device_failure(client->device) != NULL));
    return message->status == CUDA_OK;
}

bool client_load(Client *client, const Source *cubin) {
    return client_ask(client, &(Message){ASK_LOAD, .tail_bytes = cubin ? cubin->length : 0},
                      cubin ? cubin->text : NULL);
}

bool client_find_kernel(Client *client, const char *symbol, KernelFacts *facts) {
    Message message = {ASK_KERNEL, .tail_bytes = strlen(symbol)};
    bool found = client_ask(client, &message, symbol);
    *facts = message.kernel;
    return found;
}

Message client_launch_of(uint64_t kernel, uint32_t threads, size_t argument_bytes) {
    return (Message){
        ASK_LAUNCH, .tail_bytes = argument_bytes,
        .launch = {
            kernel, {1, 1, 1}, {threads, 1, 1}, .most_dynamic_smem = 48 << 10, .carveout_pct = -1}};
}

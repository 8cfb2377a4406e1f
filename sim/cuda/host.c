#include "cuda/host.h"

#include "cuda/wire.h"
#include "job/scratch.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define LIBRARY_NAME "libcuda.so.1"

// For which a program that was told to stop may flush its output.
enum { GRACE_MS = 500 };

extern const Source stand_in_library[]; // mk/cuda.mk builds it in

typedef LIST(struct pollfd) Sockets; // the listener's, and then one for each process

bool host_install_libraries(const char *scratch, Error *error) {
    static const char *const other_names[] = {"libcuda.so",   "libcudart.so.12", "libcudart.so.13",
                                              "libcublas.so", "libcublas.so.12", "libcublas.so.13"};
    Text path = {0};
    bool installed = scratch_write(scratch, LIBRARY_NAME, stand_in_library, &path, error);
    for (size_t i = 0; installed && i < COUNT_OF(other_names); i++)
        installed = symlink(LIBRARY_NAME, scratch_join(scratch, other_names[i], &path)) == 0 ||
                    error_set(error, "cannot write '%.400s': %s", path.data, strerror(errno));
    text_free(&path);
    return installed;
}

static void put_first(Text *list, const char *variable) {
    const char *rest = getenv(variable);
    if (rest && *rest) text_printf(list, ":%s", rest);
}

// Preloading wins over a program's own RPATH, which the search path does not.
static bool start(const char *const *command, const char *scratch, Guard guard, Process *process,
                  Error *error) {
    Text search = {0}, preload = {0};
    text_add(&search, scratch);
    put_first(&search, "LD_LIBRARY_PATH");
    scratch_join(scratch, LIBRARY_NAME, &preload);
    put_first(&preload, "LD_PRELOAD");
    const Define variables[] = {
        {FOLDER_VARIABLE, scratch}, {"LD_LIBRARY_PATH", search.data}, {"LD_PRELOAD", preload.data}};
    bool started =
        process_start(&(ProcessPlan){command, variables, COUNT_OF(variables), guard, NULL},
                      process) ||
        error_set(error, "cannot run '%.400s': %s", command[0], strerror(errno));
    text_free(&search);
    text_free(&preload);
    return started;
}

static void welcome(Sockets *sockets, const Device *device) {
    int socket = accept4(sockets->items[0].fd, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) return;
    wire_send_file(socket, device_memory_file(device));
    *LIST_PUSH(*sockets) = (struct pollfd){.fd = socket, .events = POLLIN};
}

static void serve_once(Sockets *sockets, Device *device) {
    if (poll(sockets->items, sockets->count, PROCESS_POLL_MS) <= 0) return;
    for (size_t i = sockets->count - 1; i > 0; i--) {
        int socket = sockets->items[i].fd;
        if (!sockets->items[i].revents || device_serve(device, socket)) continue;
        device_forget(device, socket);
        close(socket);
        sockets->items[i] = sockets->items[--sockets->count];
    }
    if (sockets->items[0].revents) welcome(sockets, device);
}

bool host_run(const char *const *command, const char *scratch, Device *device, Guard guard,
              Process *process, Error *error) {
    int listener = wire_listen(scratch);
    if (listener < 0)
        return error_set(error, "cannot open a socket in '%.400s': %s", scratch, strerror(errno));
    Sockets sockets = {0};
    *LIST_PUSH(sockets) = (struct pollfd){.fd = listener, .events = POLLIN};
    bool started = start(command, scratch, guard, process, error);
    while (started && !process_has_ended(process) && guard.goes_on(guard.context) &&
           !device_failure(device))
        serve_once(&sockets, device);
    for (size_t i = 0; i < sockets.count; i++) close(sockets.items[i].fd);
    for (int waited = 0; started && waited < GRACE_MS && !process_has_ended(process);
         waited += PROCESS_POLL_MS)
        usleep(PROCESS_POLL_MS * 1000);
    if (started) process_end(process);
    free(sockets.items);
    return started;
}

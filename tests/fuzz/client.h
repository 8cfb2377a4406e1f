// Stands where a whole program's library does, and asks a Device over a pair of sockets.
#pragma once
#include "cuda/device.h"

enum { CLIENT_BUFFER_BYTES = 1 << 16 };

typedef struct Client {
    Device *device;
    ProgramLog log;
    Custody custody;
    int sockets[2];
    uint64_t buffers[2];
    bool stopped; // by smsim
} Client;

// With two buffers. It must not be moved.
void client_open(Client *client, size_t choices);
void client_close(Client *client);

// Replaces the message with its reply, and says whether that is a success.
bool client_ask(Client *client, Message *message, const void *tail);

// Loads a cubin with the listing of seeds/module.cu; for NULL, that module's own cubin.
bool client_load(Client *client, const Source *cubin);
bool client_find_kernel(Client *client, const char *symbol, KernelFacts *facts);

Message client_launch_of(uint64_t kernel, uint32_t threads, size_t argument_bytes);

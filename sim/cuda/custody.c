#include "base/number.h"
#include "cuda/state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MOST_DOWNLOADED_BYTES (UINT64_C(1) << 30)
enum { MOST_COPIES = 1 << 14 };

static uint8_t *bytes_of(const Device *device, Range range) {
    const Allocation *allocation =
        address_space_holding(&device->space, range.address, range.bytes);
    return allocation ? allocation->data + (range.address - allocation->base) : NULL;
}

// The decoy is never mapped here, since its program could cut it short.
static void exchange_with_decoy(const Device *device, Range range, bool takes) {
    uint8_t *bytes = bytes_of(device, range);
    int decoy = device->options.custody->decoy;
    ssize_t moved = 1;
    for (uint64_t at = 0; at < range.bytes && moved > 0; at += (uint64_t)moved) {
        off_t offset = (off_t)memory_file_offset(range.address + at);
        moved = takes ? pread(decoy, bytes + at, range.bytes - at, offset)
                      : pwrite(decoy, bytes + at, range.bytes - at, offset);
    }
}

static void note_upload(Custody *custody, uint64_t bytes, uint64_t hash) {
    if (!custody->replays) *LIST_PUSH(custody->uploads) = (Upload){bytes, hash, false};
    for (size_t i = 0; custody->replays && i < custody->uploads.count; i++) {
        Upload *upload = &custody->uploads.items[i];
        if (upload->matched || upload->bytes != bytes || upload->hash != hash) continue;
        upload->matched = true;
        return;
    }
}

// Zeros say nothing, so anyone may clear memory.
void custody_settle(Device *device) {
    Custody *custody = device->options.custody;
    Range range = custody->arriving;
    const uint8_t *bytes = range.bytes ? bytes_of(device, range) : NULL;
    custody->arriving = (Range){0};
    if (!bytes) return;
    if (!custody->replays) exchange_with_decoy(device, range, true);
    if (bytes[0] || memcmp(bytes, bytes + 1, range.bytes - 1) != 0)
        note_upload(custody, range.bytes, XXH3_64bits(bytes, range.bytes) | 1);
}

// The same address comes first. It can differ, where the first program allocated more.
static bool replay_download(const Device *device, Range from, Error *error) {
    const Custody *custody = device->options.custody;
    Download *best = NULL;
    for (size_t i = 0; i < custody->downloads.count; i++) {
        Download *download = &custody->downloads.items[i];
        if (download->given || download->bytes.length != from.bytes) continue;
        if (!best || (best->address != from.address && download->address == from.address))
            best = download;
    }
    if (!best)
        return error_set(error,
                         "the program ended before its results were copied back from the GPU");
    best->given = true;
    memcpy(bytes_of(device, from), best->bytes.data, from.bytes);
    return true;
}

static bool record_download(const Device *device, Range from, Error *error) {
    Custody *custody = device->options.custody;
    custody->downloaded_bytes += from.bytes;
    if (custody->downloaded_bytes > MOST_DOWNLOADED_BYTES)
        return error_set(error, "the program copies more than the limit of 1 GiB from the GPU");
    Download *download = LIST_PUSH(custody->downloads);
    download->address = from.address;
    text_add_bytes(&download->bytes, (const char *)bytes_of(device, from), from.bytes);
    return true;
}

bool custody_note_copy(Device *device, Range to, Range from, uint64_t bytes, Error *error) {
    Custody *custody = device->options.custody;
    if (custody->uploads.count + custody->downloads.count > MOST_COPIES)
        return error_set(error, "the program makes more than the limit of %d copies", MOST_COPIES);
    if (to.bytes == bytes && from.bytes == bytes && bytes) {
        if (!custody->replays) memmove(bytes_of(device, to), bytes_of(device, from), bytes);
        note_upload(custody, bytes, 0);
        return true;
    }
    if (!custody->replays && from.bytes) exchange_with_decoy(device, from, false);
    if (!custody->replays && to.bytes > bytes)
        exchange_with_decoy(device, to, false); // the gaps between rows
    custody->arriving = to;
    return to.bytes || !from.bytes ||
           (custody->replays ? replay_download : record_download)(device, from, error);
}

bool custody_check_uploads(const Custody *custody, Error *error) {
    for (size_t i = 0; i < custody->uploads.count; i++)
        if (!custody->uploads.items[i].matched)
            return error_set(
                error,
                "the host's code copies %s into device memory, and the assignment does "
                "not; only kernels may compute the result",
                number_bytes((double)custody->uploads.items[i].bytes).text);
    return true;
}

void custody_release(Custody *custody) {
    for (size_t i = 0; i < custody->downloads.count; i++)
        text_free(&custody->downloads.items[i].bytes);
    free(custody->downloads.items);
    free(custody->uploads.items);
}

#include "cuda/library/copies.h"

#include "cuda/library/modules.h"
#include "cuda/library/textures.h"

#include <string.h>

static Range range_of(Rows rows, Extent3 extent) {
    size_t layers = 0, lines = 0, bytes = 0;
    bool overflows = __builtin_mul_overflow(extent.depth - 1, rows.layer_pitch, &layers) ||
                     __builtin_mul_overflow(extent.height - 1, rows.pitch, &lines) ||
                     __builtin_add_overflow(layers, lines, &bytes) ||
                     __builtin_add_overflow(bytes, extent.width, &bytes);
    return (Range){rows.address, overflows ? SIZE_MAX : bytes};
}

static void fill(char *row, size_t bytes, const Copy *copy) {
    if (copy->pattern_bytes == 1) {
        memset(row, (int)copy->pattern, bytes);
        return;
    }
    for (size_t at = 0; at < bytes; at += copy->pattern_bytes)
        memcpy(row + at, &copy->pattern, copy->pattern_bytes);
}

static void move_rows(const Copy *copy, Range to, Range from) {
    View target = view_open(to), source = view_open(from);
    for (size_t z = 0; z < copy->extent.depth; z++) {
        for (size_t y = 0; y < copy->extent.height; y++) {
            char *row = target.data + z * copy->to.layer_pitch + y * copy->to.pitch;
            if (copy->pattern_bytes)
                fill(row, copy->extent.width, copy);
            else
                memmove(row, source.data + z * copy->from.layer_pitch + y * copy->from.pitch,
                        copy->extent.width);
        }
    }
    view_close(target);
    view_close(source);
}

static CudaStatus check(const Copy *copy) {
    bool sets = copy->pattern_bytes > 0;
    Direction direction = copy->direction;
    if ((unsigned)direction > ANY_DIRECTION) return CUDA_INVALID_DIRECTION;
    if (copy->extent.height > 1 &&
        (copy->extent.width > copy->to.pitch || (!sets && copy->extent.width > copy->from.pitch)))
        return CUDA_INVALID_PITCH;
    if (!copy->to.address || (!sets && !copy->from.address)) return CUDA_INVALID_VALUE;
    bool to_device = direction == TO_DEVICE || direction == ON_DEVICE;
    bool from_device = direction == TO_HOST || direction == ON_DEVICE;
    if ((!to_device || is_device_address(copy->to.address)) &&
        (!from_device || is_device_address(copy->from.address)))
        return CUDA_OK;
    warn("a copy or a set failed, since a pointer that should be to device memory is not; are its "
         "arguments or its direction swapped?");
    return CUDA_INVALID_VALUE;
}

CudaStatus perform_copy(const void *details) {
    const Copy *copy = details;
    Extent3 extent = copy->extent;
    if (!extent.width || !extent.height || !extent.depth) return CUDA_OK;
    CudaStatus status = check(copy);
    if (status != CUDA_OK) return status;
    Range to = range_of(copy->to, extent), from = range_of(copy->from, extent);
    Message message = {.question = ASK_TRANSFER,
                       .transfer = {.to = is_device_address(to.address) ? to : (Range){0},
                                    .from = is_device_address(from.address) ? from : (Range){0},
                                    .bytes = extent.width * extent.height * extent.depth,
                                    .fills = copy->pattern_bytes > 0}};
    status = ask(&message, NULL, NULL);
    if (status == CUDA_OK) move_rows(copy, to, from);
    return status;
}

static CudaStatus copy_in(Stream *stream, Copy copy) {
    return submit(stream, WORK(perform_copy, copy));
}

static CudaStatus copy_now(Copy copy) {
    LOCKED;
    wait_for_device();
    return noted(perform_copy(&copy));
}

static Copy copy_of_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, Direction direction) {
    return (Copy){.to = {(uint64_t)to, to_pitch, 0},
                  .from = {(uint64_t)from, from_pitch, 0},
                  .extent = {width, height, 1},
                  .direction = direction};
}

Copy copy_of_bytes(void *to, const void *from, size_t bytes, Direction direction) {
    return copy_of_rows(to, bytes, from, bytes, bytes, 1, direction);
}

static Rows rows_at(PitchedPointer pitched, Extent3 position) {
    size_t layer = pitched.pitch * pitched.height;
    return (Rows){(uint64_t)pitched.pointer + position.depth * layer +
                      position.height * pitched.pitch + position.width,
                  pitched.pitch, layer};
}

// With an array, widths count its texels.
Copy copy_of_3d(const Copy3D *parameters) {
    Copy3D own = *parameters;
    const Array *from = own.from_array, *to = own.to_array, *either = from ? from : to;
    size_t texel = either ? channels_bytes(&either->channels) : 1;
    if (from) own.from = from->memory, own.from_position.width *= texel;
    if (to) own.to = to->memory, own.to_position.width *= texel;
    own.extent.width *= texel;
    return (Copy){.to = rows_at(own.to, own.to_position),
                  .from = rows_at(own.from, own.from_position),
                  .extent = own.extent,
                  .direction = own.direction};
}

Copy set_of_rows(void *to, size_t pitch, uint32_t pattern, uint32_t pattern_bytes, size_t elements,
                 size_t rows) {
    return (Copy){.to = {(uint64_t)to, pitch, 0},
                  .extent = {elements * pattern_bytes, rows, 1},
                  .direction = TO_DEVICE,
                  .pattern = pattern,
                  .pattern_bytes = pattern_bytes};
}

API CudaStatus cudaMemcpy(void *to, const void *from, size_t bytes, Direction direction) {
    return copy_now(copy_of_bytes(to, from, bytes, direction));
}

API CudaStatus cudaMemcpyAsync(void *to, const void *from, size_t bytes, Direction direction,
                               Stream *stream) {
    return copy_in(stream, copy_of_bytes(to, from, bytes, direction));
}

API CudaStatus cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, Direction direction) {
    return copy_now(copy_of_rows(to, to_pitch, from, from_pitch, width, height, direction));
}

API CudaStatus cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t width, size_t height, Direction direction, Stream *stream) {
    return copy_in(stream, copy_of_rows(to, to_pitch, from, from_pitch, width, height, direction));
}

API CudaStatus cudaMemcpy3D(const Copy3D *parameters) {
    return copy_now(copy_of_3d(parameters));
}

API CudaStatus cudaMemcpy3DAsync(const Copy3D *parameters, Stream *stream) {
    return copy_in(stream, copy_of_3d(parameters));
}

API CudaStatus cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                 Stream *stream) {
    return copy_in(stream, set_of_rows(to, pitch, (uint8_t)value, 1, width, height));
}

API CudaStatus cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset2DAsync(to, pitch, value, width, height, NULL);
}

API CudaStatus cudaMemsetAsync(void *to, int value, size_t bytes, Stream *stream) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

API CudaStatus cudaMemset(void *to, int value, size_t bytes) {
    return cudaMemsetAsync(to, value, bytes, NULL);
}

API CudaStatus cudaMemset3DAsync(PitchedPointer to, int value, Extent3 extent, Stream *stream) {
    Copy set = set_of_rows(to.pointer, to.pitch, (uint8_t)value, 1, extent.width, extent.height);
    set.to = rows_at(to, (Extent3){0});
    set.extent = extent;
    return copy_in(stream, set);
}

API CudaStatus cudaMemset3D(PitchedPointer to, int value, Extent3 extent) {
    return cudaMemset3DAsync(to, value, extent, NULL);
}

static CudaStatus find_part(const void *symbol, size_t offset, size_t bytes, void **part) {
    Range range;
    CudaStatus status = variable_find(symbol, &range);
    if (status != CUDA_OK) return noted(status);
    *part = (void *)(range.address + offset);
    return noted(offset <= range.bytes && bytes <= range.bytes - offset ? CUDA_OK
                                                                        : CUDA_INVALID_VALUE);
}

API CudaStatus cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                       size_t offset, Direction direction, Stream *stream) {
    void *to = NULL;
    CudaStatus status = find_part(symbol, offset, bytes, &to);
    return status ? status : cudaMemcpyAsync(to, from, bytes, direction, stream);
}

API CudaStatus cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                         Direction direction, Stream *stream) {
    void *from = NULL;
    CudaStatus status = find_part(symbol, offset, bytes, &from);
    return status ? status : cudaMemcpyAsync(to, from, bytes, direction, stream);
}

API CudaStatus cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                                  Direction direction) {
    wait_for_device();
    return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, direction, NULL);
}

API CudaStatus cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                    Direction direction) {
    wait_for_device();
    return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, direction, NULL);
}

// Texture and surface objects.
#include "cuda/library/textures.h"

#include "cuda/library/copies.h"
#include "sass/texture.h"

#include <string.h>

typedef enum ResourceKind { OF_ARRAY, OF_MIPMAPS, OF_LINEAR, OF_PITCHED } ResourceKind;

typedef struct Resource {
    ResourceKind kind;
    void *data; // or the array
    Channels channels;
    size_t width, height, pitch; // for linear memory only the first, in bytes
} Resource;

typedef struct Sampler {
    int addressing[3], filters, normalises_values, is_srgb;
    float border[4];
    int normalises_coordinates;
} Sampler;

static Texture *table;
static bool taken[MAX_TEXTURES];

uint64_t textures_table(void) {
    return (uint64_t)table;
}

// It is not a copy that the program asked for, so it takes no time.
static void write_entry(size_t index, const Texture *texture) {
    View view = view_open((Range){(uint64_t)(table + index), sizeof *texture});
    memcpy(view.data, texture, sizeof *texture);
    view_close(view);
    taken[index] = texture->address != 0;
    Message message = {.question = ASK_CHANGED, .memory.range = {(uint64_t)table, 1}};
    ask(&message, NULL, NULL);
}

static CudaStatus add(const Texture *texture, uint64_t *handle) {
    LOCKED;
    if (!memory_locate((uint64_t)table).range.bytes) { // as after a reset
        memset(taken, 0, sizeof taken);
        CudaStatus status = cudaMalloc((void **)&table, MAX_TEXTURES * sizeof *table);
        if (status != CUDA_OK) return status;
    }
    const bool *vacant = memchr(taken, false, sizeof taken);
    if (!vacant)
        stop("the program has more than the limit of %d texture and surface objects", MAX_TEXTURES);
    write_entry((size_t)(vacant - taken), texture);
    *handle = (uint64_t)(vacant - taken) + 1;
    return CUDA_OK;
}

static CudaStatus describe(const Resource *resource, Texture *texture) {
    if (resource->kind == OF_MIPMAPS) refuse("a texture with mipmaps");
    if ((unsigned)resource->kind > OF_PITCHED || !resource->data) return CUDA_INVALID_VALUE;
    const Array *array = resource->kind == OF_ARRAY ? resource->data : NULL;
    const Channels *channels = array ? &array->channels : &resource->channels;
    size_t texel = channels_bytes(channels);
    if (!texel) return CUDA_INVALID_CHANNELS;
    PitchedPointer memory =
        array ? array->memory
        : resource->kind == OF_LINEAR
            ? (PitchedPointer){resource->data, resource->width, resource->width / texel * texel, 1}
            : (PitchedPointer){resource->data, resource->pitch, resource->width * texel,
                               resource->height};
    const int32_t *limits = device_facts()->attributes;
    bool aligned =
        (uintptr_t)memory.pointer %
                (resource->kind == OF_LINEAR ? texel : (size_t)limits[TEXTURE_ALIGNMENT]) ==
            0 &&
        (resource->kind == OF_LINEAR || memory.pitch % (size_t)limits[PITCH_ALIGNMENT] == 0);
    if (!aligned || !memory.width || !memory.height || memory.width > memory.pitch ||
        (memory.pitch | memory.height) >> 32 ||
        !memory_holds(
            (Range){(uint64_t)memory.pointer, (memory.height - 1) * memory.pitch + memory.width}))
        return CUDA_INVALID_VALUE;
    *texture =
        (Texture){.address = (uint64_t)memory.pointer,
                  .pitch = memory.pitch,
                  .sizes = {(uint32_t)(memory.width / texel), (uint32_t)memory.height,
                            array && array->extent.depth ? (uint32_t)array->extent.depth : 1},
                  .channels = (uint8_t)(texel * 8 / (size_t)channels->bits[0]),
                  .channel_bytes = (uint8_t)(channels->bits[0] / 8),
                  .kind = (uint8_t)channels->kind};
    return CUDA_OK;
}

API CudaStatus cudaCreateTextureObject(uint64_t *handle, const Resource *resource,
                                       const Sampler *sampler, const void *view) {
    Texture texture;
    CudaStatus status =
        handle && resource && sampler ? describe(resource, &texture) : CUDA_INVALID_VALUE;
    if (status != CUDA_OK) return noted(status);
    if (view || sampler->is_srgb) refuse("cudaCreateTextureObject with a resource view or sRGB");
    bool whole = texture.kind != CHANNEL_FLOAT;
    if (sampler->normalises_values && whole && texture.channel_bytes == 4)
        return noted(CUDA_INVALID_NORMALISATION);
    texture.filters = sampler->filters && resource->kind != OF_LINEAR;
    if (texture.filters && whole && !sampler->normalises_values) return noted(CUDA_INVALID_FILTER);
    texture.normalises_values = sampler->normalises_values != 0;
    texture.normalises_coordinates = sampler->normalises_coordinates != 0;
    for (int axis = 0; axis < 3; axis++)
        texture.addressing[axis] = (uint8_t)sampler->addressing[axis];
    memcpy(texture.border, sampler->border, sizeof texture.border);
    return noted(add(&texture, handle));
}

API CudaStatus cudaCreateSurfaceObject(uint64_t *handle, const Resource *resource) {
    Texture texture;
    CudaStatus status = handle && resource && resource->kind == OF_ARRAY
                            ? describe(resource, &texture)
                            : CUDA_INVALID_VALUE;
    return noted(status ? status : add(&texture, handle));
}

API CudaStatus cudaDestroyTextureObject(uint64_t handle) {
    LOCKED;
    if (!handle) return CUDA_OK;
    if (handle > MAX_TEXTURES || !taken[handle - 1]) return noted(CUDA_INVALID_VALUE);
    if (memory_locate((uint64_t)table).range.bytes) write_entry(handle - 1, &(Texture){0});
    return CUDA_OK;
}

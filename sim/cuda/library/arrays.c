// CUDA arrays, and the copies to and from them.
#include "cuda/library/copies.h"
#include "cuda/library/textures.h"
#include "sass/texture.h"

#include <stdlib.h>

API Channels cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
    return (Channels){{x, y, z, w}, kind};
}

size_t channels_bytes(const Channels *channels) {
    int bits = channels->bits[0], count = 1;
    if (channels->kind > CHANNEL_FLOAT + 1) refuse("a texture in a compressed or planar format");
    while (count < 4 && channels->bits[count] == bits) count++;
    bool valid = (bits == 16 || bits == 32 || (bits == 8 && channels->kind != CHANNEL_FLOAT)) &&
                 count != 3 && (unsigned)channels->kind <= CHANNEL_FLOAT;
    for (int i = count; i < 4; i++) valid &= !channels->bits[i];
    return valid ? (size_t)(count * bits / 8) : 0;
}

API CudaStatus cudaMalloc3DArray(Array **array, const Channels *channels, Extent3 extent,
                                 unsigned flags) {
    enum { CUBEMAP = 4, LONGEST_SIDE = 1 << 17 };
    if (flags & CUBEMAP) refuse("cudaMalloc3DArray for a cubemap");
    if (!array || !channels || !extent.width ||
        (extent.width | extent.height | extent.depth) >= (size_t)2 * LONGEST_SIDE)
        return noted(CUDA_INVALID_VALUE);
    if (!channels_bytes(channels)) return noted(CUDA_INVALID_CHANNELS);
    Array made = {{.width = extent.width * channels_bytes(channels),
                   .height = extent.height ? extent.height : 1},
                  extent,
                  *channels,
                  flags};
    CudaStatus status = cudaMallocPitch(&made.memory.pointer, &made.memory.pitch, made.memory.width,
                                        made.memory.height * (extent.depth ? extent.depth : 1));
    if (status != CUDA_OK) return status;
    *array = NEW(Array, 1);
    **array = made;
    return CUDA_OK;
}

API CudaStatus cudaMallocArray(Array **array, const Channels *channels, size_t width, size_t height,
                               unsigned flags) {
    return cudaMalloc3DArray(array, channels, (Extent3){width, height, 0}, flags);
}

API CudaStatus cudaFreeArray(Array *array) {
    CudaStatus status = cudaFree(array ? array->memory.pointer : NULL);
    free(array);
    return status;
}

API CudaStatus cudaArrayGetInfo(Channels *channels, Extent3 *extent, unsigned *flags,
                                const Array *array) {
    if (!array) return noted(CUDA_INVALID_HANDLE);
    if (channels) *channels = array->channels;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
    return CUDA_OK;
}

API CudaStatus cudaGetChannelDesc(Channels *channels, const Array *array) {
    return cudaArrayGetInfo(channels, NULL, NULL, array);
}

// NULL unless the array holds such a part. `x` and `width` count bytes.
static char *corner_of(const Array *array, size_t x, size_t y, size_t width, size_t height) {
    if (!array) return NULL;
    const PitchedPointer *memory = &array->memory;
    bool fits = x <= memory->width && width <= memory->width - x && y <= memory->height &&
                height <= memory->height - y;
    return fits ? (char *)memory->pointer + y * memory->pitch + x : NULL;
}

API CudaStatus cudaMemcpy2DToArrayAsync(Array *to, size_t x, size_t y, const void *from,
                                        size_t pitch, size_t width, size_t height,
                                        Direction direction, Stream *stream) {
    char *corner = corner_of(to, x, y, width, height);
    return corner ? cudaMemcpy2DAsync(corner, to->memory.pitch, from, pitch, width, height,
                                      direction, stream)
                  : noted(CUDA_INVALID_VALUE);
}

API CudaStatus cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, const Array *from, size_t x,
                                          size_t y, size_t width, size_t height,
                                          Direction direction, Stream *stream) {
    char *corner = corner_of(from, x, y, width, height);
    return corner ? cudaMemcpy2DAsync(to, pitch, corner, from->memory.pitch, width, height,
                                      direction, stream)
                  : noted(CUDA_INVALID_VALUE);
}

API CudaStatus cudaMemcpy2DToArray(Array *to, size_t x, size_t y, const void *from, size_t pitch,
                                   size_t width, size_t height, Direction direction) {
    wait_for_device();
    return cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, direction, NULL);
}

API CudaStatus cudaMemcpy2DFromArray(void *to, size_t pitch, const Array *from, size_t x, size_t y,
                                     size_t width, size_t height, Direction direction) {
    wait_for_device();
    return cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, direction, NULL);
}

// The older calls run on from the end of one row into the next: a part, whole rows, and a part.
static CudaStatus copy_running(Array *array, size_t x, size_t y, char *data, size_t bytes,
                               Direction direction, bool inwards) {
    if (!array || x >= array->memory.width) return noted(CUDA_INVALID_VALUE);
    CudaStatus status = CUDA_OK;
    for (size_t row = array->memory.width; bytes && status == CUDA_OK; x = 0) {
        size_t width = bytes < row - x ? bytes : row - x, height = width == row ? bytes / row : 1;
        status = inwards
                     ? cudaMemcpy2DToArray(array, x, y, data, width, width, height, direction)
                     : cudaMemcpy2DFromArray(data, width, array, x, y, width, height, direction);
        y += height;
        data += width * height;
        bytes -= width * height;
    }
    return status;
}

API CudaStatus cudaMemcpyToArray(Array *to, size_t x, size_t y, void *from, size_t bytes,
                                 Direction direction) {
    return copy_running(to, x, y, from, bytes, direction, true);
}

API CudaStatus cudaMemcpyFromArray(void *to, Array *from, size_t x, size_t y, size_t bytes,
                                   Direction direction) {
    return copy_running(from, x, y, to, bytes, direction, false);
}

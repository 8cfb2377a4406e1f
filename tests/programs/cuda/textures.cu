// Textures and surfaces, with each way of addressing and filtering.
#include "check.h"
#include <cuda_fp16.h>

enum { WIDTH = 20, HEIGHT = 12, DEPTH = 4, THREADS = 512 };

template <typename T> __global__ void fetch(cudaTextureObject_t texture, T *out) {
    out[threadIdx.x] = tex1Dfetch<T>(texture, (int)threadIdx.x - 8);
}

__global__ void fetch_parts(cudaTextureObject_t texture, float *out) {
    float4 texel = tex1Dfetch<float4>(texture, threadIdx.x);
    out[threadIdx.x] = texel.y + 2 * texel.w + 4 * tex1Dfetch<float4>(texture, threadIdx.x + 1).z;
}

template <typename T, int rank> __global__ void sample(cudaTextureObject_t texture, float3 scale, T *out) {
    float x = (threadIdx.x % 32 * 1.375f - 9.25f) * scale.x, y = (threadIdx.x / 32 * 1.75f - 6.5f) * scale.y;
    float z = (threadIdx.x % 7 * 1.f - 1.5f) * scale.z;
    if (rank == 1) out[threadIdx.x] = tex1D<T>(texture, x);
    if (rank == 2) out[threadIdx.x] = tex2D<T>(texture, x, y);
    if (rank == 3) out[threadIdx.x] = tex3D<T>(texture, x, y, z);
    if (rank == 4) out[threadIdx.x] = tex2DLayered<T>(texture, x, y, threadIdx.x % 5);
}

__global__ void flip(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
    int x = threadIdx.x, y = threadIdx.y;
    float sum = surf2Dread<float>(from, 4 * (x - 1), y, cudaBoundaryModeZero) +
                surf2Dread<float>(from, 4 * x, y + 1, cudaBoundaryModeClamp) + surf2Dread<float>(from, 4 * x, y);
    surf2Dwrite(sum, to, 4 * x, HEIGHT - 1 - y);
}

cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaTextureDesc sampler) {
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, NULL));
    return texture;
}

template <typename T> cudaTextureObject_t linear(void *data, bool normalised = false) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, cudaCreateChannelDesc<T>(), 400 * sizeof(T)};
    cudaTextureDesc sampler = {};
    sampler.readMode = (cudaTextureReadMode)normalised;
    return texture_of(resource, sampler);
}

template <typename T> cudaResourceDesc array_of(void *data, cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {data, WIDTH * sizeof(T), WIDTH, HEIGHT};
    copy.dstArray = resource.res.array.array;
    copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
    copy.kind = cudaMemcpyDefault;
    CHECK(cudaMemcpy3D(&copy));
    return resource;
}

template <typename T, int rank> void check_modes(const char *name, cudaResourceDesc resource, void *out, bool normalises = false) {
    for (int filter = 0; filter < 2 - normalises; filter++)
        for (int mode = 0; mode < 6; mode++) {
            cudaTextureDesc sampler = {};
            for (auto &each : sampler.addressMode) each = (cudaTextureAddressMode)(mode < 4 ? mode : 2 * mode - 7);
            sampler.filterMode = (cudaTextureFilterMode)filter;
            sampler.readMode = (cudaTextureReadMode)normalises;
            sampler.normalizedCoords = mode < 4;
            sampler.borderColor[0] = 1;
            float3 scale = mode < 4 ? float3{1.f / 16, 1.f / 8, 1.f / 4} : float3{1, 1, 1};
            cudaTextureObject_t texture = texture_of(resource, sampler);
            sample<T, rank><<<1, THREADS>>>(texture, scale, (T *)out);
            printf("%d %d ", filter, mode), show(name, (T *)out, THREADS);
            CHECK(cudaDestroyTextureObject(texture));
        }
}

int main() {
    float *reals = random_on_device<float>(8192, 16), *out = zeros_on_device<float>(4 * THREADS);
    unsigned char *bytes = random_on_device<unsigned char>(8192, 256);
    fetch<<<1, THREADS>>>(linear<float>(reals), out), show("float", out, THREADS);
    fetch<<<1, THREADS>>>(linear<int2>(reals), (int2 *)out), show("int2", out, 2 * THREADS);
    fetch<<<1, THREADS>>>(linear<char4>(bytes), (char4 *)out), show("char4", out, THREADS);
    fetch<<<1, THREADS>>>(linear<uchar4>(bytes, true), (float4 *)out), show("uchar4", out, 4 * THREADS);
    fetch<<<1, THREADS>>>(linear<short>(bytes, true), out), show("short", out, THREADS);
    fetch_parts<<<1, THREADS>>>(linear<float4>(reals), out), show("parts", out, THREADS);

    cudaResourceDesc pitched = {cudaResourceTypePitch2D}, plane = array_of<float>(reals, {WIDTH, HEIGHT}, cudaArraySurfaceLoadStore);
    pitched.res.pitch2D = {reals, cudaCreateChannelDesc<float>(), WIDTH, HEIGHT, 128};
    check_modes<float, 2>("pitched", pitched, out);
    check_modes<float, 1>("line", array_of<float>(reals, {WIDTH}), out);
    check_modes<float4, 2>("plane", array_of<float4>(reals, {WIDTH, HEIGHT}), out);
    check_modes<float, 2>("bytes", array_of<unsigned char>(bytes, {WIDTH, HEIGHT}), out, true);
    check_modes<float, 3>("volume", array_of<float>(reals, {WIDTH, HEIGHT, DEPTH}), out);
    check_modes<float, 4>("layers", array_of<float>(reals, {WIDTH, HEIGHT, DEPTH}, cudaArrayLayered), out);

    cudaResourceDesc flipped = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocArray(&flipped.res.array.array, &format, WIDTH, HEIGHT, cudaArraySurfaceLoadStore));
    CHECK(cudaMemcpy2DToArray(plane.res.array.array, 8, 1, reals, 64, 32, 3, cudaMemcpyDefault));
    cudaSurfaceObject_t from, to;
    CHECK(cudaCreateSurfaceObject(&from, &plane));
    CHECK(cudaCreateSurfaceObject(&to, &flipped));
    flip<<<1, {WIDTH, HEIGHT}>>>(from, to);
    CHECK(cudaMemcpy2DFromArray(out, 4 * WIDTH, flipped.res.array.array, 0, 0, 4 * WIDTH, HEIGHT, cudaMemcpyDefault));
    show("surface", out, WIDTH * HEIGHT);
    CHECK(cudaDestroySurfaceObject(to));
    CHECK(cudaFreeArray(flipped.res.array.array));
}

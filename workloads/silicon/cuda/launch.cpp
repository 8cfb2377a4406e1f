// Launches each line of standard input once. A line is: CUBIN KERNEL GRID BLOCK DYNAMIC_SMEM ARG...
// With --describe, prints the GPU's architecture and name instead.
#include <cstdio>
#include <cuda.h>
#include <deque>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <vector>

#define CHECK(call) check(call, #call)

static void check(CUresult status, const std::string &call) {
    if (status == CUDA_SUCCESS) return;
    const char *text = "unknown error";
    cuGetErrorString(status, &text);
    throw std::runtime_error(call.substr(0, call.find('(')) + ": " + (text ? text : "unknown error"));
}

union Value {
    CUdeviceptr pointer;
    unsigned long long integer;
    float f32;
    double f64;
};

static CUdeviceptr upload(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::ostringstream contents;
    if (!(contents << file.rdbuf())) throw std::runtime_error(path + " is empty or cannot be read");
    std::string bytes = contents.str();
    CUdeviceptr buffer;
    CHECK(cuMemAlloc(&buffer, bytes.size()));
    CHECK(cuMemcpyHtoD(buffer, bytes.data(), bytes.size()));
    return buffer;
}

// BYTES[:BELOW]:KIND, where floating-point numbers lie between 0 and 1. One stretch of 1 MB repeats.
static CUdeviceptr random_buffer(const std::string &text) {
    size_t bytes = 0, below = 0;
    char suffix = 0;
    if (sscanf(text.c_str(), "%zu%c", &bytes, &suffix) != 2) throw std::runtime_error(text + ": expected BYTES:KIND");
    bytes <<= suffix == 'K' ? 10 : suffix == 'M' ? 20 : 0;
    sscanf(text.c_str() + text.find(':'), ":%zu", &below);
    std::string kind = text.substr(text.rfind(':') + 1);
    std::mt19937 random;
    std::vector<unsigned> words(1 << 18);
    for (size_t i = 0; i < words.size(); i++) {
        unsigned bits = random();
        words[i] = kind == "f32"            ? 0x3e800000 | (bits & 0x007fffff)
                   : kind == "f16"          ? 0x34003400 | (bits & 0x03ff03ff)
                   : kind == "f64" && i % 2 ? 0x3fd00000 | (bits & 0x000fffff)
                   : below                  ? bits % below
                                            : bits;
    }
    CUdeviceptr buffer;
    CHECK(cuMemAlloc(&buffer, bytes));
    for (size_t at = 0, stretch = 4 * words.size(); at < bytes; at += stretch)
        CHECK(cuMemcpyHtoD(buffer + at, words.data(), std::min(stretch, bytes - at)));
    return buffer;
}

static Value parse_argument(const std::string &argument, std::vector<CUdeviceptr> &buffers) {
    std::string kind = argument.substr(0, argument.find(':')), text = argument.substr(argument.find(':') + 1);
    Value value = {};
    if (kind == "file" || kind == "random") {
        buffers.push_back(value.pointer = kind == "file" ? upload(text) : random_buffer(text));
        return value;
    }
    std::istringstream number(text);
    if (kind == "f32") number >> value.f32;
    else if (kind == "f64") number >> value.f64;
    else number >> value.integer;
    if (number.fail() || !number.eof()) throw std::runtime_error(argument + ": expected KIND:NUMBER");

    if (kind == "zeros" || kind == "ones") {
        size_t bytes = value.integer;
        CHECK(cuMemAlloc(&value.pointer, bytes));
        CHECK(cuMemsetD32(value.pointer, kind == "ones" ? 0x3f800000 : 0, bytes / 4));
        buffers.push_back(value.pointer);
    } else if (kind != "f32" && kind != "f64" && kind != "i32" && kind != "u32" && kind != "i64" && kind != "u64") {
        throw std::runtime_error(argument + ": the kinds are i32, u32, i64, u64, f32, f64, zeros, ones, random and file");
    }
    return value;
}

static void launch(const std::string &line, std::map<std::string, CUmodule> &modules) {
    std::istringstream fields(line);
    std::string cubin, name, grid, block, argument;
    unsigned g[3] = {1, 1, 1}, b[3] = {1, 1, 1}, smem;
    if (!(fields >> std::quoted(cubin) >> name >> grid >> block >> smem) ||
        sscanf(grid.c_str(), "%u,%u,%u", g, g + 1, g + 2) < 1 || sscanf(block.c_str(), "%u,%u,%u", b, b + 1, b + 2) < 1)
        throw std::runtime_error("expected a kernel, a grid, a block and bytes of shared memory");
    if (!modules.count(cubin)) CHECK(cuModuleLoad(&modules[cubin], cubin.c_str()));
    CUfunction kernel;
    CHECK(cuModuleGetFunction(&kernel, modules[cubin], name.c_str()));
    CHECK(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, smem));

    std::deque<Value> values;
    std::vector<void *> params;
    std::vector<CUdeviceptr> buffers;
    while (fields >> std::quoted(argument)) {
        values.push_back(parse_argument(argument, buffers));
        params.push_back(&values.back());
    }
    CHECK(cuLaunchKernel(kernel, g[0], g[1], g[2], b[0], b[1], b[2], smem, 0, params.data(), nullptr));
    CHECK(cuCtxSynchronize());
    for (CUdeviceptr buffer : buffers) CHECK(cuMemFree(buffer));
}

static void describe(CUdevice device) {
    char name[256];
    int major, minor, sms;
    CHECK(cuDeviceGetName(name, sizeof name, device));
    CHECK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    CHECK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    CHECK(cuDeviceGetAttribute(&sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
    std::cout << "sm_" << major << minor << " " << name << ", " << sms << " SMs\n";
}

int main(int argc, char **argv) try {
    CUdevice device;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    if (argc > 1 && std::string(argv[1]) == "--describe") {
        describe(device);
        return 0;
    }
    CUcontext context;
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    std::map<std::string, CUmodule> modules;
    for (std::string line; getline(std::cin, line);) launch(line, modules);
} catch (const std::exception &error) {
    std::cerr << error.what() << "\n";
    return 1;
}

// What the stand-in libraries, within the user's program, ask of smsim. Both ends come from one
// build, so the messages have no version.
#pragma once
#include "sass/address_space.h"

// Names the folder that holds the libraries and the socket.
#define FOLDER_VARIABLE "SMSIM_DEVICE"
#define SOCKET_NAME "socket"

// The numbers that CUDA documents. The runtime and the driver agree on them, but for a few
// that only the runtime has.
typedef enum CudaStatus {
    CUDA_OK = 0,
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_INVALID_CONFIGURATION = 9,
    CUDA_INVALID_PITCH = 12,
    CUDA_INVALID_SYMBOL = 13,
    CUDA_INVALID_CHANNELS = 20,
    CUDA_INVALID_DIRECTION = 21,
    CUDA_INVALID_FILTER = 26,
    CUDA_INVALID_NORMALISATION = 27,
    CUDA_INVALID_FUNCTION = 98,
    CUDA_INVALID_DEVICE = 101,
    CUDA_UNSUPPORTED_LIMIT = 215,
    CUDA_FILE_NOT_FOUND = 301,
    CUDA_INVALID_HANDLE = 400,
    CUDA_ILLEGAL_STATE = 401,
    CUDA_NOT_FOUND = 500,
    CUDA_NOT_READY = 600,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_OUT_OF_RESOURCES = 701,
    CUDA_ASSERTION = 710,
    CUDA_MISALIGNED_ADDRESS = 716,
    CUDA_INVALID_PC = 718,
    CUDA_LAUNCH_FAILED = 719,
    CUDA_COOPERATIVE_TOO_LARGE = 720,
    CUDA_CAPTURE_UNSUPPORTED = 900,
    CUDA_CAPTURE_INVALIDATED = 901,
    CUDA_GRAPH_UPDATE_FAILED = 910,
    CUDA_INVALID_CLUSTER = 912,
    STATUS_STOP = -1, // smsim has said why the program cannot go on
} CudaStatus;

// Those that are not 0 here, with CUDA's numbers.
typedef enum Attribute {
    MAX_THREADS_PER_BLOCK = 1,
    BLOCK_LIMIT_X,
    BLOCK_LIMIT_Y,
    BLOCK_LIMIT_Z,
    GRID_LIMIT_X,
    GRID_LIMIT_Y,
    GRID_LIMIT_Z,
    SHARED_PER_BLOCK,
    CONSTANT_MEMORY,
    THREADS_PER_WARP,
    MAX_PITCH,
    REGISTERS_PER_BLOCK,
    CLOCK_KHZ,
    TEXTURE_ALIGNMENT,
    COPIES_OVERLAP,
    SM_COUNT,
    CAN_MAP_HOST_MEMORY = 19,
    TEXTURE_1D_WIDTH = 21,
    TEXTURE_2D_WIDTH,
    TEXTURE_2D_HEIGHT,
    TEXTURE_3D_WIDTH,
    TEXTURE_3D_HEIGHT,
    TEXTURE_3D_DEPTH,
    SURFACE_ALIGNMENT = 30,
    CONCURRENT_KERNELS,
    MEMORY_CLOCK_KHZ = 36,
    MEMORY_BUS_BITS,
    L2_BYTES,
    THREADS_PER_SM,
    COPY_ENGINES,
    UNIFIED_ADDRESSING,
    PITCH_ALIGNMENT = 51,
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR,
    STREAM_PRIORITIES = 78,
    GLOBAL_L1,
    LOCAL_L1,
    SHARED_PER_SM,
    REGISTERS_PER_SM,
    MANAGED_MEMORY,
    FP32_OVER_FP64 = 87,
    CONCURRENT_MANAGED_ACCESS = 89,
    COOPERATIVE_LAUNCH = 95,
    SHARED_PER_BLOCK_OPT_IN = 97,
    HOST_REGISTER = 99,
    BLOCKS_PER_SM = 106,
    RESERVED_SHARED = 111,
    MEMORY_POOLS = 115,
    CLUSTER_LAUNCH = 120,
    TENSOR_MAPS = 127,
    ATTRIBUTE_COUNT = 160
} Attribute;

typedef struct DeviceFacts {
    char name[256];
    uint64_t memory_bytes;
    int32_t attributes[ATTRIBUTE_COUNT];
} DeviceFacts;

typedef enum MemoryKind { MEMORY_NONE, MEMORY_PINNED, MEMORY_DEVICE, MEMORY_MANAGED } MemoryKind;
typedef enum Limit { LIMIT_STACK, LIMIT_PRINTF, LIMIT_HEAP, LIMIT_COUNT } Limit;

typedef struct Range {
    uint64_t address, bytes;
} Range;

typedef struct MemoryFacts {
    Range range;
    MemoryKind kind;
} MemoryFacts;

// A range spans the gaps between rows too. One at address 0 is pageable memory of the host.
typedef struct TransferFacts {
    Range to, from;
    uint64_t bytes;
    bool fills; // and there is no `from`
} TransferFacts;

enum { PORTABLE_CLUSTER_BLOCKS = 8 };

typedef struct KernelFacts {
    uint64_t kernel;
    int64_t regs, static_smem, local_bytes, constant_bytes, max_threads, architecture,
        ptx_architecture;
    uint64_t argument_bytes;
    uint32_t cluster[3]; // that it was compiled for, or zeros
} KernelFacts;

typedef struct ParameterFacts {
    uint32_t offset, bytes;
} ParameterFacts;

typedef struct LaunchFacts {
    uint64_t kernel;
    uint32_t grid[3], block[3], cluster[3]; // the last has zeros for none
    uint64_t textures;                      // the address of their table, or 0
    uint64_t dynamic_smem, most_dynamic_smem;
    int32_t carveout_pct; // or -1
    bool cooperative, allows_large_clusters;
} LaunchFacts;

// Each comment has the request's facts and tail, and after the arrow the reply's.
typedef enum Question {
    ASK_DEVICE,      // -> DeviceFacts as the tail
    ASK_ALLOCATE,    // memory -> memory
    ASK_FREE,        // memory -> memory
    ASK_LOCATE,      // memory -> memory, of the allocation that holds the address
    ASK_MANAGE,      // the same, and the host may use it from now on
    ASK_CHANGED,     // memory, which the library has written for itself
    ASK_FREE_BYTES,  // -> number
    ASK_TRANSFER,    // transfer; the program then moves the bytes itself
    ASK_LOAD,        // the image as the tail -> number
    ASK_KERNEL,      // number of the module, symbol -> kernel, ParameterFacts
    ASK_VARIABLE,    // the same -> memory
    ASK_OCCUPANCY,   // launch -> number: blocks on an SM, or with a cluster, clusters on the GPU
    ASK_LAUNCH,      // launch, arguments -> number (the kernel's fault), printf's output
    ASK_GET_LIMIT,   // limit -> limit
    ASK_SET_LIMIT,   // limit
    ASK_RESET,       //
    ASK_LIBRARY_RAN, // transfer (what it wrote), its name
    ASK_WARN,        // a sentence
    ASK_STOP,        // a sentence
} Question;

typedef struct Clock {
    double ns;       // of simulated time
    int64_t untimed; // launches that it lacks
} Clock;

typedef struct Message {
    Question question;
    CudaStatus status; // of a reply, as the clock is
    Clock clock;
    uint64_t tail_bytes; // that follow
    union {
        uint64_t number;
        MemoryFacts memory;
        TransferFacts transfer;
        KernelFacts kernel;
        LaunchFacts launch;
        struct {
            Limit which;
            uint64_t bytes;
        } limit;
    };
} Message;

// Device memory is one file, which comes with the socket's first byte.
static inline uint64_t memory_file_offset(uint64_t address) {
    return address - ADDRESS_SPACE_START;
}

static inline bool is_device_address(uint64_t address) {
    return address >= ADDRESS_SPACE_START && address < ADDRESS_SPACE_END;
}

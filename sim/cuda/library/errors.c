// The last error, and errors' names. Programs print and compare these strings, so they are CUDA's.
#include "cuda/library/connection.h"

static _Thread_local CudaStatus last_error;

typedef struct ErrorNames {
    CudaStatus status;
    const char *runtime, *driver, *meaning;
} ErrorNames;

#define NAMES(status, runtime, driver, meaning)                                                    \
    { status, "cudaError" #runtime, "CUDA_ERROR_" #driver, meaning }

static const ErrorNames errors[] = {
    {CUDA_OK, "cudaSuccess", "CUDA_SUCCESS", "no error"},
    NAMES(CUDA_INVALID_VALUE, InvalidValue, INVALID_VALUE, "invalid argument"),
    NAMES(CUDA_OUT_OF_MEMORY, MemoryAllocation, OUT_OF_MEMORY, "out of memory"),
    {CUDA_INVALID_CONFIGURATION, "cudaErrorInvalidConfiguration", NULL,
     "invalid configuration argument"},
    {CUDA_INVALID_PITCH, "cudaErrorInvalidPitchValue", NULL, "invalid pitch argument"},
    {CUDA_INVALID_SYMBOL, "cudaErrorInvalidSymbol", NULL, "invalid device symbol"},
    {CUDA_INVALID_DIRECTION, "cudaErrorInvalidMemcpyDirection", NULL,
     "invalid copy direction for memcpy"},
    {CUDA_INVALID_FUNCTION, "cudaErrorInvalidDeviceFunction", NULL, "invalid device function"},
    NAMES(CUDA_INVALID_DEVICE, InvalidDevice, INVALID_DEVICE, "invalid device ordinal"),
    NAMES(CUDA_UNSUPPORTED_LIMIT, UnsupportedLimit, UNSUPPORTED_LIMIT,
          "limit is not supported on this architecture"),
    NAMES(CUDA_FILE_NOT_FOUND, FileNotFound, FILE_NOT_FOUND, "file not found"),
    NAMES(CUDA_INVALID_HANDLE, InvalidResourceHandle, INVALID_HANDLE, "invalid resource handle"),
    NAMES(CUDA_ILLEGAL_STATE, IllegalState, ILLEGAL_STATE,
          "the operation cannot be performed in the present state"),
    NAMES(CUDA_NOT_FOUND, SymbolNotFound, NOT_FOUND, "named symbol not found"),
    NAMES(CUDA_NOT_READY, NotReady, NOT_READY, "device not ready"),
    NAMES(CUDA_ILLEGAL_ADDRESS, IllegalAddress, ILLEGAL_ADDRESS,
          "an illegal memory access was encountered"),
    NAMES(CUDA_OUT_OF_RESOURCES, LaunchOutOfResources, LAUNCH_OUT_OF_RESOURCES,
          "too many resources requested for launch"),
    NAMES(CUDA_ASSERTION, Assert, ASSERT, "device-side assert triggered"),
    NAMES(CUDA_MISALIGNED_ADDRESS, MisalignedAddress, MISALIGNED_ADDRESS, "misaligned address"),
    NAMES(CUDA_INVALID_PC, InvalidPc, INVALID_PC, "invalid program counter"),
    NAMES(CUDA_LAUNCH_FAILED, LaunchFailure, LAUNCH_FAILED, "unspecified launch failure"),
    NAMES(CUDA_COOPERATIVE_TOO_LARGE, CooperativeLaunchTooLarge, COOPERATIVE_LAUNCH_TOO_LARGE,
          "too many blocks in cooperative launch"),
    NAMES(CUDA_CAPTURE_UNSUPPORTED, StreamCaptureUnsupported, STREAM_CAPTURE_UNSUPPORTED,
          "operation not permitted when stream is capturing"),
    NAMES(CUDA_CAPTURE_INVALIDATED, StreamCaptureInvalidated, STREAM_CAPTURE_INVALIDATED,
          "operation failed due to a previous error during capture"),
    NAMES(CUDA_GRAPH_UPDATE_FAILED, GraphExecUpdateFailure, GRAPH_EXEC_UPDATE_FAILURE,
          "the graph could not be updated"),
};

static const ErrorNames *names_of(CudaStatus status) {
    static const char unknown[] = "unrecognized error code";
    static const ErrorNames none = {CUDA_OK, unknown, NULL, unknown};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].status == status) return &errors[i];
    return &none;
}

CudaStatus noted(CudaStatus status) {
    if (status != CUDA_OK) last_error = status;
    return status;
}

API CudaStatus cudaPeekAtLastError(void) {
    return last_error;
}

API CudaStatus cudaGetLastError(void) {
    CudaStatus status = last_error;
    last_error = CUDA_OK;
    return status;
}

API const char *cudaGetErrorName(CudaStatus status) {
    return names_of(status)->runtime;
}

API const char *cudaGetErrorString(CudaStatus status) {
    return names_of(status)->meaning;
}

API CudaStatus cuGetErrorName(CudaStatus status, const char **name) {
    *name = names_of(status)->driver;
    return *name ? CUDA_OK : CUDA_INVALID_VALUE;
}

API CudaStatus cuGetErrorString(CudaStatus status, const char **meaning) {
    *meaning = names_of(status)->driver ? names_of(status)->meaning : NULL;
    return *meaning ? CUDA_OK : CUDA_INVALID_VALUE;
}

// Declares NNAPI's C interface. It is looked up at run time, as each Android has only a part of it.
#pragma once

#include "core/result.h"

typedef struct NnBurst NnBurst;
typedef struct NnCompilation NnCompilation;
typedef struct NnDevice NnDevice;
typedef struct NnEvent NnEvent;
typedef struct NnExecution NnExecution;
typedef struct NnMemory NnMemory;
typedef struct NnModel NnModel;

typedef struct {
    int32_t code;
    uint32_t rank;
    const uint32_t *dimensions;
    float scale;
    int32_t zero_point;
} NnOperandType;

typedef struct {
    uint32_t dimension;
    uint32_t count;
    const float *scales;
} NnChannelScales;

enum { NN_OP_FAILED = 5, NN_OUTPUT_INSUFFICIENT_SIZE = 8, NN_DEAD_OBJECT = 14 };
enum { NN_LEVEL_3 = 29, NN_LEVEL_4 = 30, NN_LEVEL_5 = 31 };

// Each row gives a function's name after "ANeuralNetworks", its slot in a support library's table
// (NnApiSLDriverImplFL5), its result and its parameters. Rows with no slot must come after
// Model_create, which looking them up depends on.
enum { NO_SLOT = -1 };
#define NNAPI_FUNCTIONS(F)                                                                         \
    F(_getDevice, 67, int, uint32_t, NnDevice **)                                                  \
    F(_getDeviceCount, 68, int, uint32_t *)                                                        \
    F(_getRuntimeFeatureLevel, 70, int64_t, void)                                                  \
    F(Device_getFeatureLevel, 14, int, NnDevice *, int64_t *)                                      \
    F(Device_getName, 15, int, NnDevice *, const char **)                                          \
    F(Device_getType, 16, int, NnDevice *, int32_t *)                                              \
    F(Device_getVersion, 17, int, NnDevice *, const char **)                                       \
    F(Device_wait, 18, int, NnDevice *)                                                            \
    F(Memory_createFromFd, 49, int, size_t, int, int, size_t, NnMemory **)                         \
    F(Memory_free, 50, void, NnMemory *)                                                           \
    F(Model_addOperand, 51, int, NnModel *, const NnOperandType *)                                 \
    F(Model_addOperation, 52, int, NnModel *, int32_t, uint32_t, const uint32_t *, uint32_t,       \
      const uint32_t *)                                                                            \
    F(Model_create, 53, int, NnModel **)                                                           \
    F(Model_finish, 54, int, NnModel *)                                                            \
    F(Model_free, 55, void, NnModel *)                                                             \
    F(Model_getSupportedOperationsForDevices, 58, int, NnModel *, NnDevice *const *, uint32_t,     \
      bool *)                                                                                      \
    F(Model_identifyInputsAndOutputs, 59, int, NnModel *, uint32_t, const uint32_t *, uint32_t,    \
      const uint32_t *)                                                                            \
    F(Model_relaxComputationFloat32toFloat16, 60, int, NnModel *, bool)                            \
    F(Model_setOperandSymmPerChannelQuantParams, 62, int, NnModel *, int32_t,                      \
      const NnChannelScales *)                                                                     \
    F(Model_setOperandValue, 63, int, NnModel *, int32_t, const void *, size_t)                    \
    F(Model_setOperandValueFromMemory, 64, int, NnModel *, int32_t, NnMemory *, size_t, size_t)    \
    F(Model_setOperandValueFromModel, 65, int, NnModel *, int32_t, NnModel *)                      \
    F(Compilation_create, NO_SLOT, int, NnModel *, NnCompilation **)                               \
    F(Compilation_createForDevices, 2, int, NnModel *, NnDevice *const *, uint32_t,                \
      NnCompilation **)                                                                            \
    F(Compilation_finish, 3, int, NnCompilation *)                                                 \
    F(Compilation_free, 4, void, NnCompilation *)                                                  \
    F(Compilation_setCaching, 9, int, NnCompilation *, const char *, const uint8_t *)              \
    F(Compilation_setPreference, 10, int, NnCompilation *, int32_t)                                \
    F(Burst_create, 0, int, NnCompilation *, NnBurst **)                                           \
    F(Burst_free, 1, void, NnBurst *)                                                              \
    F(Execution_burstCompute, 23, int, NnExecution *, NnBurst *)                                   \
    F(Execution_compute, 24, int, NnExecution *)                                                   \
    F(Execution_create, 25, int, NnCompilation *, NnExecution **)                                  \
    F(Execution_free, 27, void, NnExecution *)                                                     \
    F(Execution_getDuration, 28, int, NnExecution *, int32_t, uint64_t *)                          \
    F(Execution_getOutputOperandDimensions, 29, int, NnExecution *, int32_t, uint32_t *)           \
    F(Execution_getOutputOperandRank, 30, int, NnExecution *, int32_t, uint32_t *)                 \
    F(Execution_setInput, 31, int, NnExecution *, int32_t, const NnOperandType *, const void *,    \
      size_t)                                                                                      \
    F(Execution_setInputFromMemory, 32, int, NnExecution *, int32_t, const NnOperandType *,        \
      NnMemory *, size_t, size_t)                                                                  \
    F(Execution_setMeasureTiming, 34, int, NnExecution *, bool)                                    \
    F(Execution_setOutput, 35, int, NnExecution *, int32_t, const NnOperandType *, void *, size_t) \
    F(Execution_setOutputFromMemory, 36, int, NnExecution *, int32_t, const NnOperandType *,       \
      NnMemory *, size_t, size_t)                                                                  \
    F(Execution_setReusable, 37, int, NnExecution *, bool)                                         \
    F(Execution_startCompute, NO_SLOT, int, NnExecution *, NnEvent **)                             \
    F(Execution_startComputeWithDependencies, 39, int, NnExecution *, NnEvent *const *, uint32_t,  \
      uint64_t, NnEvent **)                                                                        \
    F(Event_free, 20, void, NnEvent *)                                                             \
    F(Event_wait, 22, int, NnEvent *)

// A function that the library lacks is NULL.
extern struct Nnapi {
#define DECLARE(name, slot, result, ...) result (*name)(__VA_ARGS__);
    NNAPI_FUNCTIONS(DECLARE)
#undef DECLARE
} nnapi;

// Fills `nnapi`, or exits with the reason.
void nnapi_load(const char *path);

// Turns the result code that a function returned into a Result.
Result nnapi_result(int code, const char *function);

static inline bool failed_with(Result result, uint32_t code) {
    return result.status == STATUS_FAILED && result.code == code;
}

// Calls a function that returns a result code, and gives a Result.
#define CALL(name, ...)                                                           \
    (nnapi.name ? nnapi_result(nnapi.name(__VA_ARGS__), "ANeuralNetworks" #name) \
                : UNAVAILABLE("this NNAPI lacks ANeuralNetworks" #name))

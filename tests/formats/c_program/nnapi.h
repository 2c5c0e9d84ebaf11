// What exported programs use of <android/NeuralNetworks.h>. compiling.py adds the operand and
// operation codes.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NN(name) ANeuralNetworks##name

typedef struct NN(Burst) NN(Burst);
typedef struct NN(Compilation) NN(Compilation);
typedef struct NN(Device) NN(Device);
typedef struct NN(Event) NN(Event);
typedef struct NN(Execution) NN(Execution);
typedef struct NN(Memory) NN(Memory);
typedef struct NN(Model) NN(Model);

typedef struct {
    int32_t code;
    uint32_t rank;
    const uint32_t *sizes;
    float scale;
    int32_t zero_point;
} NN(OperandType);

typedef struct {
    uint32_t dimension, count;
    const float *scales;
} NN(SymmPerChannelQuantParams);

enum {
    ANEURALNETWORKS_NO_ERROR = 0,
    ANEURALNETWORKS_OP_FAILED = 5,
    ANEURALNETWORKS_OUTPUT_INSUFFICIENT_SIZE = 8,
    ANEURALNETWORKS_UNAVAILABLE_DEVICE = 9,
    ANEURALNETWORKS_PREFER_LOW_POWER = 0,
    ANEURALNETWORKS_BYTE_SIZE_OF_CACHE_TOKEN = 32,
};

#define NN_LIST uint32_t, const uint32_t *
#define NN_DEVICES const NN(Device) *const *, uint32_t
#define NN_REGION const NN(Memory) *, size_t, size_t
#define NN_ARGUMENT NN(Execution) *, int32_t, const NN(OperandType) *

int NN(_getDeviceCount)(uint32_t *);
int NN(_getDevice)(uint32_t, NN(Device) **);
int NN(Device_getName)(const NN(Device) *, const char **);
int NN(Device_getVersion)(const NN(Device) *, const char **);
int NN(Memory_createFromFd)(size_t, int, int, size_t, NN(Memory) **);

int NN(Model_create)(NN(Model) **);
int NN(Model_addOperand)(NN(Model) *, const NN(OperandType) *);
int NN(Model_setOperandValue)(NN(Model) *, int32_t, const void *, size_t);
int NN(Model_setOperandValueFromMemory)(NN(Model) *, int32_t, NN_REGION);
int NN(Model_setOperandValueFromModel)(NN(Model) *, int32_t, const NN(Model) *);
int NN(Model_setOperandSymmPerChannelQuantParams)(NN(Model) *, int32_t,
                                                  const NN(SymmPerChannelQuantParams) *);
int NN(Model_addOperation)(NN(Model) *, int32_t, NN_LIST, NN_LIST);
int NN(Model_identifyInputsAndOutputs)(NN(Model) *, NN_LIST, NN_LIST);
int NN(Model_relaxComputationFloat32toFloat16)(NN(Model) *, bool);
int NN(Model_finish)(NN(Model) *);
int NN(Model_getSupportedOperationsForDevices)(const NN(Model) *, NN_DEVICES, bool *);
void NN(Model_free)(NN(Model) *);

int NN(Compilation_createForDevices)(NN(Model) *, NN_DEVICES, NN(Compilation) **);
int NN(Compilation_setPreference)(NN(Compilation) *, int32_t);
int NN(Compilation_setCaching)(NN(Compilation) *, const char *, const uint8_t *);
int NN(Compilation_finish)(NN(Compilation) *);
void NN(Compilation_free)(NN(Compilation) *);

int NN(Execution_create)(NN(Compilation) *, NN(Execution) **);
int NN(Execution_setReusable)(NN(Execution) *, bool);
int NN(Execution_setInput)(NN_ARGUMENT, const void *, size_t);
int NN(Execution_setOutput)(NN_ARGUMENT, void *, size_t);
int NN(Execution_setInputFromMemory)(NN_ARGUMENT, NN_REGION);
int NN(Execution_setOutputFromMemory)(NN_ARGUMENT, NN_REGION);
int NN(Execution_compute)(NN(Execution) *);
int NN(Execution_burstCompute)(NN(Execution) *, NN(Burst) *);
int NN(Execution_startCompute)(NN(Execution) *, NN(Event) **);
int NN(Execution_startComputeWithDependencies)(NN(Execution) *, const NN(Event) *const *, uint32_t,
                                               uint64_t, NN(Event) **);
int NN(Execution_getOutputOperandRank)(NN(Execution) *, int32_t, uint32_t *);
int NN(Execution_getOutputOperandDimensions)(NN(Execution) *, int32_t, uint32_t *);
void NN(Execution_free)(NN(Execution) *);

int NN(Burst_create)(NN(Compilation) *, NN(Burst) **);
void NN(Burst_free)(NN(Burst) *);
int NN(Event_wait)(NN(Event) *);
void NN(Event_free)(NN(Event) *);

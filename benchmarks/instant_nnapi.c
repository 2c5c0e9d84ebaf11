// An NNAPI that costs nothing, so that a benchmark sees only our own time. Whatever the model, it
// sleeps for COMPILE_MICROSECONDS, and adds two float32 vectors, one execution at a time.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#define NN(name) int ANeuralNetworks##name
#define NOTHING(name) NN(name)() { return 0; }
#define CREATED(handle) (*(handle) = &thing, 0)

enum { MAX_BYTES = 4096, LEVEL = 29 };

typedef struct {
    int file;
    size_t offset, size;
} Region;

static char thing;
static Region inputs[2], output;

NOTHING(Device_getType) NOTHING(Device_getVersion) NOTHING(Event_free)
NOTHING(Model_addOperand) NOTHING(Model_addOperation) NOTHING(Model_setOperandValue)
NOTHING(Model_identifyInputsAndOutputs) NOTHING(Model_finish) NOTHING(Model_free)
NOTHING(Compilation_free) NOTHING(Execution_free)

NN(_getDeviceCount)(uint32_t *count) { return *count = 1, 0; }
NN(_getDevice)(uint32_t index, void **device) { return CREATED(device); }
NN(Device_getName)(void *device, const char **name) { return *name = "instant", 0; }
NN(Device_getFeatureLevel)(void *device, int64_t *level) { return *level = LEVEL, 0; }
NN(Model_create)(void **model) { return CREATED(model); }
NN(Compilation_finish)() { return COMPILE_MICROSECONDS ? usleep(COMPILE_MICROSECONDS) : 0; }
NN(Execution_create)(void *compilation, void **execution) { return CREATED(execution); }

NN(Model_getSupportedOperationsForDevices)(void *model, void *devices, uint32_t count, bool *flags) {
    return *flags = true, 0;
}

NN(Compilation_createForDevices)(void *model, void *devices, uint32_t count, void **compilation) {
    return CREATED(compilation);
}

NN(Memory_createFromFd)(size_t size, int protection, int file, size_t offset, intptr_t *memory) {
    return *memory = dup(file), 0;
}

NN(Memory_free)(intptr_t memory) { return close(memory); }

NN(Execution_setInputFromMemory)(void *execution, int index, void *type, intptr_t memory,
                                 size_t offset, size_t size) {
    return inputs[index] = (Region){memory, offset, size}, 0;
}

NN(Execution_setOutputFromMemory)(void *execution, int index, void *type, intptr_t memory,
                                  size_t offset, size_t size) {
    return output = (Region){memory, offset, size}, 0;
}

NN(Execution_compute)(void *execution) {
    float terms[2][MAX_BYTES / sizeof(float)];
    if (output.size > MAX_BYTES) abort();
    for (int i = 0; i < 2; i++) {
        if (pread(inputs[i].file, terms[i], output.size, inputs[i].offset) < 0) abort();
    }
    for (size_t i = 0; i < output.size / sizeof(float); i++) terms[0][i] += terms[1][i];
    return pwrite(output.file, terms[0], output.size, output.offset) < 0;
}

NN(Execution_getOutputOperandRank)(void *execution, int index, uint32_t *rank) {
    return *rank = 1, 0;
}

NN(Execution_getOutputOperandDimensions)(void *execution, int index, uint32_t *dimensions) {
    return *dimensions = output.size / sizeof(float), 0;
}

// Stands in for NNAPI while the shim is fuzzed.
#include "fuzz.h"
#include "nnapi/api.h"

static int object;

static int touch_type(const NnOperandType *type) {
    return type ? touch(type->dimensions, 4ul * type->rank) : 0;
}

static int give(void *handle) { return *(void **)handle = &object, 0; }
static int one_device(uint32_t *count) { return *count = 1, 0; }
static int get_device(uint32_t index, NnDevice **device) { return give(device); }
static int get_name(NnDevice *device, const char **name) { return *name = "test", 0; }
static int64_t get_level(void) { return NN_LEVEL_5; }
static int add_operand(NnModel *model, const NnOperandType *type) { return touch_type(type); }

static int set_channels(NnModel *model, int32_t index, const NnChannelScales *channels) {
    return touch(channels->scales, 4ul * channels->count);
}

static int set_value(NnModel *model, int32_t index, const void *value, size_t size) {
    return touch(value, size);
}

static uint32_t operation_count;
static int create_model(NnModel **model) { return operation_count = 0, give(model); }

static int identify(NnModel *model, uint32_t input_count, const uint32_t *inputs,
                    uint32_t output_count, const uint32_t *outputs) {
    return touch(inputs, 4ul * input_count) | touch(outputs, 4ul * output_count);
}

static int add_operation(NnModel *model, int32_t code, uint32_t input_count, const uint32_t *inputs,
                         uint32_t output_count, const uint32_t *outputs) {
    operation_count++;
    return identify(model, input_count, inputs, output_count, outputs);
}

static int support(NnModel *model, NnDevice *const *devices, uint32_t count, bool *supported) {
    memset(supported, draw(50) != 0, operation_count);
    return answer();
}

static int set_input(NnExecution *execution, int32_t index, const NnOperandType *type,
                     const void *buffer, size_t size) {
    return touch_type(type) | touch(buffer, size);
}

static int set_output(NnExecution *execution, int32_t index, const NnOperandType *type,
                      void *buffer, size_t size) {
    return touch(buffer, size);
}

static int create_execution(NnCompilation *compilation, NnExecution **execution) {
    return give(execution);
}

void install_nnapi_stubs(void) {
#define ANSWER(name, ...) nnapi.name = (void *)answer;
    NNAPI_FUNCTIONS(ANSWER)
    nnapi._getDeviceCount = one_device;
    nnapi._getDevice = get_device;
    nnapi._getRuntimeFeatureLevel = get_level;
    nnapi.Device_getName = get_name;
    nnapi.Model_create = create_model;
    nnapi.Model_addOperand = add_operand;
    nnapi.Model_setOperandSymmPerChannelQuantParams = set_channels;
    nnapi.Model_setOperandValue = set_value;
    nnapi.Model_addOperation = add_operation;
    nnapi.Model_identifyInputsAndOutputs = identify;
    nnapi.Model_getSupportedOperationsForDevices = support;
    nnapi.Execution_create = create_execution;
    nnapi.Execution_setInput = set_input;
    nnapi.Execution_setOutput = set_output;
}

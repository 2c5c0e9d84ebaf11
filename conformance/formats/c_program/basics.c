#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <android/NeuralNetworks.h>
#ifdef __ANDROID__
#include <android/sharedmem.h>
#endif
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PASSED = 0, FAILED = 1, WRONG_USAGE = 2, NOT_TESTED = 3 };
enum { TIMEOUT_SECONDS = 60, GUARD_BYTES = 4096, GUARD = 0xA5, MOST_PRINTED = 20, MOST_RANK = 32 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
// A count and a pointer, as NNAPI takes a list.
#define LIST(...) COUNT(((const uint32_t[]){__VA_ARGS__})), (const uint32_t[]){__VA_ARGS__}
#define NO_LIST 0, NULL
#define CHECK(call) check(call, #call)
#define SET_VALUE(operand, value) \
    CHECK(ANeuralNetworksModel_setOperandValue(model, operand, &(value), sizeof(value)))

static void check(int result, const char *call);

static _Noreturn void end(int code, const char *message) {
    printf("%s: %s\n", code == PASSED ? "PASS" : code == FAILED ? "FAIL" : "NOT TESTED", message);
    exit(code);
}

static void *allocate(size_t size) {
    void *bytes = calloc(size + 1, 1);
    if (!bytes) end(NOT_TESTED, "out of memory");
    return bytes;
}

typedef struct {
    uint8_t *bytes;
    ANeuralNetworksMemory *memory;
} Pool;

#if SHARED_MEMORY
static Pool shared_pool(size_t size) {
#ifdef __ANDROID__
    int fd = ASharedMemory_create("nnapi-case", size);
#else
    int fd = memfd_create("ashmem", 0);
    if (ftruncate(fd, (off_t)size) != 0) fd = -1;
#endif
    Pool pool = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), NULL};
    if (pool.bytes == MAP_FAILED ||
        ANeuralNetworksMemory_createFromFd(size, PROT_READ | PROT_WRITE, fd, 0, &pool.memory)) {
        end(NOT_TESTED, "no shared memory");
    }
    return pool;
}

#endif // SHARED_MEMORY
#if SHARED_CONSTANTS
static Pool constants;
static uint8_t *constants_before;
static size_t constants_size;

static void open_constants(size_t size) {
    constants = shared_pool(size);
    constants_before = allocate(size);
    constants_size = size;
}

static void share_value(ANeuralNetworksModel *model, uint32_t operand, size_t offset,
                        const void *value, size_t size) {
    memcpy(constants.bytes + offset, value, size);
    memcpy(constants_before + offset, value, size);
    CHECK(ANeuralNetworksModel_setOperandValueFromMemory(model, operand, constants.memory, offset,
                                                         size));
}

#endif // SHARED_CONSTANTS
#if LARGE_CONSTANTS
// NNAPI keeps only a pointer to a constant of over 128 bytes. It gets a copy, to be checked later.
typedef struct LargeConstant {
    const char *name;
    const void *value;
    void *copy;
    size_t size;
    struct LargeConstant *next;
} LargeConstant;

static LargeConstant *large_constants;

#define SET_LARGE_VALUE(operand, value) \
    set_large_value(model, operand, #operand, value, sizeof(value))

static void set_large_value(ANeuralNetworksModel *model, uint32_t operand, const char *name,
                            const void *value, size_t size) {
    void *copy = memcpy(allocate(size), value, size);
    LargeConstant *added = allocate(sizeof *added);
    *added = (LargeConstant){name, value, copy, size, large_constants};
    large_constants = added;
    CHECK(ANeuralNetworksModel_setOperandValue(model, operand, copy, size));
}

#endif // LARGE_CONSTANTS
static uint32_t operand_count;

static ANeuralNetworksModel *create_model(void) {
    ANeuralNetworksModel *model = NULL;
    CHECK(ANeuralNetworksModel_create(&model));
    operand_count = 0;
    return model;
}

static uint32_t add_operand(ANeuralNetworksModel *model, int32_t code, uint32_t rank,
                            const uint32_t *dimensions, float scale, int32_t zero_point) {
    ANeuralNetworksOperandType type = {code, rank, dimensions, scale, zero_point};
    CHECK(ANeuralNetworksModel_addOperand(model, &type));
    return operand_count++;
}

// An input or an output of the model.
typedef struct {
    const char *name;
    int32_t code;
    size_t element_size, size;
    bool is_omitted;
    const ANeuralNetworksOperandType *type;  // Where the model leaves an input's shape unknown.
    Pool pool;
    size_t offset;
    uint32_t rank, shape[MOST_RANK];  // As the driver tells them.
    double *values;
} Tensor;

// One execution: the data of each input, and what judges the outputs.
typedef struct {
    const void *const *inputs;
    bool (*is_right)(Tensor *outputs);
} Execution;


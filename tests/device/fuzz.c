// Feeds the shim's worker damaged batch files, under ASan and UBSan. NNAPI is a stub that touches
// all the memory that it is handed, and now and then fails.
//
//     fuzz SEED ROUNDS WORK_FILE BATCH...
//
// The shim's sources are built with its system calls renamed to the fuzz_ functions below.
#include "core/record.h"
#include "core/worker.h"
#include "nnapi/api.h"
#include "nnapi/backend.h"

int printf(const char *format, ...);
long pwrite(int fd, const void *buffer, size_t size, long offset);
int dup(int fd);

enum { MAX_BATCH = 16384, MAX_POOL = 1 << 20, HEADER_WORDS = 5 };

static uint64_t state;
static void *after_exit[5];
static uint32_t statuses[STATUS_LOST + 1], exits;
static volatile uint8_t sink;

static uint32_t draw(uint32_t limit) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % limit;
}

void fuzz_exit(int status) { __builtin_longjmp(after_exit, 1); }

// Allocates on the heap, where ASan sees every byte past its end.
void *fuzz_mmap(void *address, size_t size, int protection, int flags, int fd, long offset) {
    return size <= MAX_POOL ? calloc(1, size) : MAP_FAILED;
}

int fuzz_munmap(void *address, size_t size) { return free(address), 0; }
static int create_region(const char *name, size_t size) { return dup(STDIN); }
void *fuzz_dlopen(const char *path, int flags) { return &state; }
void *fuzz_dlsym(void *library, const char *name) { return create_region; }

long fuzz_write(int fd, const void *buffer, size_t size) {
    const Record *record = buffer;
    if (record->header.kind == RECORD_DONE) statuses[record->payload[0]]++;
    return size;
}

static int answer(void) { return draw(200) ? 0 : 1 + draw(NN_DEAD_OBJECT); }

static int touch(const void *memory, size_t size) {
    if (size) sink = ((const uint8_t *)memory)[0] + ((const uint8_t *)memory)[size - 1];
    return answer();
}

static int touch_type(const NnOperandType *type) {
    return type ? touch(type->dimensions, 4ul * type->rank) : 0;
}

static int give(void *handle) { return *(void **)handle = &state, 0; }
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

static void install_stubs(void) {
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

static uint32_t other_word(uint32_t word) {
    uint32_t choices[] = {
        draw(4), draw(16), word + 1, word - 1, word + 4096, word ^ 1u << draw(32), -draw(16),
        1u << draw(32),
    };
    return choices[draw(sizeof choices / sizeof *choices)];
}

// Damages a batch and returns its new size. Most changes are inside its one job, whose length is
// then put right, so that the parser gets far.
static size_t damage(uint32_t *words, uint32_t count) {
    for (uint32_t changes = 1 + draw(3); changes-- && count > HEADER_WORDS + 1;) {
        uint32_t at = HEADER_WORDS + draw(count - HEADER_WORDS);
        uint32_t kind = draw(16);
        if (kind == 0) {
            for (count--; at < count; at++) words[at] = words[at + 1];
        } else if (kind == 1) {
            for (uint32_t i = count++; i > at; i--) words[i] = words[i - 1];
        } else if (kind == 2) {
            words[at] = 0;  // An empty list, and the last thing in the job.
            count = at + 1;
        } else {
            words[at] = kind == 3 ? words[draw(count)] : other_word(words[at]);
        }
    }
    words[HEADER_WORDS - 1] = 4 * (count - HEADER_WORDS);
    uint32_t *in_header = &words[draw(HEADER_WORDS)];
    if (!draw(32)) *in_header = other_word(*in_header);
    return draw(64) ? 4 * count : draw(4 * count);
}

static void run(const char *path) {
    int next_fd = dup(STDIN);
    close(next_fd);
    if (__builtin_setjmp(after_exit)) {
        exits++;
        close(next_fd);  // The worker left the batch file open.
        return;
    }
    run_batch(&NNAPI_BACKEND, path, !draw(64), UINT32_MAX);
}

int main(int argc, char **argv) {
    state = strtoul(argv[1], NULL, 10);
    install_stubs();
    int work = open(argv[3], O_RDWR | O_CREAT, 0600);
    for (unsigned long rounds = strtoul(argv[2], NULL, 10); rounds--;) {
        static uint32_t words[MAX_BATCH];
        int sample = open(argv[4 + draw(argc - 4)], O_RDONLY);
        size_t size = damage(words, read(sample, words, sizeof words / 2) / 4);
        close(sample);
        pwrite(work, words, size, 0);
        ftruncate(work, size);
        run(argv[3]);
    }
    printf("computed=%u lost=%u fatal=%u\n", statuses[STATUS_OK], statuses[STATUS_LOST], exits);
    return 0;
}

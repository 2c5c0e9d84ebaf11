
// ---- Running it ----

static enum { SETTING_UP, ASKING_SUPPORT, COMPILING, EXECUTING, REPEATING } stage;
static bool is_android_cpu;

static void check(int result, const char *call) {
    static const char *const names[] = {
        "NO_ERROR", "OUT_OF_MEMORY", "INCOMPLETE", "UNEXPECTED_NULL", "BAD_DATA", "OP_FAILED",
        "BAD_STATE", "UNMAPPABLE", "OUTPUT_INSUFFICIENT_SIZE", "UNAVAILABLE_DEVICE",
        "MISSED_DEADLINE_TRANSIENT", "MISSED_DEADLINE_PERSISTENT", "RESOURCE_EXHAUSTED_TRANSIENT",
        "RESOURCE_EXHAUSTED_PERSISTENT", "DEAD_OBJECT"};
    if (result == ANEURALNETWORKS_NO_ERROR) return;
    const char *name = (size_t)result < COUNT(names) ? names[result] : "an unknown code";
    printf("%.*s returned %s (%d)\n", (int)strcspn(call, "("), call, name, result);
    if (!strcmp(name, "DEAD_OBJECT")) end(FAILED, "the driver's process died");
    if (!strcmp(name, "RESOURCE_EXHAUSTED_TRANSIENT")) end(NOT_TESTED, "it is busy; try again");
    bool is_shortage = strstr(name, "MEMORY") || strstr(name, "RESOURCE");
#if INVALID
    if (is_shortage || result == ANEURALNETWORKS_UNAVAILABLE_DEVICE) {
        end(NOT_TESTED, "that error says nothing about the model");
    }
    end(PASSED, "the invalid model was refused");
#endif // INVALID
#if UNSIZED_CONTROL_FLOW
    if (!is_android_cpu) end(NOT_TESTED, "no driver gets IF or WHILE on tensors of unknown size");
#endif // UNSIZED_CONTROL_FLOW
#if VALID
    if (stage == SETTING_UP) end(NOT_TESTED, "the NNAPI runtime refused; is it new enough?");
    if (stage == ASKING_SUPPORT) end(NOT_TESTED, "the support query failed");
    if (stage == REPEATING && is_shortage) end(NOT_TESTED, "it ran short of resources");
    if (stage == REPEATING) end(FAILED, "the accelerator worked once, and then failed");
#endif // VALID
#if UNSIZED_RESULTS
    if (result == ANEURALNETWORKS_OP_FAILED) {
        end(NOT_TESTED, "a driver may fail on results of unknown shape");
    }
#endif // UNSIZED_RESULTS
#if FENCED
    if (stage == EXECUTING && result == ANEURALNETWORKS_OP_FAILED) {
        end(NOT_TESTED, "a driver may refuse fenced execution");
    }
#endif // FENCED
#if VALID
    end(FAILED, "the accelerator claimed support, and then failed");
#endif // VALID
}

// With no name, it is the only accelerator beside Android's CPU, or the only device of all.
static const ANeuralNetworksDevice *choose_device(const char *wanted) {
    ANeuralNetworksDevice *chosen = NULL;
    const char *chosen_name = "";
    uint32_t count = 0, matches = 0;
    ANeuralNetworks_getDeviceCount(&count);
    printf("Accelerators:\n");
    for (uint32_t i = 0; i < count; i++) {
        ANeuralNetworksDevice *device = NULL;
        const char *name = "", *version = "";
        if (ANeuralNetworks_getDevice(i, &device) != ANEURALNETWORKS_NO_ERROR) continue;
        ANeuralNetworksDevice_getName(device, &name);
        ANeuralNetworksDevice_getVersion(device, &version);
        printf("  %s (%s)\n", name, version);
        bool is_cpu = !strcmp(name, "nnapi-reference");
        if (*wanted ? !strcmp(name, wanted) : !is_cpu || count == 1) {
            chosen = device, chosen_name = name, is_android_cpu = is_cpu, matches++;
        }
    }
    if (matches != 1) end(WRONG_USAGE, "give one of those names as the argument");
    printf("Running on %s%s\n", chosen_name, is_android_cpu ? ", which is Android's CPU" : "");
    return chosen;
}

static void require_support(ANeuralNetworksModel *model, const ANeuralNetworksDevice *device) {
    bool *supported = allocate(OPERATION_COUNT * sizeof *supported);
    stage = ASKING_SUPPORT;
    CHECK(ANeuralNetworksModel_getSupportedOperationsForDevices(model, &device, 1, supported));
    for (int i = 0; i < OPERATION_COUNT; i++) {
#if VALID
        if (!supported[i]) end(NOT_TESTED, "the accelerator doesn't support this model");
#endif // VALID
#if INVALID
        if (!supported[i]) end(PASSED, "the invalid model was declined");
#endif // INVALID
    }
    free(supported);
}

static ANeuralNetworksCompilation *compile(ANeuralNetworksModel *model,
                                           const ANeuralNetworksDevice *device) {
    ANeuralNetworksCompilation *compilation = NULL;
    stage = COMPILING;
    // Only createForDevices keeps Android's CPU from answering for the accelerator.
    CHECK(ANeuralNetworksCompilation_createForDevices(model, &device, 1, &compilation));
#if PREFERENCE
    CHECK(ANeuralNetworksCompilation_setPreference(compilation, PREFERENCE));
#endif // PREFERENCE
#if CACHED
    static const uint8_t token[ANEURALNETWORKS_BYTE_SIZE_OF_CACHE_TOKEN] = {1};
    static char folder[1024];
    if (!*folder) {
        const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : "/data/local/tmp";
        snprintf(folder, sizeof folder, "%s/nnapi-cache-XXXXXX", parent);
        if (!mkdtemp(folder)) end(NOT_TESTED, "no folder for the cache; set TMPDIR");
        printf("Caching in %s\n", folder);
    }
    CHECK(ANeuralNetworksCompilation_setCaching(compilation, folder, token));
#endif // CACHED
    CHECK(ANeuralNetworksCompilation_finish(compilation));
    return compilation;
}

// Guard bytes lie after each tensor, and before each output.
static size_t guard_before(const Tensor *tensor) {
    return tensor < tensors + INPUT_COUNT ? 0 : GUARD_BYTES;
}

static void place_tensors(void) {
#if OFFSETS
    size_t size = 1;
    for (Tensor *each = tensors; each < tensors + COUNT(tensors); each++) {
        each->offset = guard_before(each) + size + -size % each->element_size;
        size = each->offset + each->size + GUARD_BYTES;
    }
    Pool pool = shared_pool(size);
    memset(pool.bytes, GUARD, size);
    for (Tensor *each = tensors; each < tensors + COUNT(tensors); each++) each->pool = pool;
#endif // OFFSETS
#if SEPARATE_POOLS
    for (Tensor *each = tensors; each < tensors + COUNT(tensors); each++) {
        each->offset = guard_before(each);
        size_t size = each->offset + each->size + GUARD_BYTES;
#if POINTERS
        each->pool.bytes = allocate(size);
#endif // POINTERS
#if MEMORIES
        each->pool = shared_pool(size);
#endif // MEMORIES
        memset(each->pool.bytes, GUARD, size);
    }
#endif // SEPARATE_POOLS
}

static ANeuralNetworksExecution *prepare(ANeuralNetworksCompilation *compilation) {
    ANeuralNetworksExecution *execution = NULL;
    stage = SETTING_UP;
    CHECK(ANeuralNetworksExecution_create(compilation, &execution));
#if REUSABLE
    CHECK(ANeuralNetworksExecution_setReusable(execution, true));
#endif // REUSABLE
    for (int i = 0; i < (int)COUNT(tensors); i++) {
        const Tensor *each = &tensors[i];
        if (each->is_omitted) {
            CHECK(ANeuralNetworksExecution_setInput(execution, i, NULL, NULL, 0));
#if POINTERS
        } else if (i < INPUT_COUNT) {
            CHECK(ANeuralNetworksExecution_setInput(execution, i, each->type, each->pool.bytes,
                                                    each->size));
        } else {
            CHECK(ANeuralNetworksExecution_setOutput(execution, i - INPUT_COUNT, NULL,
                                                     each->pool.bytes + each->offset, each->size));
#endif // POINTERS
#if MEMORIES
        } else if (i < INPUT_COUNT) {
            CHECK(ANeuralNetworksExecution_setInputFromMemory(
                execution, i, each->type, each->pool.memory, each->offset, each->size));
        } else {
            CHECK(ANeuralNetworksExecution_setOutputFromMemory(
                execution, i - INPUT_COUNT, NULL, each->pool.memory, each->offset, each->size));
#endif // MEMORIES
        }
    }
    return execution;
}

#if EVENT
static int finish(ANeuralNetworksEvent *event) {
    int result = ANeuralNetworksEvent_wait(event);
    ANeuralNetworksEvent_free(event);
    return result;
}

#endif // EVENT
#if FENCED
// With `waits`, it depends on an extra execution, which has outputs of its own.
static int compute_fenced(ANeuralNetworksCompilation *compilation,
                          ANeuralNetworksExecution *execution, bool waits) {
    ANeuralNetworksExecution *extra = NULL;
    ANeuralNetworksEvent *before = NULL, *event = NULL;
    if (waits) {
        Tensor kept[COUNT(tensors)];
        memcpy(kept, tensors, sizeof tensors);
        for (Tensor *each = tensors + INPUT_COUNT; each < tensors + COUNT(tensors); each++) {
            each->pool = shared_pool(each->offset + each->size);
        }
        extra = prepare(compilation);
        memcpy(tensors, kept, sizeof tensors);
        stage = REPEATING;
        CHECK(ANeuralNetworksExecution_startComputeWithDependencies(extra, NULL, 0, 0, &before));
    }
    const ANeuralNetworksEvent *dependency = before;
    int result = ANeuralNetworksExecution_startComputeWithDependencies(
        execution, waits ? &dependency : NULL, waits, 0, &event);
    if (result == ANEURALNETWORKS_NO_ERROR) result = finish(event);
    if (waits) {
        check(finish(before), "The execution that it waited on");
        ANeuralNetworksExecution_free(extra);
    }
    return result;
}

#endif // FENCED
// The poison changes, so that no value that is left unwritten can look right twice.
static void fill_tensors(const void *const *inputs, bool is_first) {
    for (int i = 0; i < (int)COUNT(tensors); i++) {
        const Tensor *each = &tensors[i];
        bool is_bool = each->code == ANEURALNETWORKS_TENSOR_BOOL8;
        uint8_t *data = each->pool.bytes + each->offset;
        if (i >= INPUT_COUNT) {
            memset(data, is_first ? 0xFF : is_bool ? 0 : 0x77, each->size);
        } else if (!each->is_omitted) {
            memcpy(data, inputs[i], each->size);
        }
    }
}

static bool is_guard_intact(const Tensor *tensor, const uint8_t *guard, size_t size,
                            const char *where) {
    int changed = 0;
    for (size_t i = 0; i < size; i++) changed += guard[i] != GUARD;
    if (changed) printf("%s: %d bytes %s were written\n", tensor->name, changed, where);
    return !changed;
}

static void require_intact_memory(const void *const *inputs) {
    bool is_intact = true;
    for (int i = 0; i < (int)COUNT(tensors); i++) {
        const Tensor *each = &tensors[i];
        const uint8_t *data = each->pool.bytes + each->offset;
        size_t before = guard_before(each);
        is_intact &= is_guard_intact(each, data - before, before, "before its start");
        is_intact &= is_guard_intact(each, data + each->size, GUARD_BYTES, "past its end");
        if (i < INPUT_COUNT && !each->is_omitted && memcmp(data, inputs[i], each->size)) {
            printf("%s: this input was changed\n", each->name);
            is_intact = false;
        }
    }
#if SHARED_CONSTANTS
    if (memcmp(constants.bytes, constants_before, constants_size)) {
        printf("a constant in shared memory was changed\n");
        is_intact = false;
    }
#endif // SHARED_CONSTANTS
#if LARGE_CONSTANTS
    for (const LargeConstant *each = large_constants; each; each = each->next) {
        if (memcmp(each->copy, each->value, each->size)) {
            printf("%s: this constant was changed\n", each->name);
            is_intact = false;
        }
    }
#endif // LARGE_CONSTANTS
    if (!is_intact) end(FAILED, "the accelerator wrote outside its outputs");
}

#if VALID
static void read_shapes(ANeuralNetworksExecution *execution) {
    for (int i = 0; i < (int)COUNT(tensors) - INPUT_COUNT; i++) {
        Tensor *output = &tensors[INPUT_COUNT + i];
        CHECK(ANeuralNetworksExecution_getOutputOperandRank(execution, i, &output->rank));
        if (output->rank > MOST_RANK) end(FAILED, "an output has too many dimensions");
        if (!output->rank) continue;
        CHECK(ANeuralNetworksExecution_getOutputOperandDimensions(execution, i, output->shape));
    }
}

#endif // VALID
#if UNDERSIZED
// With room for one element too few, the driver must say so and write nothing past that room.
static bool refuses_small_buffer(ANeuralNetworksCompilation *compilation, Tensor *output) {
    output->size -= output->element_size;
    memset(output->pool.bytes + output->offset + output->size, GUARD, output->element_size);
    ANeuralNetworksExecution *execution = prepare(compilation);
    stage = REPEATING;
    int result = ANeuralNetworksExecution_compute(execution);
    require_intact_memory(executions[0].inputs);
    if (result == ANEURALNETWORKS_NO_ERROR) {
        printf("%s: too small a buffer gave success\n", output->name);
    } else if (result != ANEURALNETWORKS_OUTPUT_INSUFFICIENT_SIZE &&
               result != ANEURALNETWORKS_OP_FAILED) {
        check(result, "With too small a buffer, ANeuralNetworksExecution_compute");
    }
    uint32_t index = (uint32_t)(output - tensors - INPUT_COUNT), rank = 0, told[MOST_RANK] = {0};
    bool is_right = result != ANEURALNETWORKS_NO_ERROR;
    if (result == ANEURALNETWORKS_OUTPUT_INSUFFICIENT_SIZE) {
        ANeuralNetworksExecution_getOutputOperandRank(execution, index, &rank);
    }
    if (rank == output->rank) {
        ANeuralNetworksExecution_getOutputOperandDimensions(execution, index, told);
    }
    for (uint32_t i = 0; i < rank && is_right; i++) {
        is_right = rank == output->rank && (!told[i] || told[i] == output->shape[i]);
        if (!is_right) printf("%s: with too small a buffer, its shape is wrong\n", output->name);
    }
    ANeuralNetworksExecution_free(execution);
    return is_right;
}

#endif // UNDERSIZED
int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);  // So that a crash loses nothing.
    alarm(TIMEOUT_SECONDS);            // This ends a hang.
    printf("Case %s\n", CASE_ID);
    const ANeuralNetworksDevice *device = choose_device(argc > 1 ? argv[1] : ACCELERATOR);
    place_tensors();
    ANeuralNetworksModel *model = build_model();
    require_support(model, device);
#if CACHED
    ANeuralNetworksCompilation_free(compile(model, device));  // The next one loads from its cache.
#endif // CACHED
    ANeuralNetworksCompilation *compilation = compile(model, device);
#if BURST
    ANeuralNetworksBurst *burst = NULL;
    CHECK(ANeuralNetworksBurst_create(compilation, &burst));
#endif // BURST
#if REUSABLE
    ANeuralNetworksExecution *execution = prepare(compilation);
#endif // REUSABLE

    for (size_t i = 0; i < COUNT(executions); i++) {
        printf("Execution %zu of %zu\n", i + 1, COUNT(executions));
        fill_tensors(executions[i].inputs, i == 0);
#if SINGLE_USE
        ANeuralNetworksExecution *execution = prepare(compilation);
#endif // SINGLE_USE
        stage = i ? REPEATING : EXECUTING;
#if COMPUTE
        int result = ANeuralNetworksExecution_compute(execution);
#endif // COMPUTE
#if BURST
        int result = ANeuralNetworksExecution_burstCompute(execution, burst);
#endif // BURST
#if ASYNC
        ANeuralNetworksEvent *event = NULL;
        int result = ANeuralNetworksExecution_startCompute(execution, &event);
        if (result == ANEURALNETWORKS_NO_ERROR) result = finish(event);
#endif // ASYNC
#if FENCED
        // Only the last one waits, as an extra execution before another would hide a stale answer.
        int result = compute_fenced(compilation, execution, i > 0 && i + 1 == COUNT(executions));
#endif // FENCED
        require_intact_memory(executions[i].inputs);
        check(result, "The execution");
#if VALID
        read_shapes(execution);
        if (executions[i].is_right && !executions[i].is_right(tensors + INPUT_COUNT)) {
            end(FAILED, "no correct implementation gives that");
        }
#endif // VALID
#if SINGLE_USE
        ANeuralNetworksExecution_free(execution);
#endif // SINGLE_USE
    }
#if UNDERSIZED
    if (!refuses_small_buffer(compilation, &tensors[INPUT_COUNT + UNDERSIZED_OUTPUT])) {
        end(FAILED, "the accelerator mishandled too small a buffer");
    }
#endif // UNDERSIZED

#if REUSABLE
    ANeuralNetworksExecution_free(execution);
#endif // REUSABLE
#if BURST
    ANeuralNetworksBurst_free(burst);
#endif // BURST
    ANeuralNetworksCompilation_free(compilation);
    ANeuralNetworksModel_free(model);
#if INVALID
    end(FAILED, "the accelerator accepted an invalid model");
#endif // INVALID
#if VALID
    if (*INCONCLUSIVE_REASON) {
        printf("INCONCLUSIVE: %s\n", INCONCLUSIVE_REASON);
        return NOT_TESTED;
    }
    printf("PASS\n");
    return PASSED;
#endif // VALID
}

// Stands in for both of LiteRT's APIs while the shim is fuzzed. Every model has two inputs and one
// output, whose memory is on the heap and is now and then of another size than the job's.
#include "fuzz.h"
#include "litert/classic_types.h"
#include "litert/compiled_api.h"

enum { INPUTS = 2, TENSORS = 3, USUAL_SIZE = 12, FLOAT32 = 1 };

static int object;
static struct {
    uint32_t rank;
    uint32_t length;
} shape = {1, 3};

static size_t some_size(void) { return draw(30) ? USUAL_SIZE : draw(2 * USUAL_SIZE); }
static int touch_text(const char *text) { return touch(text, strlen(text) + 1); }
static void *some_object(void) { return answer() ? NULL : &object; }

// The classic API.

static TfDelegate delegate, *added;
static TfNode node;
static TfTensor tensors[TENSORS];
static void *arena[TENSORS];

static int get_plan(TfContext *context, TfIntArray **plan) { return *plan = (void *)&shape, 0; }

static int get_node(TfContext *context, int index, TfNode **found, TfRegistration **registration) {
    static TfRegistration add;
    return *found = &node, *registration = &add, 0;
}

static int prepare(TfContext *context, TfDelegate *self) {
    node.delegate = draw(50) ? self : NULL;
    return answer();
}

static void *create_delegate(void) {
    delegate = (TfDelegate){.prepare = prepare};
    return answer() ? NULL : &delegate;
}

static void *create_plugin(const char **keys, const char **values, size_t count) {
    for (size_t i = 0; i < count; i++) touch_text(keys[i]), touch_text(values[i]);
    return create_delegate();
}

static void *create_model(const void *file, size_t size) { return touch(file, size) ? NULL : &object; }
static void add_delegate(void *options, TfDelegate *given) { added = given; }

static void *create_interpreter(void) {
    static TfContext context = {.get_plan = get_plan, .get_node = get_node};
    for (int i = 0; i < TENSORS; i++) {
        size_t size = some_size();
        free(arena[i]);
        arena[i] = calloc(1, size);
        tensors[i] = (TfTensor){FLOAT32, arena[i], (void *)&shape, 0, 0, TF_IN_ARENA, size};
    }
    return added->prepare(&context, added) ? NULL : &object;
}

static uint32_t input_count(void) { return INPUTS; }
static uint32_t output_count(void) { return TENSORS - INPUTS; }
static int input_index(void *interpreter, int index) { return index; }
static int output_index(void *interpreter, int index) { return INPUTS + index; }
static TfTensor *input(void *interpreter, int index) { return &tensors[index]; }
static TfTensor *output(void *interpreter, int index) { return &tensors[INPUTS + index]; }

static int allocate_at(void *interpreter, int index, void **allocation) {
    if (draw(2)) tensors[index].data = allocation[0];
    return 0;
}

static int invoke(void) {
    for (int i = 0; i < TENSORS; i++) touch(tensors[i].data, tensors[i].size);
    return answer();
}

// CompiledModel.

typedef struct {
    void *memory;
    size_t size;
    bool is_own;
} Buffer;

static int create_environment(int count, const LrtEnvironmentOption *options, void **environment) {
    *environment = &object;
    return touch_text(options[0].value.text);
}

static int from_buffer(void *environment, const void *file, size_t size) { return touch(file, size); }
static int count_inputs(void *graph, size_t *count) { return *count = INPUTS, 0; }
static int count_outputs(void *graph, size_t *count) { return *count = TENSORS - INPUTS, 0; }
static int get_type(void *tensor, LrtTensorType *type) { return type->element = FLOAT32, 0; }
static int opaque(const char *key, const char *value) { return touch_text(key) | touch_text(value); }
static int is_accelerated(void *model, bool *is) { return *is = draw(8), 0; }
static int get_kind(void *needs, int index, int *kind) { return *kind = draw(2) ? 1 : draw(60), 0; }
static int get_size(void *needs, size_t *size) { return *size = some_size(), 0; }

static int get_layouts(void *model, size_t signature, size_t count, LrtLayout *layouts) {
    for (size_t i = 0; i < count; i++) layouts[i].rank = draw(12);
    return answer();
}

static int from_host(const void *type, void *memory, size_t size, void *free, Buffer **buffer) {
    *buffer = calloc(1, sizeof **buffer);
    **buffer = (Buffer){memory, size};
    return 0;
}

static int managed(void *environment, const void *type, void *needs, Buffer **buffer) {
    size_t size = some_size();
    from_host(type, calloc(1, size), size, NULL, buffer);
    (*buffer)->is_own = true;
    return 0;
}

static void destroy_buffer(Buffer *buffer) {
    if (buffer->is_own) free(buffer->memory);
    free(buffer);
}

static int packed_size(Buffer *buffer, size_t *size) { return *size = buffer->size, 0; }
static int lock(Buffer *buffer, void **memory) { return *memory = buffer->memory, answer(); }

static int run(void *model, size_t signature, size_t ins, Buffer **in, size_t outs, Buffer **out) {
    for (size_t i = 0; i < ins; i++) touch(in[i]->memory, in[i]->size);
    for (size_t i = 0; i < outs; i++) touch(out[i]->memory, out[i]->size);
    return answer();
}

void *litert_stub(const char *name) {
    static const struct {
        const char *name;
        void *function;
    } STUBS[] = {
        {"TfLiteXNNPackDelegateCreate", create_delegate},
        {"TfLiteGpuDelegateV2Create", create_delegate},
        {"tflite_plugin_create_delegate", create_plugin},
        {"TfLiteModelCreate", create_model},
        {"TfLiteInterpreterOptionsCreate", some_object},
        {"TfLiteInterpreterOptionsAddDelegate", add_delegate},
        {"TfLiteInterpreterCreate", create_interpreter},
        {"TfLiteInterpreterGetInputTensorCount", input_count},
        {"TfLiteInterpreterGetOutputTensorCount", output_count},
        {"TfLiteInterpreterGetInputTensorIndex", input_index},
        {"TfLiteInterpreterGetOutputTensorIndex", output_index},
        {"TfLiteInterpreterGetInputTensor", input},
        {"TfLiteInterpreterGetOutputTensor", output},
        {"TfLiteInterpreterSetCustomAllocationForTensor", allocate_at},
        {"TfLiteInterpreterInvoke", invoke},
        {"LiteRtCreateEnvironment", create_environment},
        {"LiteRtCreateModelFromBuffer", from_buffer},
        {"LiteRtGetNumSubgraphInputs", count_inputs},
        {"LiteRtGetNumSubgraphOutputs", count_outputs},
        {"LiteRtGetRankedTensorType", get_type},
        {"LiteRtCreateOpaqueOptions", opaque},
        {"LiteRtCompiledModelIsFullyAccelerated", is_accelerated},
        {"LiteRtGetCompiledModelOutputTensorLayouts", get_layouts},
        {"LiteRtGetTensorBufferRequirementsSupportedTensorBufferType", get_kind},
        {"LiteRtGetTensorBufferRequirementsBufferSize", get_size},
        {"LiteRtCreateTensorBufferFromHostMemory", from_host},
        {"LiteRtCreateManagedTensorBufferFromRequirements", managed},
        {"LiteRtDestroyTensorBuffer", destroy_buffer},
        {"LiteRtGetTensorBufferPackedSize", packed_size},
        {"LiteRtLockTensorBuffer", lock},
        {"LiteRtRunCompiledModel", run},
    };
    for (size_t i = 0; i < sizeof STUBS / sizeof *STUBS; i++) {
        if (!strcmp(STUBS[i].name, name)) return STUBS[i].function;
    }
    return answer;
}

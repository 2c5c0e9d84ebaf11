// A vendor's LiteRT delegate plugin, with one fault for each operation that it claims. It takes
// the first such node of a float32 model, and no other node.
//
// Its options: start=refuses and start=crashes are faults in starting, and opaque=1 makes it a
// delegate of the newer, opaque kind. It calls the runtime's functions without linking to it.
//
// With -DGPU it is also the classic GPU delegate, of a phone that has OpenGL and no OpenCL. With
// -DGPU=FLOAT16_ONLY, that ignores the request for float32.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RIGHT = 0,               // ADD
    WRONG = 41,              // SUB
    FAILS_TO_PREPARE = 18,   // MUL
    FAILS_TO_INITIALIZE = 8, // FLOOR
    FAILS_TO_RUN = 78,       // POW
    CRASHES = 42,            // DIV
    HANGS = 55,              // MAXIMUM
    OVERRUNS = 59,           // NEG
    WRITES_NOTHING = 101,    // ABS
    CHANGES_INPUT = 19,      // RELU
    REFUSES = 28,            // TANH, which it doesn't claim: it returns an error instead.
};

typedef struct {
    int size;
    int items[1];
} Indexes;

typedef struct {
    Indexes *inputs;
    Indexes *outputs;
} Node;

typedef struct Context Context;

typedef struct {
    void *(*init)(Context *, const char *, size_t);
    void *free;
    int (*prepare)(Context *, Node *);
    int (*invoke)(Context *, Node *);
    void *profiling_string;
    int code;
    const char *name;
    int version;
    void *opaque_kernel;
    void *newer_fields[8];
} Registration;

struct Context {
    size_t tensor_count;
    int (*get_plan)(Context *, Indexes **);
    void *unused[3];
    void (*report_error)(Context *, const char *, ...);
    void *add_tensors;
    int (*get_node)(Context *, int, Node **, Registration **);
    int (*replace)(Context *, Registration, const Indexes *, void *);
};

typedef struct {
    void *data;
    int (*prepare)(Context *, void *delegate);
    void *buffer_functions[3];
    int64_t flags;
    void *builder;
} Delegate;

void *TfLiteOpaqueContextGetOpaqueTensor(Context *context, int index);
void *TfLiteTensorData(void *tensor);
size_t TfLiteTensorByteSize(void *tensor);
void *TfLiteKernelInitFailed(void);
void *TfLiteOperatorCreate(int code, const char *name, int version, void *data);
void TfLiteOperatorSetInit(void *kernel, void *function);
void TfLiteOperatorSetPrepare(void *kernel, void *function);
void TfLiteOperatorSetInvoke(void *kernel, void *function);

static int in_float16, claimed, first, last, output;

static float *floats(Context *context, int index) {
    return TfLiteTensorData(TfLiteOpaqueContextGetOpaqueTensor(context, index));
}

static void *init(Context *context, const char *parameters, size_t size) {
    if (claimed != FAILS_TO_INITIALIZE) return NULL;
    context->report_error(context, "the compiler is out of registers");
    return TfLiteKernelInitFailed();
}

static int prepare_kernel(Context *context, Node *node) {
    if (claimed != FAILS_TO_PREPARE) return 0;
    context->report_error(context, "no multiplier is free");
    return 1;
}

static int invoke(Context *context, Node *node) {
    float *x = floats(context, first), *y = floats(context, last), *z = floats(context, output);
    size_t count = TfLiteTensorByteSize(TfLiteOpaqueContextGetOpaqueTensor(context, output)) / 4;
    if (claimed == CRASHES) abort();
    if (claimed == HANGS) pause();
    if (claimed == FAILS_TO_RUN) return context->report_error(context, "the queue is stuck"), 1;
    if (claimed == WRITES_NOTHING) return 0;
    for (size_t i = 0; i < count; i++) {
        z[i] = claimed == OVERRUNS ? -x[i] : x[i] + y[i];
        if (in_float16) z[i] = (_Float16)z[i];
        if (claimed == CHANGES_INPUT) z[i] = x[i] = x[i] > 0 ? x[i] : 0;
    }
    if (claimed == OVERRUNS) z[count] = 0;
    return 0;
}

static Registration kernel_for(const Delegate *delegate) {
    Registration kernel = {.name = "Acme", .version = 1};
    if (delegate->builder) {
        kernel.opaque_kernel = TfLiteOperatorCreate(0, kernel.name, kernel.version, NULL);
        TfLiteOperatorSetInit(kernel.opaque_kernel, init);
        TfLiteOperatorSetPrepare(kernel.opaque_kernel, prepare_kernel);
        TfLiteOperatorSetInvoke(kernel.opaque_kernel, invoke);
    } else {
        kernel.init = init, kernel.prepare = prepare_kernel, kernel.invoke = invoke;
    }
    return kernel;
}

static int prepare(Context *context, void *delegate) {
    Indexes *plan;
    context->get_plan(context, &plan);
    for (int i = 0; i < plan->size; i++) {
        Indexes chosen = {1, {((int *)plan)[1 + i]}};
        Node *node;
        Registration *found;
        context->get_node(context, chosen.items[0], &node, &found);
        switch (claimed = found->code) {
        case REFUSES:
            return context->report_error(context, "nothing here is supported"), 1;
        case RIGHT: case WRONG: case FAILS_TO_PREPARE: case FAILS_TO_INITIALIZE: case FAILS_TO_RUN:
        case CRASHES: case HANGS: case OVERRUNS: case WRITES_NOTHING: case CHANGES_INPUT:
            first = node->inputs->items[0];
            last = ((int *)node->inputs)[node->inputs->size];
            output = node->outputs->items[0];
            return context->replace(context, kernel_for(delegate), &chosen, delegate);
        }
    }
    return 0;
}

void *tflite_plugin_create_delegate(char **keys, char **values, size_t count,
                                    void (*report_error)(const char *)) {
    static Delegate builder;  // An opaque delegate's builder begins with the same fields.
    builder = (Delegate){.prepare = prepare};
    Delegate delegate = builder;
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(keys[i], "opaque")) delegate = (Delegate){.builder = &builder};
        if (!strcmp(values[i], "crashes")) abort();
        if (!strcmp(values[i], "refuses")) return report_error("the firmware is too old"), NULL;
    }
    return memcpy(malloc(sizeof delegate), &delegate, sizeof delegate);
}

void tflite_plugin_destroy_delegate(void *delegate) { free(delegate); }

#ifdef GPU
enum { FLOAT16_ONLY = 2, OPENGL_ONLY = 4 };

typedef struct {
    int32_t may_lose_precision, usage, priorities[3];
    int64_t flags;
} GpuOptions;

void *TfLiteGpuDelegateV2Create(const GpuOptions *options) {
    in_float16 = options->may_lose_precision || GPU == FLOAT16_ONLY;
    return options->flags & OPENGL_ONLY ? tflite_plugin_create_delegate(NULL, NULL, 0, NULL) : NULL;
}

void TfLiteGpuDelegateV2Delete(void *delegate) { free(delegate); }
#endif

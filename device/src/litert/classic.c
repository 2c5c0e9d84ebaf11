// Runs a model through LiteRT's classic C API, whose functions begin with TfLite.
#include "backend.h"
#include "delegates.h"
#include "library.h"
#include "plan.h"
#include "stages.h"

typedef struct {
    void *data;
    size_t size;
} CustomAllocation;

// Each row has a name after TfLite, whether it must exist, and its result and parameters.
#define FUNCTIONS(X)                                                      \
    X(ModelCreate, REQUIRED, void *, const void *, size_t)                \
    X(ModelDelete, REQUIRED, void, void *)                                \
    X(InterpreterOptionsCreate, REQUIRED, void *, void)                   \
    X(InterpreterOptionsDelete, REQUIRED, void, void *)                   \
    X(InterpreterOptionsSetNumThreads, REQUIRED, void, void *, int)       \
    X(InterpreterOptionsAddDelegate, REQUIRED, void, void *, void *)      \
    X(InterpreterCreate, REQUIRED, void *, void *, void *)                \
    X(InterpreterDelete, REQUIRED, void, void *)                          \
    X(InterpreterAllocateTensors, REQUIRED, int, void *)                  \
    X(InterpreterInvoke, REQUIRED, int, void *)                           \
    X(InterpreterGetInputTensorCount, REQUIRED, uint32_t, void *)         \
    X(InterpreterGetOutputTensorCount, REQUIRED, uint32_t, void *)        \
    X(InterpreterGetInputTensor, REQUIRED, TfTensor *, void *, int)       \
    X(InterpreterGetOutputTensor, REQUIRED, TfTensor *, void *, int)      \
    X(InterpreterGetInputTensorIndex, OPTIONAL, int, void *, int)         \
    X(InterpreterGetOutputTensorIndex, OPTIONAL, int, void *, int)        \
    X(InterpreterSetCustomAllocationForTensor, OPTIONAL, int, void *, int, \
      const CustomAllocation *, int64_t)

#define DECLARE(name, need, result, ...) result (*name)(__VA_ARGS__);
static struct {
    FUNCTIONS(DECLARE)
} tf;

#define CALL(name, ...) status_of(tf.name(__VA_ARGS__), "TfLite" #name)

static TfDelegate *delegate;
static void *model, *interpreter;

static void load(const char *path) {
    library_load(path, RTLD_NOW | RTLD_GLOBAL);  // A plugin may call the runtime's functions.
#define FIND(name, need, ...) tf.name = library_function("TfLite" #name, need);
    FUNCTIONS(FIND)
}

static TfTensor *input(uint32_t index) { return tf.InterpreterGetInputTensor(interpreter, index); }

static TfTensor *output(uint32_t index) { return tf.InterpreterGetOutputTensor(interpreter, index); }

static Result start(const Request *request) {
    TRY(delegate_create(request, &delegate));
    plan_watch(delegate, may_use_cpu(request));
    return OK;
}

static Result create_interpreter(const Request *request) {
    model = tf.ModelCreate(region_start(model_file(request)), model_file(request).size);
    TRY(status_of(!model, "TfLiteModelCreate"));
    void *options = tf.InterpreterOptionsCreate();
    tf.InterpreterOptionsSetNumThreads(options, 1);
    tf.InterpreterOptionsAddDelegate(options, delegate);
    interpreter = tf.InterpreterCreate(model, options);
    tf.InterpreterOptionsDelete(options);
    TRY(status_of(!interpreter, "TfLiteInterpreterCreate"));
    // The CPU's kernels need not even look at what the delegate left.
    if (!may_use_cpu(request)) TRY(plan_check());
    TRY(CALL(InterpreterAllocateTensors, interpreter));
    if (request->accelerator == ON_CPU) plan_look_again();
    return OK;
}

// Moves a tensor into its pool, between the guards, unless LiteRT has no fixed place for it.
static void move_to_pool(int index, const TfTensor *tensor, Region region) {
    if (tensor->allocation != TF_IN_ARENA || !tensor->data || tensor->size != region.size) return;
    CustomAllocation allocation = {region_start(region), region.size};
    tf.InterpreterSetCustomAllocationForTensor(interpreter, index, &allocation, 0);
}

static Result move_to_pools(const Job *job) {
    if (!tf.InterpreterSetCustomAllocationForTensor || !tf.InterpreterGetInputTensorIndex ||
        !tf.InterpreterGetOutputTensorIndex) {
        return OK;
    }
    for (uint32_t i = 0; i < job->input_count; i++) {
        move_to_pool(tf.InterpreterGetInputTensorIndex(interpreter, i), input(i), job->inputs[i]);
    }
    for (uint32_t i = 0; i < job->output_count; i++) {
        int index = tf.InterpreterGetOutputTensorIndex(interpreter, i);
        move_to_pool(index, output(i), job->outputs[i]);
    }
    return CALL(InterpreterAllocateTensors, interpreter);
}

static Result compile(const Request *request) {
    const Job *job = request->job;
    Result created = create_interpreter(request);
    if (!may_use_cpu(request)) TRY(plan_check());
    if (!plan_was_claimed()) return DECLINED(UNKNOWN_NODE, created.text);
    created.is_driver_dead = created.status == STATUS_FAILED && request->accelerator >= ON_GPU;
    TRY(created);
    if (tf.InterpreterGetInputTensorCount(interpreter) != job->input_count ||
        tf.InterpreterGetOutputTensorCount(interpreter) != job->output_count) {
        return OTHER_TENSORS;
    }
    return move_to_pools(job);
}

// Copies as much as both have room for. A tensor that was moved to its pool needs no copy.
static void copy(uint8_t *to, size_t room, const uint8_t *from, size_t size) {
    if (to && from && to != from) memcpy(to, from, size < room ? size : room);
}

static void copy_in(TfTensor *tensor, Region region) {
    copy(tensor->data, tensor->size, region_start(region), region.size);
}

static void copy_out(const TfTensor *tensor, Region region) {
    copy(region_start(region), region.size, tensor->data, tensor->size);
}

static Result poison(const Request *request, const Run *run) {
    const Job *job = request->job;
    // An output outside the arena may hold an answer that was computed while compiling.
    for (uint32_t i = 0; i < job->output_count; i++) {
        if (output(i)->allocation == TF_IN_ARENA) copy_in(output(i), output_region(job, run, i));
    }
    return OK;
}

static Result execute(const Request *request, const Run *run) {
    const Job *job = request->job;
    for (uint32_t i = 0; i < job->input_count; i++) {
        if (input(i)->size != job->inputs[i].size) return OTHER_TENSORS;
        copy_in(input(i), job->inputs[i]);
    }
    TRY(CALL(InterpreterInvoke, interpreter));
    for (uint32_t i = 0; i < job->input_count; i++) copy_out(input(i), job->inputs[i]);
    for (uint32_t i = 0; i < job->output_count; i++) {
        if (output(i)->type != request->output_types.items[i]) return OTHER_TYPE;
        copy_out(output(i), output_region(job, run, i));
    }
    return OK;
}

static Words shape_of(uint32_t index) {
    const TfIntArray *shape = output(index)->shape;
    return (Words){shape->size, shape->items};
}

static void release(const Request *request) {
    (void)request;
    if (interpreter) tf.InterpreterDelete(interpreter);
    if (model) tf.ModelDelete(model);
    if (delegate) {
        plan_unwatch();
        delegate_destroy(delegate);
    }
    interpreter = model = delegate = NULL;
}

static Result run_job(Job *job, Parser *parser, const char *batch_path) {
    (void)batch_path;
    static const Api api = {start, compile, poison, execute, shape_of, release};
    return run_stages(&api, job, parser);
}

const Backend LITERT_CLASSIC_BACKEND = {
    .name = "litert-classic",
    .load = load,
    .list = library_describe,
    .run_job = run_job,
};

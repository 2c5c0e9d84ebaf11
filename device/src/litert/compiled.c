// Runs a model through LiteRT's CompiledModel API.
#include "backend.h"
#include "buffers.h"

enum { CPU = 1, GPU = 2, NPU = 4 };
enum { NODES_WERE_LEFT = 504 };
enum { NUMBER = 2, TEXT = 8 };
enum { COMPILER_FOLDER = 0, DISPATCH_FOLDER = 1, RUNTIME_FOLDER = 22, HARDWARE_TO_LOAD = 24 };

struct Lrt lrt;

static void *environment;  // It lasts as long as the process, whose jobs have one accelerator.
static void *model, *options, *compiled;
static Buffer *buffers;  // The inputs come first, and then the outputs.
static void **handles;
static LrtLayout *layouts;

static void load(const char *path) {
    library_load(path, RTLD_NOW);
#define FIND(name, need, ...) lrt.name = library_function("LiteRt" #name, need);
    LRT_FUNCTIONS(FIND)
}

static int hardware_of(const Request *request) {
    int own = request->accelerator == ON_GPU ? GPU : request->accelerator == ON_NPU ? NPU : CPU;
    return request->as_app ? own | CPU : own;
}

static uint32_t tensor_count(const Job *job) { return job->input_count + job->output_count; }

static Result start(const Request *request) {
    static char folder[4096];  // The environment may keep the pointer.
    if (environment) return OK;
    if (strlen(request->path) >= sizeof folder) return LOST("the libraries' path is too long");
    memcpy(folder, request->path, strlen(request->path) + 1);
    LrtEnvironmentOption settings[] = {
        {RUNTIME_FOLDER, {TEXT, .text = folder}},
        {HARDWARE_TO_LOAD, {NUMBER, .number = hardware_of(request)}},
        {COMPILER_FOLDER, {TEXT, .text = folder}},  // Only the NPU needs these two.
        {DISPATCH_FOLDER, {TEXT, .text = folder}},
    };
    int count = request->accelerator == ON_NPU ? 4 : 2;
    if (lrt.CreateEnvironment(count, settings, &environment)) return LOST("LiteRT didn't start");
    return OK;
}

static Result create_model(Region file) {
    if (lrt.CreateModelFromFd) {
        return CALL(CreateModelFromBuffer, environment, region_start(file), file.size, &model);
    }
    // Before version 2.1.6, which added that function, this one took no environment.
    int (*create)(const void *, size_t, void **) = (void *)lrt.CreateModelFromBuffer;
    return status_of(create(region_start(file), file.size, &model), "LiteRtCreateModelFromBuffer");
}

static Result read_types(const Request *request) {
    const Job *job = request->job;
    void *graph = NULL, *tensor = NULL;
    size_t inputs = 0, outputs = 0;
    TRY(CALL(GetModelSubgraph, model, 0, &graph));
    TRY(CALL(GetNumSubgraphInputs, graph, &inputs));
    TRY(CALL(GetNumSubgraphOutputs, graph, &outputs));
    if (inputs != job->input_count || outputs != job->output_count) return OTHER_TENSORS;
    for (size_t i = 0; i < inputs + outputs; i++) {
        TRY(i < inputs ? CALL(GetSubgraphInput, graph, i, &tensor)
                       : CALL(GetSubgraphOutput, graph, i - inputs, &tensor));
        TRY(CALL(GetRankedTensorType, tensor, &buffers[i].type));
        if (i >= inputs && buffers[i].type.element != request->output_types.items[i - inputs]) {
            return OTHER_TYPE;
        }
    }
    return OK;
}

static void keep_text(void *text) { (void)text; }

// Asked for one kind of hardware alone, LiteRT refuses to leave a node to the CPU.
static Result create_options(const Request *request) {
    TRY(CALL(CreateOptions, &options));
    TRY(CALL(SetOptionsHardwareAccelerators, options, hardware_of(request)));
    for (uint32_t i = 0; i < request->option_count; i++) {
        void *opaque = NULL;
        TRY(CALL(CreateOpaqueOptions, request->keys[i], request->values[i], keep_text, &opaque));
        TRY(CALL(AddOpaqueOptions, options, opaque));
    }
    return OK;
}

// LiteRT counts XNNPACK as acceleration, and can tell it from other hardware only since 2.3.
static Result check_who_runs(Accelerator accelerator) {
    bool is_accelerated = false;
    TRY(CALL(CompiledModelIsFullyAccelerated, compiled, &is_accelerated));
    if (accelerator == ON_CPU) {
        return is_accelerated ? UNAVAILABLE("this LiteRT can't turn XNNPACK off") : OK;
    }
    if (is_accelerated && accelerator != ON_XNNPACK && lrt.CompiledModelIsNonCpuFullyAccelerated) {
        TRY(CALL(CompiledModelIsNonCpuFullyAccelerated, compiled, &is_accelerated));
    }
    return is_accelerated ? OK : DECLINED(UNKNOWN_NODE, NULL);
}

static Result read_layouts(const Job *job, bool allocate) {
    return CALL(GetCompiledModelOutputTensorLayouts, compiled, 0, job->output_count, layouts,
                allocate);
}

static Result create_buffers(const Job *job) {
    uint32_t inputs = job->input_count;
    for (uint32_t i = 0; i < tensor_count(job); i++) {
        void *needs = NULL;
        TRY(i < inputs ? CALL(GetCompiledModelInputBufferRequirements, compiled, 0, i, &needs)
                       : CALL(GetCompiledModelOutputBufferRequirements, compiled, 0, i - inputs,
                              &needs));
        if (i >= inputs) buffers[i].type.layout = layouts[i - inputs];
        Region region = i < inputs ? job->inputs[i] : job->outputs[i - inputs];
        if (buffer_create(&buffers[i], environment, needs, region).status != STATUS_OK) {
            return UNAVAILABLE("CompiledModel has no buffer for such a tensor");
        }
        handles[i] = buffers[i].handle;
    }
    return OK;
}

static Result compile(const Request *request) {
    const Job *job = request->job;
    buffers = calloc(tensor_count(job) + 1, sizeof *buffers);
    handles = calloc(tensor_count(job) + 1, sizeof *handles);
    layouts = calloc(job->output_count + 1, sizeof *layouts);
    if (!buffers || !handles || !layouts) return LOST(NO_MEMORY);
    TRY(create_model(model_file(request)));
    TRY(read_types(request));
    TRY(create_options(request));
    Result result = CALL(CreateCompiledModel, environment, model, options, &compiled);
    result.is_driver_dead = result.status == STATUS_FAILED && result.code != NODES_WERE_LEFT &&
                            request->accelerator >= ON_GPU;
    TRY(result);
    if (!may_use_cpu(request)) TRY(check_who_runs(request->accelerator));
    TRY(read_layouts(job, hardware_of(request) == CPU));
    TRY(create_buffers(job));
    result.text = buffer_gpu_api(buffers);
    return result;
}

static Result poison(const Request *request, const Run *run) {
    const Job *job = request->job;
    for (uint32_t i = 0; i < job->output_count; i++) {
        TRY(buffer_write(&buffers[job->input_count + i], output_region(job, run, i)));
    }
    return OK;
}

static Result execute(const Request *request, const Run *run) {
    const Job *job = request->job;
    uint32_t inputs = job->input_count, outputs = job->output_count;
    for (uint32_t i = 0; i < inputs; i++) TRY(buffer_write(&buffers[i], job->inputs[i]));
    TRY(CALL(RunCompiledModel, compiled, 0, inputs, handles, outputs, handles + inputs));
    for (uint32_t i = 0; i < outputs; i++) {
        TRY(buffer_read(&buffers[inputs + i], output_region(job, run, i)));
    }
    return read_layouts(job, false);
}

static Words shape_of(uint32_t output) {
    uint32_t rank = layouts[output].rank;
    return (Words){rank < LRT_MAX_RANK ? rank : LRT_MAX_RANK, layouts[output].dimensions};
}

static void release(const Request *request) {
    for (uint32_t i = 0; buffers && i < tensor_count(request->job); i++) {
        if (buffers[i].handle) lrt.DestroyTensorBuffer(buffers[i].handle);
    }
    if (compiled) lrt.DestroyCompiledModel(compiled);
    if (options) lrt.DestroyOptions(options);
    if (model) lrt.DestroyModel(model);
    free(buffers);
    free(handles);
    free(layouts);
    compiled = options = model = NULL;
    buffers = NULL, handles = NULL, layouts = NULL;
}

static Result run_job(Job *job, Parser *parser, const char *batch_path) {
    (void)batch_path;
    static const Api api = {start, compile, poison, execute, shape_of, release};
    return run_stages(&api, job, parser);
}

const Backend LITERT_COMPILED_BACKEND = {
    .name = "litert-compiled",
    .load = load,
    .list = library_describe,
    .run_job = run_job,
};

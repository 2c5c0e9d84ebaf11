#include "backend.h"

#include "cache.h"
#include "core/record.h"
#include "devices.h"
#include "execute.h"
#include "graph.h"
#include "modes.h"
#include "pool.h"

static NnDevice *device;  // It is NULL when jobs are unpinned, and Android chooses where they run.

static Result open_device(Bytes name) {
    device = name.size ? device_named(name) : NULL;
    return device || !name.size ? OK : LOST("NNAPI no longer lists this accelerator");
}

static Result ask_support(const Graph *graph) {
    bool *supported = calloc(graph->operation_count + 1, sizeof *supported);
    if (!supported) return LOST(NO_MEMORY);
    Result result =
        CALL(Model_getSupportedOperationsForDevices, graph->model, &device, 1, supported);
    for (uint32_t i = 0; i < graph->operation_count && result.status == STATUS_OK; i++) {
        if (!supported[i]) result = (Result){.status = STATUS_DECLINED, .code = i};
    }
    free(supported);
    return result;
}

// Takes a job through its stages, and announces each before it starts.
static Result run_stages(const Model *model, Compilation *compilation) {
    Job *job = model->job;
    TRY(mode_check(model, device));
    for (uint32_t i = 0; i < job->pool_count; i++) TRY(pool_open(&job->pools[i]));

    send_word(RECORD_STAGE, STAGE_BUILD);
    for (uint32_t i = 0; i < model->graph_count; i++) TRY(graph_build(&model->graphs[i]));

    if (device) {
        send_word(RECORD_STAGE, STAGE_SUPPORT);
        TRY(ask_support(main_graph(model)));
    }

    send_word(RECORD_STAGE, STAGE_COMPILE);
    TRY(compile(model, compilation));

    send_word(RECORD_STAGE, STAGE_EXECUTE);
    return execute(model, compilation);
}

static Result run_job(Job *job, Parser *parser, const char *batch_path) {
    Model model = model_parse(parser, job);
    TRY(parser_finish(parser));
    cache_locate(batch_path);
    Compilation compilation = {.device = device};
    Result result = run_stages(&model, &compilation);
    // Each object must outlive those that were made from it.
    compilation_free(&model, &compilation);
    for (uint32_t i = model.graph_count; i--;) graph_free(&model.graphs[i]);
    for (uint32_t i = 0; i < job->pool_count; i++) pool_close(&job->pools[i]);
    return result;
}

static Result wait_for_driver(void) { return CALL(Device_wait, device); }

const Backend NNAPI_BACKEND = {
    .name = "nnapi",
    .load = nnapi_load,
    .list = devices_send,
    .open_device = open_device,
    .run_job = run_job,
    .wait = wait_for_driver,
};

#include "replay.h"

#include "execute.h"
#include "graph.h"
#include "modes.h"
#include "pool.h"
#include "record.h"

static Result ask_support(const Graph *graph, NnDevice *device) {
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

static Result run_stages(Job *job, Compilation *compilation) {
    NnDevice *device = compilation->device;
    TRY(mode_check(job, device));
    for (uint32_t i = 0; i < job->pool_count; i++) TRY(pool_open(&job->pools[i]));

    send_word(RECORD_STAGE, STAGE_BUILD);
    for (uint32_t i = 0; i < job->graph_count; i++) TRY(graph_build(&job->graphs[i]));
    const Graph *main_graph = &job->graphs[job->graph_count - 1];

    if (device) {
        send_word(RECORD_STAGE, STAGE_SUPPORT);
        TRY(ask_support(main_graph, device));
    }

    send_word(RECORD_STAGE, STAGE_COMPILE);
    TRY(compile(job, compilation));

    send_word(RECORD_STAGE, STAGE_EXECUTE);
    return execute(job, compilation);
}

Result replay(Job *job, NnDevice *device) {
    Compilation compilation = {.device = device};
    Result result = run_stages(job, &compilation);
    // Each thing must outlive those that were made from it.
    compilation_free(job, &compilation);
    for (uint32_t i = job->graph_count; i--;) graph_free(&job->graphs[i]);
    for (uint32_t i = 0; i < job->pool_count; i++) pool_close(&job->pools[i]);
    return result;
}

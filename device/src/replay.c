#include "replay.h"

#include "execute.h"
#include "graph.h"
#include "pool.h"
#include "record.h"

static Result ask_support(const Graph *graph, NnDevice *device) {
    bool *supported = calloc(graph->operation_count + 1, sizeof *supported);
    if (!supported) return LOST("the phone has no memory for this model");
    Result result =
        CALL(Model_getSupportedOperationsForDevices, graph->model, &device, 1, supported);
    for (uint32_t i = 0; i < graph->operation_count && result.status == STATUS_OK; i++) {
        if (!supported[i]) result = (Result){.status = STATUS_DECLINED, .code = i};
    }
    free(supported);
    return result;
}

static Result compile(NnModel *model, NnDevice *device, NnCompilation **compilation) {
    // Only createForDevices keeps Android from falling back on its CPU.
    TRY(device ? CALL(Compilation_createForDevices, model, &device, 1, compilation)
               : CALL(Compilation_create, model, compilation));
    return CALL(Compilation_finish, *compilation);
}

static Result run_stages(Job *job, NnDevice *device, NnCompilation **compilation) {
    for (uint32_t i = 0; i < job->pool_count; i++) TRY(pool_open(&job->pools[i]));

    send_word(RECORD_STAGE, STAGE_BUILD);
    for (uint32_t i = 0; i < job->graph_count; i++) TRY(graph_build(&job->graphs[i]));
    const Graph *main_graph = &job->graphs[job->graph_count - 1];

    if (device) {
        send_word(RECORD_STAGE, STAGE_SUPPORT);
        TRY(ask_support(main_graph, device));
    }

    send_word(RECORD_STAGE, STAGE_COMPILE);
    TRY(compile(main_graph->model, device, compilation));

    send_word(RECORD_STAGE, STAGE_EXECUTE);
    return execute(job, *compilation);
}

Result replay(Job *job, NnDevice *device) {
    NnCompilation *compilation = NULL;
    Result result = run_stages(job, device, &compilation);
    // Each thing must outlive those that were made from it.
    if (compilation) nnapi.Compilation_free(compilation);
    for (uint32_t i = job->graph_count; i--;) graph_free(&job->graphs[i]);
    for (uint32_t i = 0; i < job->pool_count; i++) pool_close(&job->pools[i]);
    return result;
}

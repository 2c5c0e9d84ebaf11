#include "stages.h"

#include "core/guards.h"
#include "core/log.h"
#include "core/outputs.h"
#include "core/record.h"
#include "core/timing.h"

enum { ALIGNMENT = 64 };  // LiteRT demands this of a tensor's memory.

Result status_of(int status, const char *function) {
    return status ? (Result){.status = STATUS_FAILED, .code = status, .text = function} : OK;
}

// XNNPACK may read a little past the end of a tensor, so each pool has room to spare.
static Result open_pool(Pool *pool) {
    if (pool->size <= UINT32_MAX - 2 * ALIGNMENT) {
        pool->handle = calloc(1, pool->size + 2 * ALIGNMENT);
    }
    if (!pool->handle) return LOST(NO_MEMORY);
    pool->mapped = (uint8_t *)pool->handle + -(uintptr_t)pool->handle % ALIGNMENT;
    return OK;
}

static void send_outputs(const Api *api, const Job *job, const Run *run) {
    for (uint32_t i = 0; i < job->output_count; i++) {
        Words shape = api->shape_of(i);
        record_begin(RECORD_OUTPUT);
        record_word(shape.count);
        record_bytes(shape.items, shape.count * sizeof *shape.items);
        record_send();
        send_data(output_region(job, run, i), (Bytes){0});
    }
}

static Result run_first(const Api *api, const Request *request, Duration compiling) {
    const Job *job = request->job;
    guards_lay(job, 0);
    Result result = api->poison(request, job->runs);
    Stopwatch watch = stopwatch_start();
    if (result.status == STATUS_OK) result = api->execute(request, job->runs);
    if (result.status == STATUS_OK) {
        send_times(compiling, stopwatch_read(watch), UNKNOWN_TIME, UNKNOWN_TIME);
        send_outputs(api, job, job->runs);
    }
    guards_check(job, 0);
    return result;
}

static Result run_repeat(const Api *api, const Request *request, uint32_t index) {
    const Job *job = request->job;
    if (request->is_stateful) {
        api->release(request);
        TRY(api->start(request));
        TRY(api->compile(request));
    }
    guards_lay(job, index);
    Result result = api->poison(request, &job->runs[index]);
    if (result.status == STATUS_OK) result = api->execute(request, &job->runs[index]);
    if (result.status != STATUS_OK && result.status != STATUS_FAILED) return result;
    send_word(RECORD_REPEAT, result.code);
    if (result.status == STATUS_OK) {
        send_outputs(api, job, &job->runs[index]);
    } else {
        log_send_tail();
    }
    guards_check(job, index);
    return OK;
}

typedef struct {
    const Api *api;
    const Request *request;
} Loaded;

static Result run_timed(void *context, Duration *taken) {
    const Loaded *loaded = context;
    Stopwatch watch = stopwatch_start();
    Result result = loaded->api->execute(loaded->request, loaded->request->job->runs);
    *taken = stopwatch_read(watch);
    return result;
}

static Result run_all_timed(const Api *api, const Request *request) {
    Result result = time_executions(request->job, run_timed, &(Loaded){api, request});
    if (result.status != STATUS_FAILED) return result;
    // Variables go on from one timed execution to the next, and may come to be invalid.
    send_word(RECORD_TIMED_ERROR, request->is_stateful ? 0 : result.code);
    log_send_tail();
    return OK;
}

static Result run(const Api *api, const Request *request) {
    const Job *job = request->job;
    for (uint32_t i = 0; i < job->pool_count; i++) TRY(open_pool(&job->pools[i]));
    memcpy(region_start(model_file(request)), job->constants->value.data, model_file(request).size);
    // A crash while the accelerator starts counts against no job but one that asks only for that.
    bool only_starts = request->last_stage < STAGE_COMPILE;
    if (only_starts) send_word(RECORD_STAGE, STAGE_BUILD);
    TRY(api->start(request));
    if (only_starts) return UNAVAILABLE("it started");

    send_word(RECORD_STAGE, STAGE_BUILD);
    send_word(RECORD_STAGE, STAGE_COMPILE);
    Stopwatch watch = stopwatch_start();
    Result compiled = api->compile(request);
    Duration compiling = stopwatch_read(watch);
    TRY(compiled);
    if (request->last_stage < STAGE_EXECUTE) return UNAVAILABLE("it compiled");

    send_word(RECORD_STAGE, STAGE_EXECUTE);
    Result result = run_first(api, request, compiling);
    // A failure can leave a GPU or an NPU unusable for this process, and so for the later jobs.
    result.is_driver_dead = result.status == STATUS_FAILED && request->accelerator >= ON_GPU;
    TRY(result);
    for (uint32_t i = 1; i < job->run_count; i++) TRY(run_repeat(api, request, i));
    TRY(run_all_timed(api, request));
    return compiled;  // Its text names the GPU's API.
}

Result run_stages(const Api *api, Job *job, Parser *parser) {
    Request request = request_parse(parser, job);
    TRY(parser_finish(parser));
    Result result = run(api, &request);
    api->release(&request);
    for (uint32_t i = 0; i < job->pool_count; i++) free(job->pools[i].handle);
    return result;
}

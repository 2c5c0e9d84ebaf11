#include "execute.h"

#include "core/guards.h"
#include "core/log.h"
#include "core/outputs.h"
#include "core/record.h"
#include "core/timing.h"
#include "devices.h"
#include "execution.h"
#include "pool.h"

enum { DURATION_ON_HARDWARE, DURATION_IN_DRIVER };

// A Series holds what the runs of one job have in common, and how the latest run went.
typedef struct {
    const Model *model;
    const Job *job;
    const Compilation *compilation;
    NnBurst *burst;
    NnExecution *execution;  // It outlives a run only in the reusable mode.
    NnExecution *earlier;    // A fenced execution waits for this one.
    Result computed;
    Duration duration;
    Bytes *first_outputs;
} Series;

static void release(Series *series) {
    if (series->execution) nnapi.Execution_free(series->execution);
    if (series->earlier) nnapi.Execution_free(series->earlier);
    series->execution = series->earlier = NULL;
}

// Moves the guarded pools, to catch a driver that keeps using the memory that it was given first.
static Result renew_pools(const Job *job) {
    for (uint32_t i = 0; i < job->pool_count; i++) {
        if (job->pools[i].is_guarded) TRY(pool_renew(&job->pools[i]));
    }
    return OK;
}

// Android 8.1's Event_wait returns success whatever happened, so only untouched outputs show a
// failure. The answer itself may equal the poison: then an execution over another poison gives it.
static Result find_hidden_failure(Series *series, uint32_t index) {
    const Job *job = series->job;
    const Run *run = &job->runs[index];
    bool is_android_8 = !nnapi.Model_relaxComputationFloat32toFloat16;
    if (!is_android_8 || !outputs_hold_poison(job, run)) return OK;
    release(series);
    for (uint32_t i = 0; i < job->output_count; i++) {
        memset(region_start(job->outputs[i]), ~run->poisons[i], run->sizes[i]);
    }
    TRY(execution_create(series->model, run, job->outputs, series->compilation->handle,
                         &series->execution));
    TRY(execution_compute(series->model->mode, series->execution, NULL, NULL));
    if (outputs_hold_poison(job, run)) return OK;
    return (Result){.status = STATUS_FAILED, .code = NN_OP_FAILED, .text = ""};
}

// Executes one run, and leaves the driver's answer in `computed`. It fails only if the driver
// couldn't be asked.
static Result compute(Series *series, uint32_t index, bool measure) {
    const Job *job = series->job;
    const Run *run = &job->runs[index];
    NnCompilation *compilation = series->compilation->handle;
    Mode mode = series->model->mode;
    bool is_last_repeat = index > 0 && index == job->run_count - 1;
    if (mode != MODE_REUSABLE || index == 0) release(series);
    if (mode != MODE_REUSABLE && is_last_repeat) TRY(renew_pools(job));
    guards_lay(job, index);
    if (!series->execution) {
        TRY(execution_create(series->model, run, job->outputs, compilation, &series->execution));
        if (measure) (void)CALL(Execution_setMeasureTiming, series->execution, true);
    }
    // Ahead of any other run, an extra execution would turn a stale answer into the right one.
    if (mode == MODE_FENCED && is_last_repeat) {
        TRY(execution_create(series->model, run, job->spares, compilation, &series->earlier));
    }
    Stopwatch watch = stopwatch_start();
    series->computed = execution_compute(mode, series->execution, series->burst, series->earlier);
    series->duration = stopwatch_read(watch);
    if (series->computed.status == STATUS_OK) series->computed = find_hidden_failure(series, index);
    return series->computed.status == STATUS_UNAVAILABLE ? series->computed : OK;
}

static bool succeeds(Series *series, bool measure) {
    return compute(series, 0, measure).status == STATUS_OK && series->computed.status == STATUS_OK;
}

static uint64_t duration(const Series *series, int32_t code, bool measured) {
    uint64_t nanoseconds = UNKNOWN_TIME;  // NNAPI has the same number for that.
    if (measured) (void)CALL(Execution_getDuration, series->execution, code, &nanoseconds);
    return nanoseconds;
}

// Copies a first output. If memory is short the data is NULL, and each repeat is sent in full.
static Bytes copy_of(Region region) {
    uint8_t *copy = calloc(1, region.size);
    if (copy) memcpy(copy, region_start(region), region.size);
    return (Bytes){region.size, copy};
}

static Result send_outputs(Series *series, uint32_t index) {
    const Job *job = series->job;
    for (uint32_t i = 0; i < job->output_count; i++) {
        Region region = output_region(job, &job->runs[index], i);
        TRY(send_shape(series->execution, i));
        if (series->computed.status != STATUS_OK) continue;
        send_data(region, series->first_outputs[i]);
        if (index == 0 && job->run_count > 1) series->first_outputs[i] = copy_of(region);
    }
    return OK;
}

static Result run_first(Series *series, bool measure) {
    TRY(compute(series, 0, measure));
    Result result = series->computed;
    if (result.status == STATUS_OK) {
        uint64_t in_driver = duration(series, DURATION_IN_DRIVER, measure);
        send_times(series->compilation->duration, series->duration, in_driver,
                   duration(series, DURATION_ON_HARDWARE, measure));
        result = send_outputs(series, 0);
    }
    guards_check(series->job, 0);
    return result;
}

// Does the first run with the driver's timing on. The runtime fails an execution whose durations
// make no sense, which is no fault of the model, so timing is turned off for such a driver.
static Result run_first_measured(Series *series) {
    static bool measuring_fails;
    NnDevice *device = series->compilation->device;
    bool measure = device && !measuring_fails && !device_is_older(device, NN_LEVEL_3);
    Result result = run_first(series, measure);
    if (!measure || !failed_with(series->computed, NN_OP_FAILED)) return result;
    measuring_fails = succeeds(series, false) && !succeeds(series, true);
    return measuring_fails ? run_first(series, false) : result;
}

static Result run_repeat(Series *series, uint32_t index) {
    TRY(compute(series, index, false));
    Result computed = series->computed;
    if (computed.is_driver_dead) return computed;
    send_word(RECORD_REPEAT, computed.code);
    if (computed.status == STATUS_OK || failed_with(computed, NN_OUTPUT_INSUFFICIENT_SIZE)) {
        TRY(send_outputs(series, index));
    } else {
        log_send_tail();
    }
    guards_check(series->job, index);
    return OK;
}

static Result run_timed(void *context, Duration *taken) {
    Series *series = context;
    const Job *job = series->job;
    if (series->model->mode != MODE_REUSABLE) {
        release(series);
        TRY(execution_create(series->model, job->runs, job->outputs, series->compilation->handle,
                             &series->execution));
    }
    Stopwatch watch = stopwatch_start();
    Result result = execution_compute(series->model->mode, series->execution, series->burst, NULL);
    *taken = stopwatch_read(watch);
    return result;
}

static Result run_all(Series *series) {
    if (series->model->mode == MODE_BURST) {
        TRY(CALL(Burst_create, series->compilation->handle, &series->burst));
    }
    TRY(run_first_measured(series));
    for (uint32_t i = 1; i < series->job->run_count; i++) TRY(run_repeat(series, i));
    Result timed = time_executions(series->job, run_timed, series);
    if (timed.status != STATUS_FAILED || timed.is_driver_dead) return timed;
    send_word(RECORD_TIMED_ERROR, timed.code);
    log_send_tail();
    return OK;
}

Result execute(const Model *model, const Compilation *compilation) {
    const Job *job = model->job;
    Series series = {.model = model, .job = job, .compilation = compilation};
    series.first_outputs = calloc(job->output_count + 1, sizeof(Bytes));
    if (!series.first_outputs) return LOST(NO_MEMORY);
    Result result = run_all(&series);
    release(&series);
    if (series.burst) nnapi.Burst_free(series.burst);
    for (uint32_t i = 0; i < job->output_count; i++) free((void *)series.first_outputs[i].data);
    free(series.first_outputs);
    return result;
}

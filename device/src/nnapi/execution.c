#include "execution.h"

#include "core/record.h"

static Result set_input(NnExecution *execution, uint32_t index, const Model *model) {
    Region region = model->job->inputs[index];
    if (!region.pool) return CALL(Execution_setInput, execution, index, NULL, NULL, 0);
    const InputType *input = &model->input_types[index];
    const NnOperandType *type = input->is_given ? &input->type : NULL;
    if (!region.pool->is_shared) {
        return CALL(Execution_setInput, execution, index, type, region_start(region), region.size);
    }
    return CALL(Execution_setInputFromMemory, execution, index, type, region.pool->handle,
                region.offset, region.size);
}

static Result set_output(NnExecution *execution, uint32_t index, Region region, uint32_t size) {
    if (!region.pool->is_shared) {
        return CALL(Execution_setOutput, execution, index, NULL, region_start(region), size);
    }
    return CALL(Execution_setOutputFromMemory, execution, index, NULL, region.pool->handle,
                region.offset, size);
}

Result execution_create(const Model *model, const Run *run, const Region *outputs,
                        NnCompilation *compilation, NnExecution **execution) {
    const Job *job = model->job;
    TRY(CALL(Execution_create, compilation, execution));
    if (model->mode == MODE_REUSABLE) TRY(CALL(Execution_setReusable, *execution, true));
    for (uint32_t i = 0; i < job->input_count; i++) TRY(set_input(*execution, i, model));
    for (uint32_t i = 0; i < job->output_count; i++) {
        TRY(set_output(*execution, i, outputs[i], run->sizes[i]));
    }
    return OK;
}

static Result await(NnEvent *event) {
    Result result = CALL(Event_wait, event);
    nnapi.Event_free(event);
    return result;
}

static Result compute_async(NnExecution *execution) {
    NnEvent *event = NULL;
    TRY(CALL(Execution_startCompute, execution, &event));
    return await(event);
}

static Result start_fenced(NnExecution *execution, NnEvent *after, NnEvent **event) {
    return CALL(Execution_startComputeWithDependencies, execution, after ? &after : NULL,
                after != NULL, 0, event);
}

static Result compute_fenced(NnExecution *execution, NnExecution *earlier) {
    NnEvent *dependency = NULL, *event = NULL;
    if (earlier) TRY(start_fenced(earlier, NULL, &dependency));
    Result result = start_fenced(execution, dependency, &event);
    if (result.status == STATUS_OK) result = await(event);
    if (dependency) TRY(await(dependency));
    return result;
}

Result execution_compute(Mode mode, NnExecution *execution, NnBurst *burst, NnExecution *earlier) {
    if (mode == MODE_BURST) return CALL(Execution_burstCompute, execution, burst);
    if (mode == MODE_FENCED) return compute_fenced(execution, earlier);
    if (mode == MODE_ASYNC || !nnapi.Execution_compute) return compute_async(execution);
    return CALL(Execution_compute, execution);
}

// When a buffer was too small, the shape queries return that code too, but they still answer.
static Result answered(Result query) {
    return failed_with(query, NN_OUTPUT_INSUFFICIENT_SIZE) ? OK : query;
}

Result send_shape(NnExecution *execution, uint32_t index) {
    static uint32_t dimensions[MAX_RANK];
    record_begin(RECORD_OUTPUT);
    if (nnapi.Execution_getOutputOperandRank) {
        uint32_t rank = 0;
        TRY(answered(CALL(Execution_getOutputOperandRank, execution, index, &rank)));
        if (rank > MAX_RANK) return LOST("an output has more dimensions than the shim can hold");
        if (rank) {
            TRY(answered(CALL(Execution_getOutputOperandDimensions, execution, index, dimensions)));
        }
        record_word(rank);
        record_bytes(dimensions, rank * sizeof *dimensions);
    }
    record_send();
    return OK;
}

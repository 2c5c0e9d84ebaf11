#include "execution.h"

static Result set_input(NnExecution *execution, uint32_t index, const Input *input) {
    if (input->kind == INPUT_OMITTED) {
        return CALL(Execution_setInput, execution, index, NULL, NULL, 0);
    }
    const NnOperandType *type = input->kind == INPUT_WITH_TYPE ? &input->type : NULL;
    Region region = input->region;
    if (!region.pool->is_shared) {
        return CALL(Execution_setInput, execution, index, type, region_start(region), region.size);
    }
    return CALL(Execution_setInputFromMemory, execution, index, type, region.pool->memory,
                region.offset, region.size);
}

static Result set_output(NnExecution *execution, uint32_t index, Region region, uint32_t size) {
    if (!region.pool->is_shared) {
        return CALL(Execution_setOutput, execution, index, NULL, region_start(region), size);
    }
    return CALL(Execution_setOutputFromMemory, execution, index, NULL, region.pool->memory,
                region.offset, size);
}

Result execution_create(const Job *job, const Run *run, const Region *outputs,
                        NnCompilation *compilation, NnExecution **execution) {
    TRY(CALL(Execution_create, compilation, execution));
    if (job->mode == MODE_REUSABLE) TRY(CALL(Execution_setReusable, *execution, true));
    for (uint32_t i = 0; i < job->input_count; i++) TRY(set_input(*execution, i, &job->inputs[i]));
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

#include "execute.h"

#include "record.h"

static Result set_input(NnExecution *execution, uint32_t index, const Input *input) {
    if (input->kind == INPUT_OMITTED) {
        return CALL(Execution_setInput, execution, index, NULL, NULL, 0);
    }
    const NnOperandType *type = input->kind == INPUT_WITH_TYPE ? &input->type : NULL;
    return CALL(Execution_setInputFromMemory, execution, index, type, input->region.pool->memory,
                input->region.offset, input->region.size);
}

static Result set_output(NnExecution *execution, uint32_t index, const Region *output) {
    return CALL(Execution_setOutputFromMemory, execution, index, NULL, output->pool->memory,
                output->offset, output->size);
}

static Result compute(NnExecution *execution) {
    if (nnapi.Execution_compute) return CALL(Execution_compute, execution);
    NnEvent *event = NULL;
    TRY(CALL(Execution_startCompute, execution, &event));
    Result result = CALL(Event_wait, event);
    nnapi.Event_free(event);
    return result;
}

// Before API 29 there is no asking, and an empty record means the shape that the model declares.
static Result send_shape(NnExecution *execution, uint32_t index) {
    record_begin(RECORD_OUTPUT);
    if (nnapi.Execution_getOutputOperandRank) {
        uint32_t rank = 0, dimensions[MAX_RANK];
        TRY(CALL(Execution_getOutputOperandRank, execution, index, &rank));
        if (rank > MAX_RANK) return LOST("an output has more dimensions than the shim can hold");
        if (rank) TRY(CALL(Execution_getOutputOperandDimensions, execution, index, dimensions));
        record_word(rank);
        record_bytes(dimensions, rank * sizeof *dimensions);
    }
    record_send();
    return OK;
}

static void send_data(const Region *region) {
    const uint8_t *data = region->pool->mapped + region->offset;
    for (uint32_t left = region->size; left;) {
        uint32_t size = left < MAX_PAYLOAD ? left : MAX_PAYLOAD;
        record_begin(RECORD_DATA);
        record_bytes(data, size);
        record_send();
        data += size;
        left -= size;
    }
}

static Result run(const Job *job, NnExecution *execution) {
    for (uint32_t i = 0; i < job->input_count; i++) {
        TRY(set_input(execution, i, &job->inputs[i]));
    }
    for (uint32_t i = 0; i < job->output_count; i++) {
        TRY(set_output(execution, i, &job->outputs[i]));
    }
    TRY(compute(execution));
    for (uint32_t i = 0; i < job->output_count; i++) {
        TRY(send_shape(execution, i));
        send_data(&job->outputs[i]);
    }
    return OK;
}

Result execute(const Job *job, NnCompilation *compilation) {
    NnExecution *execution = NULL;
    TRY(CALL(Execution_create, compilation, &execution));
    Result result = run(job, execution);
    nnapi.Execution_free(execution);
    return result;
}

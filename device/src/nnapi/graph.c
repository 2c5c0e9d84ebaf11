#include "graph.h"

static Result set_from_pool(NnModel *model, uint32_t index, const Constant *constant) {
    Region region = constant->region;
    memcpy(region_start(region), constant->value.data, constant->value.size);
    if (!region.pool->is_shared) {
        return CALL(Model_setOperandValue, model, index, region_start(region), region.size);
    }
    return CALL(Model_setOperandValueFromMemory, model, index, region.pool->handle, region.offset,
                region.size);
}

static Result set_value(NnModel *model, uint32_t index, const Operand *operand) {
    switch (operand->source) {
        case SOURCE_VARIABLE:
            return OK;
        case SOURCE_OMITTED:
            return CALL(Model_setOperandValue, model, index, NULL, 0);
        case SOURCE_COPY:
            return CALL(Model_setOperandValue, model, index, operand->value.data,
                        operand->value.size);
        case SOURCE_POOL:
            return set_from_pool(model, index, operand->constant);
        case SOURCE_GRAPH:
            return CALL(Model_setOperandValueFromModel, model, index, operand->graph->model);
    }
    __builtin_unreachable();
}

static Result add_operand(NnModel *model, uint32_t index, const Operand *operand) {
    TRY(CALL(Model_addOperand, model, &operand->type));
    if (operand->channels.count) {
        TRY(CALL(Model_setOperandSymmPerChannelQuantParams, model, index, &operand->channels));
    }
    return set_value(model, index, operand);
}

static Result add_operation(NnModel *model, const Operation *operation) {
    return CALL(Model_addOperation, model, operation->code, operation->inputs.count,
                operation->inputs.items, operation->outputs.count, operation->outputs.items);
}

Result graph_build(Graph *graph) {
    TRY(CALL(Model_create, &graph->model));
    NnModel *model = graph->model;
    for (uint32_t i = 0; i < graph->operand_count; i++) {
        TRY(add_operand(model, i, &graph->operands[i]));
    }
    for (uint32_t i = 0; i < graph->operation_count; i++) {
        TRY(add_operation(model, &graph->operations[i]));
    }
    TRY(CALL(Model_identifyInputsAndOutputs, model, graph->inputs.count, graph->inputs.items,
             graph->outputs.count, graph->outputs.items));
    if (graph->relaxed) TRY(CALL(Model_relaxComputationFloat32toFloat16, model, true));
    return CALL(Model_finish, model);
}

void graph_free(Graph *graph) {
    if (graph->model) nnapi.Model_free(graph->model);
}

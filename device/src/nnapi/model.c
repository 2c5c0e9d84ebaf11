#include "model.h"

static void parse_type(Parser *parser, NnOperandType *type) {
    type->code = parse_word(parser);
    uint32_t scale = parse_word(parser);
    memcpy(&type->scale, &scale, sizeof scale);
    type->zero_point = parse_word(parser);
    Words dimensions = parse_words(parser);
    type->rank = dimensions.count;
    type->dimensions = dimensions.items;
}

static void parse_operand(Parser *parser, const Model *model, Operand *operand,
                          uint32_t earlier_graphs) {
    parse_type(parser, &operand->type);
    uint32_t dimension = parse_word(parser);
    Words scales = parse_words(parser);
    operand->channels = (NnChannelScales){dimension, scales.count, (const float *)scales.items};
    operand->source = parse_word(parser);
    parser_check(parser, operand->source <= SOURCE_GRAPH);
    if (operand->source == SOURCE_COPY) operand->value = parse_bytes(parser);
    if (operand->source == SOURCE_POOL) {
        uint32_t index = parse_word(parser);
        if (parser_check(parser, index < model->job->constant_count)) {
            operand->constant = &model->job->constants[index];
        }
    }
    if (operand->source == SOURCE_GRAPH) {
        uint32_t graph = parse_word(parser);
        if (parser_check(parser, graph < earlier_graphs)) operand->graph = &model->graphs[graph];
    }
}

static void parse_operation(Parser *parser, Operation *operation) {
    operation->code = parse_word(parser);
    operation->inputs = parse_words(parser);
    operation->outputs = parse_words(parser);
}

static void parse_graph(Parser *parser, const Model *model, uint32_t index) {
    Graph *graph = &model->graphs[index];
    graph->operands = parse_array(parser, &graph->operand_count, sizeof(Operand));
    for (uint32_t i = 0; i < graph->operand_count; i++) {
        parse_operand(parser, model, &graph->operands[i], index);
    }
    graph->operations = parse_array(parser, &graph->operation_count, sizeof(Operation));
    for (uint32_t i = 0; i < graph->operation_count; i++) {
        parse_operation(parser, &graph->operations[i]);
    }
    graph->inputs = parse_words(parser);
    graph->outputs = parse_words(parser);
    graph->relaxed = parse_word(parser);
}

static InputType *parse_input_types(Parser *parser, const Job *job) {
    uint32_t count = 0;
    InputType *types = parse_array(parser, &count, sizeof(InputType));
    for (uint32_t i = 0; i < count; i++) {
        types[i].is_given = parse_word(parser);
        if (types[i].is_given) parse_type(parser, &types[i].type);
    }
    parser_check(parser, count == job->input_count);
    return types;
}

Model model_parse(Parser *parser, Job *job) {
    Model model = {.job = job, .mode = parse_word(parser)};
    parser_check(parser, model.mode < MODE_COUNT);
    parser_check(parser, job->spare_count == (model.mode == MODE_FENCED ? job->output_count : 0));
    model.preference = parse_word(parser);
    model.has_open_outputs = parse_word(parser);
    model.graphs = parse_array(parser, &model.graph_count, sizeof(Graph));
    for (uint32_t i = 0; i < model.graph_count; i++) parse_graph(parser, &model, i);
    parser_check(parser, model.graph_count);
    model.input_types = parse_input_types(parser, job);
    return model;
}

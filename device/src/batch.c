#include "batch.h"

typedef struct Allocation {
    struct Allocation *next;
    uint64_t items[];
} Allocation;

// After an error every read gives zero, so the parser ends without a check at each step.
typedef struct {
    Job *job;
    Bytes rest;
    const char *error;
} Parser;

static bool check(Parser *parser, bool condition) {
    if (!condition && !parser->error) parser->error = "the batch file is corrupt";
    return !parser->error;
}

static const void *take_words(Parser *parser, uint32_t count) {
    if (!check(parser, count <= parser->rest.size / 4)) return NULL;
    const void *words = parser->rest.data;
    parser->rest.data += count * 4;
    parser->rest.size -= count * 4;
    return words;
}

static uint32_t parse_word(Parser *parser) {
    const uint32_t *word = take_words(parser, 1);
    return word ? *word : 0;
}

static Words parse_words(Parser *parser) {
    uint32_t count = parse_word(parser);
    const uint32_t *items = take_words(parser, count);
    return items && count ? (Words){count, items} : (Words){0};
}

static Bytes parse_bytes(Parser *parser) {
    uint32_t size = parse_word(parser);
    const uint8_t *data = take_words(parser, size / 4 + (size % 4 != 0));
    return data ? (Bytes){size, data} : (Bytes){0};
}

// Reads a count, and gives zeroed room for that many items.
static void *parse_array(Parser *parser, uint32_t *count, size_t item_size) {
    uint32_t wanted = parse_word(parser);
    if (!check(parser, wanted <= parser->rest.size / 4)) return NULL;
    uint64_t size = sizeof(Allocation) + (uint64_t)wanted * item_size;
    Allocation *allocation = size == (size_t)size ? calloc(1, size) : NULL;
    if (!allocation) {
        parser->error = NO_MEMORY;
        return NULL;
    }
    allocation->next = parser->job->allocations;
    parser->job->allocations = allocation;
    *count = wanted;
    return allocation->items;
}

static void parse_pool(Parser *parser, Pool *pool) {
    pool->size = parse_word(parser);
    pool->is_shared = parse_word(parser);
    pool->is_guarded = parse_word(parser);
    check(parser, pool->size);
}

static void parse_region(Parser *parser, Region *region) {
    uint32_t pool = parse_word(parser);
    region->offset = parse_word(parser);
    region->size = parse_word(parser);
    if (!check(parser, pool < parser->job->pool_count)) return;
    region->pool = &parser->job->pools[pool];
    check(parser, (uint64_t)region->offset + region->size <= region->pool->size);
}

static Region *parse_regions(Parser *parser, uint32_t *count) {
    Region *regions = parse_array(parser, count, sizeof(Region));
    for (uint32_t i = 0; i < *count; i++) parse_region(parser, &regions[i]);
    return regions;
}

// The job's value of this index, which must fill `region` exactly.
static Bytes value_for(Parser *parser, uint32_t index, Region region) {
    const Job *job = parser->job;
    bool fits = index < job->value_count && job->values[index].size == region.size;
    return check(parser, fits) ? job->values[index] : (Bytes){0};
}

static void parse_type(Parser *parser, NnOperandType *type) {
    type->code = parse_word(parser);
    uint32_t scale = parse_word(parser);
    memcpy(&type->scale, &scale, sizeof scale);
    type->zero_point = parse_word(parser);
    Words dimensions = parse_words(parser);
    type->rank = dimensions.count;
    type->dimensions = dimensions.items;
}

static void parse_operand(Parser *parser, Operand *operand, uint32_t earlier_graphs) {
    parse_type(parser, &operand->type);
    uint32_t dimension = parse_word(parser);
    Words scales = parse_words(parser);
    operand->channels = (NnChannelScales){dimension, scales.count, (const float *)scales.items};
    operand->source = parse_word(parser);
    check(parser, operand->source <= SOURCE_GRAPH);
    if (operand->source == SOURCE_COPY) operand->value = parse_bytes(parser);
    if (operand->source == SOURCE_POOL) {
        parse_region(parser, &operand->region);
        operand->value = value_for(parser, parse_word(parser), operand->region);
    }
    if (operand->source == SOURCE_GRAPH) {
        uint32_t graph = parse_word(parser);
        if (check(parser, graph < earlier_graphs)) operand->graph = &parser->job->graphs[graph];
    }
}

static void parse_operation(Parser *parser, Operation *operation) {
    operation->code = parse_word(parser);
    operation->inputs = parse_words(parser);
    operation->outputs = parse_words(parser);
}

static void parse_graph(Parser *parser, Graph *graph, uint32_t earlier_graphs) {
    graph->operands = parse_array(parser, &graph->operand_count, sizeof(Operand));
    for (uint32_t i = 0; i < graph->operand_count; i++) {
        parse_operand(parser, &graph->operands[i], earlier_graphs);
    }
    graph->operations = parse_array(parser, &graph->operation_count, sizeof(Operation));
    for (uint32_t i = 0; i < graph->operation_count; i++) {
        parse_operation(parser, &graph->operations[i]);
    }
    graph->inputs = parse_words(parser);
    graph->outputs = parse_words(parser);
    graph->relaxed = parse_word(parser);
}

static void parse_input(Parser *parser, Input *input) {
    input->kind = parse_word(parser);
    check(parser, input->kind <= INPUT_WITH_TYPE);
    if (input->kind == INPUT_WITH_TYPE) parse_type(parser, &input->type);
    if (input->kind != INPUT_OMITTED) parse_region(parser, &input->region);
}

static void parse_run(Parser *parser, Run *run) {
    const Job *job = parser->job;
    run->values = take_words(parser, job->input_count);
    run->sizes = take_words(parser, job->output_count);
    run->poisons = take_words(parser, job->output_count);
    for (uint32_t i = 0; !parser->error && i < job->input_count; i++) {
        const Input *input = &job->inputs[i];
        if (input->kind != INPUT_OMITTED) value_for(parser, run->values[i], input->region);
    }
    for (uint32_t i = 0; !parser->error && i < job->output_count; i++) {
        check(parser, run->sizes[i] <= job->outputs[i].size);
        if (i < job->spare_count) check(parser, run->sizes[i] <= job->spares[i].size);
    }
}

Result job_parse(Job *job, Bytes encoded) {
    *job = (Job){0};
    Parser parser = {.job = job, .rest = encoded};
    job->mode = parse_word(&parser);
    check(&parser, job->mode < MODE_COUNT);
    job->preference = parse_word(&parser);
    job->has_open_outputs = parse_word(&parser);
    job->values = parse_array(&parser, &job->value_count, sizeof(Bytes));
    for (uint32_t i = 0; i < job->value_count; i++) job->values[i] = parse_bytes(&parser);
    job->pools = parse_array(&parser, &job->pool_count, sizeof(Pool));
    for (uint32_t i = 0; i < job->pool_count; i++) parse_pool(&parser, &job->pools[i]);
    job->graphs = parse_array(&parser, &job->graph_count, sizeof(Graph));
    for (uint32_t i = 0; i < job->graph_count; i++) parse_graph(&parser, &job->graphs[i], i);
    job->inputs = parse_array(&parser, &job->input_count, sizeof(Input));
    for (uint32_t i = 0; i < job->input_count; i++) parse_input(&parser, &job->inputs[i]);
    job->outputs = parse_regions(&parser, &job->output_count);
    job->spares = parse_regions(&parser, &job->spare_count);
    check(&parser, job->spare_count == (job->mode == MODE_FENCED ? job->output_count : 0));
    job->runs = parse_array(&parser, &job->run_count, sizeof(Run));
    for (uint32_t i = 0; i < job->run_count; i++) parse_run(&parser, &job->runs[i]);
    check(&parser, job->graph_count && job->run_count && !parser.rest.size);
    return parser.error ? LOST(parser.error) : OK;
}

void job_free(Job *job) {
    while (job->allocations) {
        Allocation *allocation = job->allocations;
        job->allocations = allocation->next;
        free(allocation);
    }
}

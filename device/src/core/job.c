#include "job.h"

static Pool parse_pool(Parser *parser) {
    Pool pool = {.size = parse_word(parser)};
    pool.is_shared = parse_word(parser);
    pool.is_guarded = parse_word(parser);
    parser_check(parser, pool.size);
    return pool;
}

static Region parse_region(Parser *parser, const Job *job) {
    uint32_t pool = parse_word(parser);
    Region region = {.offset = parse_word(parser)};
    region.size = parse_word(parser);
    if (!parser_check(parser, pool < job->pool_count)) return region;
    region.pool = &job->pools[pool];
    parser_check(parser, (uint64_t)region.offset + region.size <= region.pool->size);
    return region;
}

static Region *parse_regions(Parser *parser, const Job *job, uint32_t *count) {
    Region *regions = parse_array(parser, count, sizeof(Region));
    for (uint32_t i = 0; i < *count; i++) regions[i] = parse_region(parser, job);
    return regions;
}

// Returns the job's value of this index, which must fill `region` exactly.
static Bytes value_for(Parser *parser, const Job *job, uint32_t index, Region region) {
    bool fits = index < job->value_count && job->values[index].size == region.size;
    return parser_check(parser, fits) ? job->values[index] : (Bytes){0};
}

static Constant parse_constant(Parser *parser, const Job *job) {
    Region region = parse_region(parser, job);
    return (Constant){region, value_for(parser, job, parse_word(parser), region)};
}

static Run parse_run(Parser *parser, const Job *job) {
    Run run = {.values = take_words(parser, job->input_count)};
    run.sizes = take_words(parser, job->output_count);
    run.poisons = take_words(parser, job->output_count);
    for (uint32_t i = 0; !parser->error && i < job->input_count; i++) {
        if (job->inputs[i].pool) value_for(parser, job, run.values[i], job->inputs[i]);
    }
    for (uint32_t i = 0; !parser->error && i < job->output_count; i++) {
        parser_check(parser, run.sizes[i] <= job->outputs[i].size);
        if (i < job->spare_count) parser_check(parser, run.sizes[i] <= job->spares[i].size);
    }
    return run;
}

Job job_parse(Parser *parser) {
    Job job = {0};
    job.values = parse_array(parser, &job.value_count, sizeof(Bytes));
    for (uint32_t i = 0; i < job.value_count; i++) job.values[i] = parse_bytes(parser);
    job.pools = parse_array(parser, &job.pool_count, sizeof(Pool));
    for (uint32_t i = 0; i < job.pool_count; i++) job.pools[i] = parse_pool(parser);
    job.constants = parse_array(parser, &job.constant_count, sizeof(Constant));
    for (uint32_t i = 0; i < job.constant_count; i++) {
        job.constants[i] = parse_constant(parser, &job);
    }
    job.inputs = parse_array(parser, &job.input_count, sizeof(Region));
    for (uint32_t i = 0; i < job.input_count; i++) {
        bool is_given = parse_word(parser);
        if (is_given) job.inputs[i] = parse_region(parser, &job);
    }
    job.outputs = parse_regions(parser, &job, &job.output_count);
    job.spares = parse_regions(parser, &job, &job.spare_count);
    job.runs = parse_array(parser, &job.run_count, sizeof(Run));
    for (uint32_t i = 0; i < job.run_count; i++) job.runs[i] = parse_run(parser, &job);
    parser_check(parser, job.run_count);
    job.timed_count = parse_word(parser);
    return job;
}

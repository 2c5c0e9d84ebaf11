// The part of a job that every backend shares: where its tensors lie, and what each run puts there.
// The model follows it in the batch file, in a form that only the backend reads.
#pragma once

#include "parser.h"

// A Pool is memory that holds tensors. It is either shared with the driver or a plain buffer.
typedef struct {
    uint32_t size;
    bool is_shared;
    bool is_guarded;  // Every byte outside a run's inputs and outputs is checked after the run.
    uint8_t *mapped;  // The backend sets this when it opens the pool.
    void *handle;     // The backend's own name for a shared pool.
} Pool;

// A Region is where one tensor lies. `pool` is NULL for an input that is omitted.
typedef struct {
    const Pool *pool;
    uint32_t offset;
    uint32_t size;
} Region;

static inline uint8_t *region_start(Region region) { return region.pool->mapped + region.offset; }

// A Constant is one of the model's constants that lies in a pool, where a driver could change it.
typedef struct {
    Region region;
    Bytes value;
} Constant;

// A Run is one execution. Each list has an item for every input, or for every output.
typedef struct {
    const uint32_t *values;   // Each input's index among the job's values.
    const uint32_t *sizes;    // How much of each output's region is offered to the driver.
    const uint32_t *poisons;  // The byte that fills each output beforehand.
} Run;

typedef struct {
    uint32_t value_count;
    Bytes *values;
    uint32_t pool_count;
    Pool *pools;
    uint32_t constant_count;
    Constant *constants;
    uint32_t input_count;
    Region *inputs;
    uint32_t output_count;
    Region *outputs;
    uint32_t spare_count;
    Region *spares;  // These take the outputs of an extra execution, whose answer is not sent.
    uint32_t run_count;
    Run *runs;  // There is at least one.
    uint32_t timed_count;  // So many more executions follow the runs, only to be timed.
} Job;

// Returns the part of an output's region that a run offers to the driver.
static inline Region output_region(const Job *job, const Run *run, uint32_t index) {
    return (Region){job->outputs[index].pool, job->outputs[index].offset, run->sizes[index]};
}

// Reads the shared part of a job, and checks every size and index that the shim will follow.
Job job_parse(Parser *parser);

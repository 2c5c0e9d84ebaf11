// A job as the batch file gives it. The parser checks every size and index that the shim itself
// follows. Whether the model is valid is for NNAPI to say.
#pragma once

#include "nnapi.h"

typedef struct {
    uint32_t size;
    const uint8_t *data;
} Bytes;

// `items` is NULL when there are none, as NNAPI demands.
typedef struct {
    uint32_t count;
    const uint32_t *items;
} Words;

// Memory that holds tensors. It is shared with the driver, or else a plain buffer.
typedef struct {
    uint32_t size;
    bool is_shared;
    bool is_guarded;   // All that lies outside an execution's inputs and outputs is watched.
    uint8_t *mapped;   // Set by pool_open.
    NnMemory *memory;  // Set by pool_open, if it is shared.
} Pool;

typedef struct {
    const Pool *pool;
    uint32_t offset;
    uint32_t size;
} Region;

static inline uint8_t *region_start(Region region) { return region.pool->mapped + region.offset; }

typedef struct Graph Graph;

typedef struct {
    NnOperandType type;
    NnChannelScales channels;
    Source source;
    Bytes value;
    Region region;  // Where the value is put, if its source is a pool.
    const Graph *graph;
} Operand;

typedef struct {
    int32_t code;
    Words inputs;
    Words outputs;
} Operation;

struct Graph {
    uint32_t operand_count;
    Operand *operands;
    uint32_t operation_count;
    Operation *operations;
    Words inputs;
    Words outputs;
    bool relaxed;
    NnModel *model;  // Set by graph_build.
};

typedef struct {
    InputKind kind;
    NnOperandType type;
    Region region;
} Input;

// One execution. Each list has an item for every input, or for every output.
typedef struct {
    const uint32_t *values;  // Indexes the job's.
    const uint32_t *sizes;   // How much of the output's region is offered to the driver.
    const uint32_t *poisons;
} Run;

typedef struct {
    Mode mode;
    int32_t preference;
    bool has_open_outputs;  // The shape of some output is not fully specified.
    uint32_t value_count;
    Bytes *values;
    uint32_t pool_count;
    Pool *pools;
    uint32_t graph_count;
    Graph *graphs;  // At least one. Each follows those that it names, so the main graph is last.
    uint32_t input_count;
    Input *inputs;
    uint32_t output_count;
    Region *outputs;
    uint32_t spare_count;
    Region *spares;  // In the fenced mode, the outputs of an execution that another waits for.
    uint32_t run_count;
    Run *runs;  // At least one.
    struct Allocation *allocations;
} Job;

static inline Region output_region(const Job *job, const Run *run, uint32_t index) {
    return (Region){job->outputs[index].pool, job->outputs[index].offset, run->sizes[index]};
}

// The job points into `encoded`, which must be aligned to 4. Call job_free whatever the result.
Result job_parse(Job *job, Bytes encoded);
void job_free(Job *job);

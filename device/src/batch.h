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

// Shared memory that starts with `contents` and has the byte `fill` after them.
typedef struct {
    uint32_t size;
    uint32_t fill;
    Bytes contents;
    uint8_t *mapped;   // Set by pool_open.
    NnMemory *memory;  // Set by pool_open.
} Pool;

typedef struct {
    const Pool *pool;
    uint32_t offset;
    uint32_t size;
} Region;

typedef struct Graph Graph;

typedef struct {
    NnOperandType type;
    NnChannelScales channels;
    Source source;
    union {
        Bytes copy;
        Region region;
        const Graph *graph;
    };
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

typedef struct {
    uint32_t pool_count;
    Pool *pools;
    uint32_t graph_count;
    Graph *graphs;  // At least one. Each follows those that it names, so the main graph is last.
    uint32_t input_count;
    Input *inputs;
    uint32_t output_count;
    Region *outputs;
    struct Allocation *allocations;
} Job;

// The job points into `encoded`, which must be aligned to 4. Call job_free whatever the result.
Result job_parse(Job *job, Bytes encoded);
void job_free(Job *job);

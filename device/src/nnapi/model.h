// NNAPI's part of a job: its graphs, and how they are to be compiled and executed. The parser
// checks every index that the shim itself follows. Whether the model is valid is for NNAPI to say.
#pragma once

#include "api.h"
#include "core/job.h"

// The host has the numbers of these in conformance/targets/android/nnapi/encoding.py.
typedef enum {
    MODE_SYNC,
    MODE_ASYNC,
    MODE_BURST,
    MODE_FENCED,
    MODE_REUSABLE,
    MODE_CACHED,
    MODE_OFFSETS,
    MODE_POINTERS,
    MODE_DYNAMIC,
    MODE_COUNT,
} Mode;

enum { NO_PREFERENCE = -1 };

typedef enum { SOURCE_VARIABLE, SOURCE_OMITTED, SOURCE_COPY, SOURCE_POOL, SOURCE_GRAPH } Source;

typedef struct Graph Graph;

// `source` says which of the last three fields holds the operand's value, if any does.
typedef struct {
    NnOperandType type;
    NnChannelScales channels;
    Source source;
    Bytes value;
    const Constant *constant;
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
    NnModel *model;  // graph_build sets this.
};

// An input comes with its type where the model leaves some of its shape unknown.
typedef struct {
    bool is_given;
    NnOperandType type;
} InputType;

typedef struct {
    Job *job;
    Mode mode;
    int32_t preference;
    bool has_open_outputs;  // The shape of some output is not fully specified.
    uint32_t graph_count;
    Graph *graphs;  // There is at least one. Each follows those that it names.
    InputType *input_types;
} Model;

static inline Graph *main_graph(const Model *model) {
    return &model->graphs[model->graph_count - 1];
}

// Reads what follows the shared part of a job.
Model model_parse(Parser *parser, Job *job);

// Takes a job through its stages and runs, by either of LiteRT's two C APIs.
#pragma once

#include "request.h"

// An Api holds one model at a time.
typedef struct {
    // Starts the accelerator, which has no model yet, or returns LOST.
    Result (*start)(const Request *request);

    // Compiles the model. Returns DECLINED if it leaves a node that it must take. The code of a
    // decline is the builtin code of a node that was left, or UNKNOWN_NODE.
    Result (*compile)(const Request *request);

    // Copies the poison in the pools to the outputs that LiteRT keeps elsewhere.
    Result (*poison)(const Request *request, const Run *run);

    // Executes on the pools' inputs, and leaves there what LiteRT made of inputs and outputs.
    Result (*execute)(const Request *request, const Run *run);

    // Returns an output's shape after an execution.
    Words (*shape_of)(uint32_t output);

    // Frees all that `start` and `compile` made, however far they got.
    void (*release)(const Request *request);
} Api;

#define UNKNOWN_NODE UINT32_MAX
#define DECLINED(node, why) ((Result){.status = STATUS_DECLINED, .code = (node), .text = (why)})
#define OTHER_TYPE UNAVAILABLE("LiteRT defines an output with another type")
#define OTHER_TENSORS LOST("LiteRT finds other inputs or outputs in the model than the job has")

Result run_stages(const Api *api, Job *job, Parser *parser);

// Returns OK for LiteRT's status 0, and otherwise says that this function has FAILED.
Result status_of(int status, const char *function);

// LiteRT's part of a job: which accelerator runs the model, and with what settings.
// The model itself is a .tflite file, which is the job's one constant.
#pragma once

#include "core/job.h"

// conformance/targets/android/litert/encoding.py has the same numbers.
typedef enum { ON_CPU, ON_XNNPACK, ON_GPU, ON_NPU, ON_PLUGIN, ACCELERATOR_COUNT } Accelerator;

typedef struct {
    Job *job;
    Stage last_stage;  // A job that only asks a question ends early, as UNAVAILABLE.
    bool is_stateful;  // The model has variables, so each run must compile it anew.
    bool as_app;       // The accelerator may leave nodes to the CPU.
    Accelerator accelerator;
    const char *path;  // Classic: the delegate's library. CompiledModel: the libraries' folder.
    Words gpu_settings;  // The first words of the classic GPU delegate's options.
    uint32_t option_count;
    const char **keys;    // Classic: a plugin's options. CompiledModel: identifiers,
    const char **values;  // and TOML text for each.
    Words output_types;   // Both APIs number the types alike.
} Request;

enum { GPU_SETTING_COUNT = 6 };

Request request_parse(Parser *parser, Job *job);

static inline bool may_use_cpu(const Request *request) {
    return request->as_app && request->accelerator != ON_CPU;
}

static inline Region model_file(const Request *request) { return request->job->constants->region; }

// Compiles a job's main graph as its mode and its preference ask.
#pragma once

#include "core/timing.h"
#include "model.h"

typedef struct {
    NnDevice *device;  // It is NULL if the job is unpinned.
    NnCompilation *handle;
    Duration duration;
} Compilation;

// Fills in every field but `device`. Call compilation_free whatever the result.
Result compile(const Model *model, Compilation *compilation);
void compilation_free(const Model *model, Compilation *compilation);

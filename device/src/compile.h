// Compiles a job's main graph as its mode and its preference ask.
#pragma once

#include "batch.h"

typedef struct {
    NnDevice *device;  // NULL if it is unpinned.
    NnCompilation *handle;
    uint64_t nanoseconds;
} Compilation;

// Fills in all but the device. Call compilation_free whatever the result.
Result compile(const Job *job, Compilation *compilation);
void compilation_free(const Job *job, Compilation *compilation);

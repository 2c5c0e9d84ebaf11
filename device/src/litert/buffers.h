// Makes CompiledModel's tensor buffers, and copies between them and the pools.
#pragma once

#include "compiled_api.h"

// A Buffer is either a region of a pool, between its guards, or the accelerator's own memory.
typedef struct {
    LrtTensorType type;
    int kind;  // LiteRT's number for the kind of memory that the accelerator likes best.
    bool is_in_pool;
    void *handle;
} Buffer;

// Creates a buffer of its `type` that meets the accelerator's requirements.
Result buffer_create(Buffer *buffer, void *environment, void *requirements, Region region);

Result buffer_write(const Buffer *buffer, Region region);
Result buffer_read(const Buffer *buffer, Region region);

// Returns the name of the GPU's API that this kind of buffer belongs to, or NULL.
const char *buffer_gpu_api(const Buffer *buffer);

// Declares the first fields of the classic API's structs, which have kept their places since
// TensorFlow Lite 2.0.
#pragma once

#include "core/libc.h"

typedef struct TfContext TfContext;
typedef struct TfDelegate TfDelegate;

typedef struct {
    uint32_t size;
    uint32_t items[];
} TfIntArray;

enum { TF_IN_ARENA = 2 };

typedef struct {
    uint32_t type;
    uint8_t *data;
    TfIntArray *shape;
    float scale;
    int32_t zero_point;
    uint32_t allocation;
    size_t size;
} TfTensor;

typedef struct {
    void *unused[8];
    TfDelegate *delegate;
} TfNode;

typedef struct {
    void *functions[5];
    uint32_t builtin_code;
} TfRegistration;

struct TfContext {
    size_t tensor_count;
    int (*get_plan)(TfContext *context, TfIntArray **plan);
    void *unused[5];
    int (*get_node)(TfContext *context, int index, TfNode **node, TfRegistration **registration);
};

typedef struct {
    void *data;
    int (*prepare)(TfContext *context, TfDelegate *delegate, void *data);
} TfOpaqueBuilder;

enum { TF_ALLOW_DYNAMIC_TENSORS = 1 };

struct TfDelegate {
    void *data;
    int (*prepare)(TfContext *context, TfDelegate *delegate);
    void *buffer_functions[3];
    int64_t flags;
    TfOpaqueBuilder *builder;  // It is there only if `prepare` is NULL.
};

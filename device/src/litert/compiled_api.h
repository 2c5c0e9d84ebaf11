// Declares the functions and structs of LiteRT's CompiledModel API, whose names begin with LiteRt.
#pragma once

#include "library.h"
#include "stages.h"

enum { LRT_MAX_RANK = 8 };

typedef struct {
    uint32_t rank : 7;
    uint32_t has_strides : 1;
    uint32_t dimensions[LRT_MAX_RANK];
    uint32_t strides[LRT_MAX_RANK];
} LrtLayout;

typedef struct {
    uint32_t element;
    LrtLayout layout;
} LrtTensorType;

typedef struct {
    int tag;
    struct {
        int type;
        union {
            int64_t number;
            const char *text;
        };
    } value;
} LrtEnvironmentOption;

// Each row has a name after LiteRt, whether it must exist, and its parameters.
#define LRT_FUNCTIONS(X)                                                                          \
    X(CreateEnvironment, REQUIRED, int, const LrtEnvironmentOption *, void **)                    \
    X(CreateModelFromBuffer, REQUIRED, void *, const void *, size_t, void **)                     \
    X(CreateModelFromFd, OPTIONAL, void)                                                          \
    X(DestroyModel, REQUIRED, void *)                                                             \
    X(GetModelSubgraph, REQUIRED, void *, size_t, void **)                                        \
    X(GetNumSubgraphInputs, REQUIRED, void *, size_t *)                                           \
    X(GetNumSubgraphOutputs, REQUIRED, void *, size_t *)                                          \
    X(GetSubgraphInput, REQUIRED, void *, size_t, void **)                                        \
    X(GetSubgraphOutput, REQUIRED, void *, size_t, void **)                                       \
    X(GetRankedTensorType, REQUIRED, void *, LrtTensorType *)                                     \
    X(CreateOptions, REQUIRED, void **)                                                           \
    X(DestroyOptions, REQUIRED, void *)                                                           \
    X(SetOptionsHardwareAccelerators, REQUIRED, void *, int)                                      \
    X(CreateOpaqueOptions, REQUIRED, const char *, const void *, void (*)(void *), void **)       \
    X(AddOpaqueOptions, REQUIRED, void *, void *)                                                 \
    X(CreateCompiledModel, REQUIRED, void *, void *, void *, void **)                             \
    X(DestroyCompiledModel, REQUIRED, void *)                                                     \
    X(CompiledModelIsFullyAccelerated, REQUIRED, void *, bool *)                                  \
    X(CompiledModelIsNonCpuFullyAccelerated, OPTIONAL, void *, bool *)                            \
    X(GetCompiledModelOutputTensorLayouts, REQUIRED, void *, size_t, size_t, LrtLayout *, bool)   \
    X(GetCompiledModelInputBufferRequirements, REQUIRED, void *, size_t, size_t, void **)         \
    X(GetCompiledModelOutputBufferRequirements, REQUIRED, void *, size_t, size_t, void **)        \
    X(GetTensorBufferRequirementsSupportedTensorBufferType, REQUIRED, void *, int, int *)         \
    X(GetTensorBufferRequirementsBufferSize, REQUIRED, void *, size_t *)                          \
    X(CreateTensorBufferFromHostMemory, REQUIRED, const LrtTensorType *, void *, size_t, void *,  \
      void **)                                                                                    \
    X(CreateManagedTensorBufferFromRequirements, REQUIRED, void *, const LrtTensorType *, void *, \
      void **)                                                                                    \
    X(DestroyTensorBuffer, REQUIRED, void *)                                                      \
    X(GetTensorBufferPackedSize, REQUIRED, void *, size_t *)                                      \
    X(LockTensorBuffer, REQUIRED, void *, void **, int)                                           \
    X(UnlockTensorBuffer, REQUIRED, void *)                                                       \
    X(RunCompiledModel, REQUIRED, void *, size_t, size_t, void **, size_t, void **)

#define LRT_DECLARE(name, need, ...) int (*name)(__VA_ARGS__);
extern struct Lrt {
    LRT_FUNCTIONS(LRT_DECLARE)
} lrt;

#define CALL(name, ...) status_of(lrt.name(__VA_ARGS__), "LiteRt" #name)

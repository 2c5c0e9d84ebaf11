// The two backends for LiteRT. Only the classic API takes the old GPU delegate and vendors'
// plugins, and only CompiledModel takes the GPU and NPU accelerators of LiteRT 2.
#pragma once

#include "core/backend.h"

extern const Backend LITERT_CLASSIC_BACKEND;
extern const Backend LITERT_COMPILED_BACKEND;

// Declares what the fuzzer and its stub runtimes share.
#pragma once

#include "core/libc.h"

// Returns a random number below the limit.
uint32_t draw(uint32_t limit);

// Returns a status, which is now and then an error.
int answer(void);

// Reads both ends of some memory, so that ASan checks them, and returns a status.
int touch(const void *memory, size_t size);

void install_nnapi_stubs(void);

// Returns the stub for a function of LiteRT or of a delegate.
void *litert_stub(const char *name);

// Loads LiteRT's library, and looks up its functions.
#pragma once

#include "core/libdl.h"
#include "core/result.h"

enum { OPTIONAL, REQUIRED };

// Loads the library, or exits with the reason.
void library_load(const char *path, int flags);

// Returns one of its functions. If that is missing, it exits or returns NULL.
void *library_function(const char *name, bool is_required);

// Sends the RUNTIME record, which holds LiteRT's version if the library tells it.
void library_describe(void);

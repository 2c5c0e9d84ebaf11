// Manages the folder in which a driver caches one job's compilation.
#pragma once

#include "api.h"

// Chooses a path for the folder, beside this file.
void cache_locate(const char *path);

// Makes the folder, empty, and draws a token that no job has had before.
Result cache_open(void);

// Gives the folder and the token to a compilation.
Result cache_attach(NnCompilation *compilation);

// Returns whether the driver wrote a cache. The runtime creates the files for any driver that asks
// for some, so only their contents count.
bool cache_was_written(void);

void cache_remove(void);

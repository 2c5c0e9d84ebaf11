// The folder in which a driver caches one job's compilation.
#pragma once

#include "nnapi.h"

// Puts it beside this file.
void cache_locate(const char *path);

// Makes it, empty, and draws a token that no job has had before.
Result cache_open(void);

Result cache_attach(NnCompilation *compilation);

// The runtime creates the files for a driver that asks for some, so only their contents count.
bool cache_was_written(void);

void cache_remove(void);

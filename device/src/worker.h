// Runs the jobs of a batch file in order.
#pragma once

#include "libc.h"

// Starts at job `first`, so that the host can go on after a crash without pushing again.
void run_batch(const char *path, uint32_t first);

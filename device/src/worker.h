// Runs the jobs of a batch file in order.
#pragma once

#include "result.h"

// The DONE record, after the log unless all went well.
void send_result(Result result);

// Starts at job `first`, so that the host can go on after a crash without pushing again.
void run_batch(const char *path, uint32_t first);

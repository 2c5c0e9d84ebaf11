// Runs the jobs of a batch file in order.
#pragma once

#include "result.h"

// The DONE record, after the log unless all went well.
void send_result(Result result);

// Starts at job `first`, so that the host can go on after a crash without pushing again.
// It begins no job later than `hold_milliseconds` after one that was declined, failed or was lost.
// The host can then ask about that one, without hanging up on a driver that is at work.
void run_batch(const char *path, uint32_t first, uint32_t hold_milliseconds);
